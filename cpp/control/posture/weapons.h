// Gives each arm that holds something to the planner for it.
#pragma once

#include "control/posture/wielding.h"
#include "control/solve/whole_body.h"

namespace thew::control {

/// @param holding From 0 to 1: how far the arms can be spared for what they hold.
void PlanWeapons(const Context& context, double holding, double heading, const TrunkPlan& trunk,
                 WeaponPlan& weapons, Tasks& tasks);

/// Moves the weapons' forms on as far as the solve could follow them.
void AdvanceWeapons(const Context& context, const Tasks& tasks, const WholeBody& solve,
                    WeaponPlan& weapons);

}  // namespace thew::control
