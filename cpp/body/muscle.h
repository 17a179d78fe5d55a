// One muscle: lag, the torque-velocity curve and fatigue.
#pragma once

#include "base/parameter.h"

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

  /// Of Hill's hyperbola, s/rad.
  [[nodiscard]] double curvature() const { return 1.0 / half_speed - 2.0 / max_speed; }
};

std::span<const Parameter<MuscleSpec>> ParametersOf(std::type_identity<MuscleSpec>);

inline constexpr double kEccentricPlateau = 1.35;  ///< Most torque when stretched, over isometric.

/// Torque at a shortening speed in rad/s, as a share of the isometric torque. Hill's hyperbola
/// when shortening; when lengthening, a rise to the plateau with no kink at zero.
inline double SpeedFactor(const MuscleSpec& muscle, double speed) {
  const double curvature = muscle.curvature();
  if (speed >= muscle.max_speed) return 0.0;
  if (speed >= 0.0) return (1.0 - speed / muscle.max_speed) / (1.0 + curvature * speed);
  const double stretch = -speed * (curvature + 1.0 / muscle.max_speed);
  return 1.0 + (kEccentricPlateau - 1.0) * stretch / (stretch + kEccentricPlateau - 1.0);
}

/// The speed of fibres that pull through an elastic tendon, by an implicit step: they shorten as
/// fast as the joint does, and faster by as much as the tendon lengthens.
/// @param drive The share of `max_torque` that they would give at rest.
/// @param tension The share that the tendon bore `dt` before.
/// @param joint_speed In the direction in which they pull, rad/s.
/// @pre `tendon_stretch` is above zero.
double FibreSpeed(const MuscleSpec& muscle, double drive, double tension, double joint_speed,
                  double dt);

/// Shares of the gap between excitation and activation that close in some interval.
struct Lag {
  Lag(const MuscleSpec& muscle, double dt);
  double rise;
  double fall;
};

/// `AdvanceMuscle`, for one with no activation and no excitation.
void RestMuscle(const MuscleSpec& muscle, double dt, double& fatigue);

/// Advances the active and tired shares of the three-compartment model; the rest is resting.
/// Fatigue only caps activation: the model's own recruitment lag is left out.
/// @pre `lag` is for `dt`; `excitation` is from 0 to 1.
void AdvanceMuscle(const MuscleSpec& muscle, const Lag& lag, double dt, double excitation,
                   double& activation, double& fatigue);

}  // namespace thew::body
