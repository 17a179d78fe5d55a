#include "control/solve/excitation.h"

#include <algorithm>

namespace thew::control {
namespace {

constexpr double kLeastCapacity = 1e-9;  ///< N·m. Stands in for none, as a divisor.

}  // namespace

Excitation::Excitation(const body::Body& body, double dt)
    : body_(&body),
      capacities_(body.muscle_count()),
      lowest_(body.skeleton.axis_count()),
      highest_(body.skeleton.axis_count()) {
  for (const body::MuscleSpec& muscle : body.muscles) lags_.emplace_back(muscle, dt);
}

double Excitation::Most(int muscle) const {
  return body_->regions[muscle / 2] == body::Region::kArm ? terms_.most_in_arms : terms_.most;
}

Vec2 Excitation::Reachable(const body::MuscleState& state, int muscle, double ticks) const {
  const double now = state.activation[muscle];
  const double least = now * (1.0 - std::min(ticks * lags_[muscle].fall, 1.0));
  const double most = now + std::min(ticks * lags_[muscle].rise, 1.0) * (Most(muscle) - now);
  return {least, std::max(std::min(most, 1.0 - state.fatigue[muscle]), least)};
}

double Excitation::TorqueAt(const body::MuscleState& state, int muscle, double activation) const {
  const body::MuscleSpec& spec = body_->muscles[muscle];
  if (spec.tendon_stretch == 0.0) return capacities_[muscle] * activation;
  const double drive = activation * state.Power(muscle);
  const double speed = body::FibreSpeed(spec, drive, body::Tension(spec, state, muscle),
                                        state.PullSpeed(muscle), terms_.horizon);
  return spec.max_torque * drive * body::SpeedFactor(spec, speed);
}

double Excitation::ActivationFor(const body::MuscleState& state, int muscle, double torque) const {
  const body::MuscleSpec& spec = body_->muscles[muscle];
  if (spec.tendon_stretch == 0.0) return torque / capacities_[muscle];
  const double gain =
      torque / std::max(spec.max_torque, kLeastCapacity) - body::Tension(spec, state, muscle);
  const double speed = state.PullSpeed(muscle) + gain * spec.tendon_stretch / terms_.horizon;
  return torque / std::max(spec.max_torque * state.Power(muscle) * body::SpeedFactor(spec, speed),
                           kLeastCapacity);
}

void Excitation::Assess(const body::MuscleState& state, const Terms& terms) {
  terms_ = terms;
  for (int muscle = 0; muscle < capacities_.size(); ++muscle) {
    capacities_[muscle] = std::max(body::MuscleCapacity(*body_, state, muscle), kLeastCapacity);
  }
  const auto torques = [&](int muscle) -> Vec2 {
    const Vec2 range = Reachable(
        state, muscle,
        body_->regions[muscle / 2] == body::Region::kArm ? terms.arm_lookahead : terms.lookahead);
    return {TorqueAt(state, muscle, range[0]), TorqueAt(state, muscle, range[1])};
  };
  for (int axis = 0; axis < lowest_.size(); ++axis) {
    const Vec2 raising = torques(body::RaisingMuscle(axis));
    const Vec2 lowering = torques(body::LoweringMuscle(axis));
    lowest_[axis] = raising[0] - lowering[1];
    highest_[axis] = raising[1] - lowering[0];
  }
}

void Excitation::Excite(const body::MuscleState& state, double co_contraction,
                        const Vector& torques, Vector& excitations) const {
  const auto excite = [&](int muscle, double torque) {
    const double now = state.activation[muscle];
    const double change = ActivationFor(state, muscle, torque) - now;
    const double share = change > 0.0 ? lags_[muscle].rise : lags_[muscle].fall;
    excitations[muscle] = std::clamp(now + change / share, 0.0, Most(muscle));
  };
  for (int axis = 0; axis < torques.size(); ++axis) {
    const int raising = body::RaisingMuscle(axis);
    const int lowering = body::LoweringMuscle(axis);
    // Each relaxes as fast as it can, and one of them makes up the difference.
    const double held = co_contraction * std::min(capacities_[raising], capacities_[lowering]);
    const auto least = [&](int muscle) {
      return std::max(TorqueAt(state, muscle, Reachable(state, muscle, 1.0)[0]), held);
    };
    const double up = least(raising);
    const double down = least(lowering);
    const double missing = torques[axis] - (up - down);
    excite(raising, up + std::max(missing, 0.0));
    excite(lowering, down + std::max(-missing, 0.0));
  }
}

}  // namespace thew::control
