// Getting up. What each limb does follows from how the body lies at this instant, so it goes on
// from wherever a fall, a roll or a blow has left it.
#pragma once

#include "control/locomotion/limbs.h"

namespace thew::control {

struct Lie {
  double turned = 0.0;  ///< About its length from face down, rad. Positive with the left side up.
  double pitch = 0.0;   ///< Of the chest from upright, rad.
  double fold = 0.0;    ///< The mean flexion of the hips, rad.
  double ahead = 0.0;   ///< Where the weight is going, from the balls of the feet, m.
  Vec2 forward = Vec2::UnitX();  ///< Where it would face if it stood up from its hands.
};

Lie FeelLie(const Context& context);

struct Rising {
  double over = 0.0;     ///< Above zero if the left side is the one to go over the top.
  double height = 0.0;   ///< Of the centre of mass, with a lag, m.
  double stuck = 0.0;    ///< s for which it has got nowhere.
  double stretch = 0.0;  ///< s for which it still stretches out, to free its limbs.

  void Visit(Archive& archive) {
    archive.Field("over", over);
    archive.Field("height", height);
    archive.Field("stuck", stuck);
    archive.Field("stretch", stretch);
  }
};

void PlanRising(const Context& context, const sense::Balance& balance, Rising& rising,
                Limbs& limbs);

/// Whether the feet could bear the body from here.
bool CanStand(const Context& context, const sense::Balance& balance, const Lie& lie);

}  // namespace thew::control
