#include "body/muscle.h"

#include <algorithm>
#include <array>

#include "base/math.h"

namespace thew::body {
namespace {

constexpr double kRelaxationRatio = 1.5;  ///< Relaxing takes this much longer than rising.

}  // namespace

std::span<const Parameter<MuscleSpec>> ParametersOf(std::type_identity<MuscleSpec>) {
  static constexpr auto kTable = std::to_array<Parameter<MuscleSpec>>({
      {"max_torque", &MuscleSpec::max_torque, "N·m", 0.0, 20000.0, "Isometric torque when fresh."},
      {"activation_speed", &MuscleSpec::activation_speed, "1/s", 1.0, 1000.0,
       "Inverse of the time constant with which activation rises."},
      {"max_speed", &MuscleSpec::max_speed, "rad/s", 1.0, 200.0,
       "Shortening speed at which no torque is left."},
      {"half_speed", &MuscleSpec::half_speed, "rad/s", 0.5, 100.0,
       "Shortening speed at which half the torque is left. Below max_speed."},
      {"tendon_stretch", &MuscleSpec::tendon_stretch, "rad", 0.0, 1.0,
       "How far max_torque stretches its tendon. At 0 the tendon stores nothing."},
      {"fatigue_rate", &MuscleSpec::fatigue_rate, "1/s", 0.0, 10.0,
       "Rate at which the active share tires."},
      {"recovery_rate", &MuscleSpec::recovery_rate, "1/s", 0.0, 1.0,
       "Rate at which the tired share recovers under load."},
      {"rest_multiplier", &MuscleSpec::rest_multiplier, "", 1.0, 100.0,
       "How many times faster it recovers at rest."},
  });
  return kTable;
}

Lag::Lag(const MuscleSpec& muscle, double dt)
    : rise(LagShare(dt, 1.0 / muscle.activation_speed)),
      fall(LagShare(dt, kRelaxationRatio / muscle.activation_speed)) {}

void RestMuscle(const MuscleSpec& muscle, double dt, double& fatigue) {
  fatigue -= dt * muscle.recovery_rate * muscle.rest_multiplier * fatigue;
  if (fatigue < kNegligibleShare * kNegligibleShare) fatigue = 0.0;
}

}  // namespace thew::body
