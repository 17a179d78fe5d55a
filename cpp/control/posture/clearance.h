// Keeps a weapon and the arms that hold it from meeting their owner or the floor.
#pragma once

#include "control/context.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// Each approach is braked as the end of a joint's range is. The limits are soft: a weapon collides
/// with its wielder as with anything else.
/// @param strikes Whether it is on its way to a target, which may lie on the floor.
void PlanWeaponClearance(const Context& context, int side, bool strikes, Tasks& tasks);
void PlanArmClearance(const Context& context, int side, Tasks& tasks);

}  // namespace thew::control
