// Shares a body between the ground and the air, from taking off to touching down.
#pragma once

#include "control/trunk.h"

namespace thew {

/// Each share runs from 0 to 1.
struct Flight {
  double carried = 0.0;    ///< The share of the weight that is planned not to be on the ground.
  double aloft = 0.0;      ///< How far the legs and the trunk have left the ground's planners.
  double steadying = 0.0;  ///< 1 at touchdown, and then fading.
  double surge = 0.0;      ///< How far darkfire drives a run.

  // The planned motion.
  Vec3 place = Vec3::Zero();
  double heading = 0.0;
  double speed = 0.0;
  double climb = 0.0;
  double turn = 0.0;
  double prone = 0.0;
  Vec2 lean = Vec2::Zero();  ///< A roll and a pitch, rad.

  Vec3 drag = Vec3::Zero();  ///< The outside force, over some wing beats, N.
  double spread = 0.0;
  double phase = 0.0;        ///< Of the beat, rad. The downstroke is from 0 to pi.
  double effort = 0.0;       ///< The share of their most thrust that the wings give.
  Vec3 trim = Vec3::Zero();  ///< What is added to their rate of roll, pitching and share of lift.

  void Visit(Archive& archive);
};

/// The share of `FireForce` that flight may plan on. The rest is for holding the trunk.
inline constexpr double kFireMargin = 0.8;

/// The force that darkfire can be counted on for, N.
double FireForce(const Body& body, const Percept& percept);

/// On the ground `Fly` is a run-up. In the air only the footwork of a fight moves the body.
void ImplyRunUp(const Intents& intents, const Flight& flight, Intents& implied);

/// Judges how far the body is carried, and takes that much from the planners of the ground.
void ShareWithAir(const Context& context, Balance& balance, BalanceMemory& memory, Pace& pace,
                  Footsteps& plan, Flight& flight);

}  // namespace thew
