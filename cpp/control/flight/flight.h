// What a body in the air is asked for and plans, and what darkfire can do for it.
#pragma once

#include "control/posture/trunk.h"
#include "control/solve/task_list.h"

namespace thew::control {

/// A velocity over the ground.
struct FlightPath {
  double forward = 0.0;  ///< m/s.
  double climb = 0.0;    ///< m/s.
  double turn = 0.0;     ///< rad/s, positive to the left.
};

/// Each share runs from 0 to 1.
struct Flight {
  double carried = 0.0;    ///< The share of the weight that is planned not to be on the ground.
  double aloft = 0.0;      ///< How far the legs and the trunk have left the ground's planners.
  double steadying = 0.0;  ///< 1 at touchdown, and then fading.
  std::optional<FlightPath> asked;  ///< On this tick.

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

  /// Whether it is to come down.
  [[nodiscard]] bool lands() const { return !asked || asked->climb < 0.0; }
  void Visit(Archive& archive);
};

/// The share of `FireForce` that flight may plan on. The rest is for holding the trunk.
inline constexpr double kFireMargin = 0.8;

/// The force that darkfire can be counted on for, N.
double FireForce(const body::Body& body, const sense::Percept& percept);

/// The fastest that it can go along `velocity`, and still stop short of all that it knows of, m/s.
double UnhinderedSpeed(const Context& context, const Vec3& velocity, double braking);

/// The fastest that it can go along `way`, and still slow down for ground that looks too weak for
/// its footfalls, m/s.
double BearableSpeed(const Context& context, const Vec3& way, double speed, double braking);

}  // namespace thew::control
