// Objectives for an arm that wields a weapon. The planner gives a path, and the solve its timing,
// so a weak or tired arm keeps to the path and goes slower.
#pragma once

#include "control/fencing.h"
#include "control/objectives.h"
#include "control/trunk.h"

namespace thew {

/// How a weapon's form accelerates on this tick: by `drift`, and by `lead` for each unit of push.
struct Course {
  Form drift = Form::Zero();
  Form lead = Form::Zero();
};

/// Adds the weapon's objective, and its part in the trunk's. @pre The hand wields.
Course PlanWielding(const Context& context, const Chest& chest, double footing, int side,
                    Fencing& fencing, TrunkDrive& trunk, Objectives& objectives);

/// Moves the form and the stroke on by a tick, with the push that the solve chose.
void AdvanceWielding(const Context& context, const Course& course, double push, int side,
                     Fencing& fencing);

/// Leaves an arm's joints to follow its hand, with just enough pull to keep them out of a tangle.
/// @param strayed How far the hand is from where it should be, m.
void SlackenArm(const Context& context, int side, double strayed, Objectives& objectives);

}  // namespace thew
