// The planners that all abilities share. They turn the arbitrated requests into tasks.
#pragma once

#include "control/athlete/steering.h"
#include "control/driving.h"
#include "control/posture/arms.h"
#include "control/posture/weapons.h"

namespace thew::control {

/// The planners' memory. Abilities may read it, and only the planners write to it.
struct Plan {
  Requests requests;
  BalanceTarget target;
  Pace pace;
  Footsteps footsteps;
  TrunkPlan trunk;
  Reaching reaching;
  WeaponPlan weapons;
  Steering steering;
  Driving driving;

  void Visit(Archive& archive);
};

/// Starts a fresh plan from the body as it stands.
void BeginPlan(const Context& context, Plan& plan);

/// What the last tick's plan means for the measures of balance.
sense::Stance StanceOf(const Plan& plan);

/// How far each regime of the gains holds. @param time Scales a time that is written for the human.
Regimes RegimesOf(const Plan& plan, const equipment::Holdings& held, double time);

/// Plans the legs, the trunk, the head, the arms and the weapons, and sets their tasks.
/// @pre `context` refers to the requests and the target of `plan`.
void PlanMotion(const Context& context, Plan& plan, Tasks& tasks);

}  // namespace thew::control
