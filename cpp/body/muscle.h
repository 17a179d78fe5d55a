// One muscle: lag, the torque-velocity curve and fatigue.
#pragma once

#include "base/parameter.h"
#include "body/muscle_laws.h"

namespace thew::body {

/// Fixed properties of the muscles that turn one axis one way.
struct MuscleSpec {
  double max_torque = 100.0;
  double activation_speed = 50.0;
  double max_speed = 18.0;
  double half_speed = 5.4;
  double tendon_stretch = 0.0;
  double fatigue_rate = 0.0097;
  double recovery_rate = 0.00091;
  double rest_multiplier = 15.0;

  [[nodiscard]] double slowness() const { return 1.0 / max_speed; }
  /// Of Hill's hyperbola, s/rad.
  [[nodiscard]] double curvature() const { return 1.0 / half_speed - 2.0 / max_speed; }
};

std::span<const Parameter<MuscleSpec>> ParametersOf(std::type_identity<MuscleSpec>);

/// Shares of the gap between excitation and activation that close in some interval.
struct Lag {
  Lag(const MuscleSpec& muscle, double dt);
  double rise;
  double fall;
};

/// `AdvanceMuscle`, for one with no activation and no excitation.
void RestMuscle(const MuscleSpec& muscle, double dt, double& fatigue);

}  // namespace thew::body
