// Objectives for what hands do but wield: help on a hilt and bear a shield.
#pragma once

#include "control/posture/trunk.h"
#include "control/posture/wielding_state.h"
#include "control/solve/tasks.h"

namespace thew::control {

/// A second hand is held on the hilt, or on its way there. @pre The other hand wields.
void PlanHelp(const Context& context, double balance_weight, int side, Tasks& tasks);

/// In the frame of the chest, for a right hand.
Frame RestingShield(const Gains& gains, const equipment::Hilt& hilt);

/// A shield covers the line of `Guard`, and makes way for its bearer's attacks.
void PlanShield(const Context& context, const Chest& chest, double balance_weight, int side,
                WeaponPlan& weapons, Tasks& tasks);

/// The acceleration that draws a link's point to a goal, and no harder from further off.
Vec3 PullTo(const Context& context, int link, const Vec3& point, const Vec3& goal,
            const Vec3& velocity, double rate);

}  // namespace thew::control
