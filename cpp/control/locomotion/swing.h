// Objectives that carry a lifted foot to its footstep.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/gait.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// Advances the step's paths by one tick and asks the foot to follow them.
/// @param wariness From 0 to 1. It lifts the foot higher.
/// @pre `step.lifted()`.
void PlanSwing(const Context& context, const sense::Balance& balance, const Pace& pace,
               const Gait& gait, double wariness, Footstep& step, Tasks& tasks);

}  // namespace thew::control
