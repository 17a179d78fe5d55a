// Keeps the footstep plan: whether to step, with which foot, and what each landing leads to.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/gait.h"

namespace thew::control {

void PlanFootsteps(const Context& context, const sense::Balance& balance, const Pace& pace,
                   const Gait& gait, Footsteps& plan);

}  // namespace thew::control
