// What a suit leaves of a body's motion, found by sweeping it.
#pragma once

#include "body/body.h"

namespace thew::equipment {

/// Brings in the ranges that planners keep to, and moves the limbs' rest clear of each other. The
/// joints' own stops stay where they are: it is the plates that stop them. A hip's limit is only
/// listed, for the solve: a skill may fold it further by spreading the knees.
void FindRangeLimits(body::Body& body, body::FittedArmour& armour);

/// The close pairs that move on each other by one hinge alone, and stay apart over its whole range.
std::vector<physics::PartPair> ProveClear(const body::Body& body,
                                          const physics::PlateModel& plating);

}  // namespace thew::equipment
