// Objectives for what hands do but wield: help on a hilt, bear a shield, throw, and take hold.
#pragma once

#include "control/fencing.h"
#include "control/objectives.h"
#include "control/trunk.h"

namespace thew {

/// A second hand is held on the hilt, or on its way there. @pre The other hand wields.
void PlanHelp(const Context& context, double footing, int side, Objectives& objectives);

/// In the frame of the chest, for a right hand.
Frame RestingShield(const Gains& gains, const Hilt& hilt);

/// A shield covers the line of `Guard`, and makes way for its bearer's attacks.
void PlanShield(const Context& context, const Chest& chest, double footing, int side,
                Fencing& fencing, Objectives& objectives);

/// The hand draws back, drives along the line of launch, and lets go when the flight would carry.
/// @pre The stroke is a throw.
void PlanThrow(const Context& context, const Chest& chest, double footing, Fencing& fencing,
               TrunkDrive& trunk, Objectives& objectives);

}  // namespace thew
