// Objectives that carry a leg through the air between two bounces.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/pace.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// The knee folds, so that the leg is quick to bring forward, and opens again as the thigh starts
/// back. Each plans a new cubic on every tick to the angles that put the foot on its footstep.
void PlanStride(const Context& context, const sense::Balance& balance, const Pace& pace,
                const Footstep& step, Tasks& tasks);

}  // namespace thew::control
