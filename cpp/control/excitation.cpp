#include "control/excitation.h"

#include <algorithm>

namespace thew {
namespace {

constexpr double kLeastCapacity = 1e-9;  ///< N·m. Stands in for none, as a divisor.

}  // namespace

Excitation::Excitation(const Body& body, double dt)
    : body_(&body),
      capacities_(body.muscle_count()),
      lowest_(body.skeleton.axis_count()),
      highest_(body.skeleton.axis_count()) {
  for (const MuscleSpec& muscle : body.muscles) lags_.emplace_back(muscle, dt);
}

Vec2 Excitation::Reachable(const MuscleState& state, int muscle, double ticks) const {
  const double now = state.activation[muscle];
  const double least = now * (1.0 - std::min(ticks * lags_[muscle].fall, 1.0));
  const double most = now + std::min(ticks * lags_[muscle].rise, 1.0) * (most_ - now);
  return {least, std::max(std::min(most, 1.0 - state.fatigue[muscle]), least)};
}

void Excitation::Assess(const MuscleState& state, double most, double lookahead) {
  most_ = most;
  for (int muscle = 0; muscle < capacities_.size(); ++muscle) {
    capacities_[muscle] = std::max(MuscleCapacity(*body_, state, muscle), kLeastCapacity);
  }
  const auto torques = [&](int muscle) -> Vec2 {
    return capacities_[muscle] * Reachable(state, muscle, lookahead);
  };
  for (int axis = 0; axis < lowest_.size(); ++axis) {
    const Vec2 raising = torques(RaisingMuscle(axis));
    const Vec2 lowering = torques(LoweringMuscle(axis));
    lowest_[axis] = raising[0] - lowering[1];
    highest_[axis] = raising[1] - lowering[0];
  }
}

void Excitation::Excite(const MuscleState& state, double co_contraction, const Vector& torques,
                        Vector& excitations) const {
  const auto excite = [&](int muscle, double torque) {
    const double now = state.activation[muscle];
    const double change = torque / capacities_[muscle] - now;
    const double share = change > 0.0 ? lags_[muscle].rise : lags_[muscle].fall;
    excitations[muscle] = std::clamp(now + change / share, 0.0, most_);
  };
  for (int axis = 0; axis < torques.size(); ++axis) {
    const int raising = RaisingMuscle(axis);
    const int lowering = LoweringMuscle(axis);
    // Each relaxes as fast as it can, and one of them makes up the difference.
    const double held = co_contraction * std::min(capacities_[raising], capacities_[lowering]);
    const double up = std::max(capacities_[raising] * Reachable(state, raising, 1.0)[0], held);
    const double down = std::max(capacities_[lowering] * Reachable(state, lowering, 1.0)[0], held);
    const double missing = torques[axis] - (up - down);
    excite(raising, up + std::max(missing, 0.0));
    excite(lowering, down + std::max(-missing, 0.0));
  }
}

}  // namespace thew
