// All the muscles of one body, from excitation to torque.
#pragma once

#include <vector>

#include "body/body.h"

namespace thew {

struct MuscleState {
  explicit MuscleState(const Body& body);

  // One for each muscle.
  Vector excitation;  ///< What was last asked of it, 0 to 1.
  Vector activation;  ///< The active share, at most 1 - fatigue.
  Vector fatigue;     ///< The tired share.
  Vector strength;    ///< Scales its torque. 1 is as built.

  /// For each axis, the speed that its fibres feel through their tendons, rad/s.
  Vector fibre_speed;

  void Visit(Archive& archive);
};

/// Torque that a muscle would give now at full activation, N·m.
inline double MuscleCapacity(const Body& body, const MuscleState& state, int muscle) {
  const MuscleSpec& spec = body.muscles[muscle];
  const int axis = muscle / 2;
  const double speed = state.fibre_speed[axis];
  return spec.max_torque * state.strength[muscle] *
         SpeedFactor(spec, muscle == RaisingMuscle(axis) ? speed : -speed);
}

/// Net torque of the pair on an axis, N·m.
inline double MuscleTorque(const Body& body, const MuscleState& state, int axis) {
  const auto pull = [&](int muscle) {
    return state.activation[muscle] * MuscleCapacity(body, state, muscle);
  };
  return pull(RaisingMuscle(axis)) - pull(LoweringMuscle(axis));
}

/// Advances a body's muscles by a fixed step.
class Musculature {
 public:
  Musculature(const Body& body, double dt);

  void Advance(const Body& body, const Motion& motion, MuscleState& state) const;

 private:
  double dt_;
  double tendon_share_;
  std::vector<Lag> lags_;
};

}  // namespace thew
