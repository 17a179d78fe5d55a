// Steers a body that is in the air, and shares the force for that between its wings and darkfire.
#pragma once

#include "control/flight/flight.h"

namespace thew::control {

/// Objectives for the trunk, the legs, the wings and darkfire.
/// @param outside The generalised outside force.
void PlanFlying(const Context& context, const sense::Balance& balance, const Vector& outside,
                const TrunkPlan& trunk, const TrunkDrive& drive, Flight& flight, TaskList& tasks);

}  // namespace thew::control
