// Objectives for the legs: planted feet stay put, and the hips ride as high as the legs allow.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/gait.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// Also decides when a heel rises.
/// @param crouch From 0 to 1.
void PlanLegs(const Context& context, const sense::Balance& balance, const Gait& gait,
              double crouch, Footsteps& plan, Tasks& tasks);

/// Leaves a leg that bears nothing to follow its foot, with a knee that is ready to bend.
void PlanFreeLeg(const Context& context, int side, Tasks& tasks);

/// The bend of a knee in a crouch from 0 to 1, from its bend with none.
double Crouched(double knee, double crouch);

}  // namespace thew::control
