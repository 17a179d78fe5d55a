// All the muscles of one body, from excitation to torque.
#pragma once

#include <vector>

#include "body/body.h"

namespace thew::body {

struct MuscleState {
  explicit MuscleState(const Body& body);

  // One for each muscle.
  Vector excitation;   ///< What was last asked of it, 0 to 1.
  Vector activation;   ///< The active share, at most 1 - fatigue.
  Vector fatigue;      ///< The tired share.
  Vector strength;     ///< Scales its torque. 1 is as built.
  Vector soundness;    ///< The share of that which injuries leave.
  Vector fibre_speed;  ///< Of shortening, rad/s.

  Vector joint_speed;  ///< For each axis, as its muscles last felt it, rad/s.
  Vector injury;       ///< For each link, from 0 to 1.

  /// The share of its built torque that a muscle gives at rest when fully active.
  [[nodiscard]] double Power(int muscle) const { return strength[muscle] * soundness[muscle]; }
  /// Of the joint, in the direction in which a muscle pulls it.
  [[nodiscard]] double PullSpeed(int muscle) const {
    return muscle % 2 == 0 ? joint_speed[muscle / 2] : -joint_speed[muscle / 2];
  }

  void Visit(Archive& archive);
};

/// Torque that a muscle would give now at full activation, N·m.
inline double MuscleCapacity(const Body& body, const MuscleState& state, int muscle) {
  const MuscleSpec& spec = body.muscles[muscle];
  return spec.max_torque * state.Power(muscle) * SpeedFactor(spec, state.fibre_speed[muscle]);
}

/// What a muscle's tendon bears now, as a share of its `max_torque`.
inline double Tension(const MuscleSpec& spec, const MuscleState& state, int muscle) {
  return state.activation[muscle] * state.Power(muscle) *
         SpeedFactor(spec, state.fibre_speed[muscle]);
}

/// Sets a link's injury, which weakens the muscles of the joints at both its ends.
void Injure(const Body& body, int link, double severity, MuscleState& state);

/// Net torque of the pair on an axis, N·m.
inline double MuscleTorque(const Body& body, const MuscleState& state, int axis) {
  const auto pull = [&](int muscle) {
    return state.activation[muscle] * MuscleCapacity(body, state, muscle);
  };
  return pull(RaisingMuscle(axis)) - pull(LoweringMuscle(axis));
}

/// All that time does to muscles that are slack and still: they recover.
void Rest(const Body& body, double dt, MuscleState& state);

/// Advances a body's muscles by a fixed step.
class Musculature {
 public:
  Musculature(const Body& body, double dt);

  void Advance(const Body& body, const physics::Motion& motion, MuscleState& state) const;

 private:
  double dt_;
  double stiff_share_;
  std::vector<Lag> lags_;
};

}  // namespace thew::body
