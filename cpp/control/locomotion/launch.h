// A jump from both feet.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/pace.h"

namespace thew::control {

/// Starts, advances and ends the plan's launch, with its thrust and pressure.
void PlanLaunch(const Context& context, const sense::Balance& balance, const Pace& pace,
                const Polygon& support, Footsteps& plan);

}  // namespace thew::control
