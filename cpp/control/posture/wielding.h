// Objectives for an arm that wields a weapon. The planner gives a path, and the solve its timing,
// so a weak or tired arm keeps to the path and goes slower.
#pragma once

#include "control/posture/trunk.h"
#include "control/posture/wielding_state.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// Adds the weapon's objective, and its part in the trunk's. @pre The hand wields.
Course PlanWielding(const Context& context, const Chest& chest, double balance_weight, int side,
                    WeaponPlan& weapons, Tasks& tasks);

/// Carries a weapon on from a stroke that has ended, and brings it to rest.
void FollowThrough(const Context& context, const Stroke& stroke, WeaponPlan& weapons);

/// Moves the form on by a tick, with the push that the solve chose.
void AdvanceWielding(const Context& context, double push, int side, WeaponPlan& weapons);

/// Leaves an arm's joints to follow its hand, with just enough pull to keep them out of a tangle.
/// @param strayed How far the hand is from where it should be, m.
void SlackenArm(const Context& context, int side, double strayed, Tasks& tasks);

}  // namespace thew::control
