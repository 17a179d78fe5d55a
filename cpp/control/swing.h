// Objectives that carry a lifted foot to its footstep.
#pragma once

#include "control/gait.h"
#include "control/objectives.h"
#include "control/step.h"

namespace thew {

/// Advances the step's paths by one tick and asks the foot to follow them.
/// @pre `step.lifted()`.
void PlanSwing(const Context& context, const Balance& balance, const Pace& pace, const Gait& gait,
               Step& step, Objectives& objectives);

}  // namespace thew
