// A jump from both feet.
#pragma once

#include "control/pace.h"
#include "control/plan.h"

namespace thew {

/// Starts, advances and ends the plan's launch, with its thrust and pressure.
void PlanLaunch(const Context& context, const Balance& balance, const Pace& pace,
                const Polygon& support, Footsteps& plan);

}  // namespace thew
