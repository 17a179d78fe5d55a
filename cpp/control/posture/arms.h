// Objectives for the arms: each reaches for its target, breaks a fall, or swings against its leg.
#pragma once

#include "control/posture/trunk.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// How far each arm has gone over from swinging to reaching, 0 to 1.
struct Reaching {
  Vec2 share = Vec2::Zero();
  double bracing = 0.0;  ///< Likewise to breaking a fall.

  void Visit(Archive& archive) {
    archive.Field("share", share);
    archive.Field("bracing", bracing);
  }
};

/// @param busy The arms that another planner has, unless they have to break a fall.
void PlanArms(const Context& context, const sense::Balance& balance, const TrunkPlan& trunk,
              std::array<bool, 2> busy, Reaching& reaching, Tasks& tasks);

}  // namespace thew::control
