#include "control/posture/wielding_state.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

/// Leaning sends the hips back, so the chest goes only this share of the way.
constexpr double kChestLead = 0.6;
constexpr double kArmLump = 0.018;  ///< Of the body's mass: what an arm amounts to, at its hand.

}  // namespace

std::optional<int> AttackingHand(const equipment::Holdings& held, Stroke::Kind kind, double from) {
  const bool throws = kind == Stroke::Kind::kThrow;
  const bool from_left = kind == Stroke::Kind::kSwing && std::sin(from) > 0.1;
  for (const int side : {from_left ? kLeft : kRight, from_left ? kRight : kLeft}) {
    if (held[side].wields() || (throws && held[side].leads() && !held[side].shields())) return side;
  }
  for (const int side : {kRight, kLeft}) {
    if (throws && held[side].leads()) return side;
  }
  return std::nullopt;
}

Regimes WithHands(Regimes regimes, const equipment::Holdings& held) {
  const equipment::Held& lead = held[held[kLeft].wields() ? kLeft : kRight];
  const bool helped = held[kLeft].helps || held[kRight].helps;
  regimes[kOneHanded] = lead.wields() && !helped ? 1.0 : 0.0;
  regimes[kPole] = lead.wields() && helped && lead.hilt->is_pole() ? 1.0 : 0.0;
  regimes[kArmed] = lead.wields() ? 1.0 : 0.0;
  return regimes;
}

// It goes with the centre of mass, which a swing of the arms does not disturb.
Chest ChestFor(const Context& context, double heading, const TrunkPlan& trunk, int side) {
  const body::Dynamics& model = context.percept.model;
  const Gains& gains = context.gains;
  const TrunkPose& posture = trunk.posture;
  const double height = context.body.arms[side].shoulder.z();
  const double lean = posture.lean_forward + trunk.pitch;
  Chest chest{.velocity = model.com_velocity(),
              .heading = heading + posture.twist,
              .mirror = -SideSign(side),
              .running = trunk.running};
  chest.origin.head<2>() =
      model.com().head<2>() +
      Rotate(heading, kChestLead * height * Vec2(std::sin(lean), std::sin(posture.lean_left))) +
      Rotate(chest.heading, {gains.chest_ahead, SideSign(side) * gains.chest_aside});
  chest.origin.z() = model.origin().z() + height * std::cos(lean) - gains.chest_drop;
  chest.velocity.z() = context.percept.motion.velocity.z();
  return chest;
}

double Agility(const Context& context, int side) {
  const body::Body& body = context.body;
  const body::Arm& arm = body.arms[side];
  const body::MuscleState& state = context.percept.muscles;
  const int first = body::RaisingMuscle(arm.shoulder_axis);
  double torque = 0.0;
  double tired = 0.0;
  for (int muscle = first; muscle < first + 4; ++muscle) {
    torque += 0.25 * body.muscles[muscle].max_torque * state.Power(muscle);
    tired = std::max(tired, state.fatigue[muscle]);
  }
  const body::Load& load = context.percept.held[side].load;
  const double out = arm.length + (load.com - body.skeleton.links[load.link].com).norm();
  const double inertia = kArmLump * body.mass * Square(arm.length) + load.mass * Square(out) +
                         0.5 * load.inertia.trace();
  return torque * (1.0 - tired) / inertia;
}

}  // namespace thew::control
