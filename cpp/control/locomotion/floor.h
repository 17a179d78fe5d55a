// Lying down, a body touches in more places than the supports can describe. So the wishes for its
// limbs become torques, and the solve is held to those as far as the body is on the floor.
#pragma once

#include "control/locomotion/limbs.h"
#include "control/solve/task_list.h"

namespace thew::control {

/// Moves `goals` towards the wishes at no more than `speed`, in rad/s, and pulls the joints to
/// them.
void FollowLimbs(const Context& context, const Limbs& limbs, double speed, AxisValues& goals,
                 TaskList& tasks);

}  // namespace thew::control
