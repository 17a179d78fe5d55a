// The laws of one muscle. The world and the planning model both run this code: `Real` is a double
// or a lane, and `Spec` has the fields of a `MuscleSpec` in that type.
#pragma once

#include "base/real.h"

namespace thew::body {

inline constexpr double kEccentricPlateau = 1.35;  ///< Most torque when stretched, over isometric.
/// A stiff tendon passes a change of joint speed on to the fibres with this lag, s. It also keeps
/// the torque-velocity curve, a strong damper on a light segment, stable in an explicit step.
inline constexpr double kTendonLag = 0.012;
/// A decay is cut off here, long before it reaches the slow subnormal numbers.
inline constexpr double kNegligibleShare = 1e-12;

/// Torque at a shortening speed in rad/s, as a share of the isometric torque. Hill's hyperbola
/// when shortening; when lengthening, a rise to the plateau with no kink at zero.
template <class Spec, class Real>
Real SpeedFactor(const Spec& muscle, Real speed) {
  const Real curvature = muscle.curvature();
  const Real stretch = -speed * (curvature + muscle.slowness());
  const auto shortens = speed >= 0.0;
  const Real ratio =
      Select(shortens, 1.0 - speed / muscle.max_speed, (kEccentricPlateau - 1.0) * stretch) /
      Select(shortens, 1.0 + curvature * speed, stretch + kEccentricPlateau - 1.0);
  return Select(speed >= muscle.max_speed, 0.0, Select(shortens, ratio, 1.0 + ratio));
}

/// The speed of fibres that pull through an elastic tendon, by an implicit step: they shorten as
/// fast as the joint does, and faster by as much as the tendon lengthens.
/// @param drive The share of `max_torque` that they would give at rest.
/// @param tension The share that the tendon bore `dt` before.
/// @param joint_speed In the direction in which they pull, rad/s.
template <class Spec, class Real>
Real FibreSpeed(const Spec& muscle, Real drive, Real tension, Real joint_speed, Real dt) {
  constexpr double kExtra = kEccentricPlateau - 1.0;
  const Real give = dt / Max(muscle.tendon_stretch, 1e-3);
  const Real slack = tension - give * joint_speed;
  const Real curvature = muscle.curvature();
  const Real slope = curvature + muscle.slowness();
  // The tension is slack + give · speed, and also drive · SpeedFactor(speed): a quadratic on each
  // side.
  const auto shortens = slack < drive;
  const Real a = give * Select(shortens, curvature, slope);
  const Real b = Select(shortens, give + slack * curvature + drive / muscle.max_speed,
                        give * kExtra + slope * (drive * kEccentricPlateau - slack));
  const Real c = Select(shortens, drive - slack, kExtra * (slack - drive));
  const Real spread = Sqrt(Max(b * b + 4.0 * a * c, 0.0));
  const Real root = Select(b > 0.0, 2.0 * c, spread - b) / Select(b > 0.0, b + spread, 2.0 * a);
  const auto is_slack = slack + give * muscle.max_speed <= 0.0 || drive == 0.0;
  return Select(is_slack, -slack / give, Select(shortens, root, -root));
}

/// Advances the active and tired shares of the three-compartment model; the rest is resting.
/// Fatigue only caps activation: the model's own recruitment lag is left out.
/// @pre `lag` has the `rise` and `fall` for `dt`; `excitation` is from 0 to 1.
template <class Spec, class Lags, class Real>
[[gnu::always_inline]] inline void AdvanceMuscle(const Spec& muscle, const Lags& lag, Real dt,
                                                 Real excitation, Real& activation, Real& fatigue) {
  // The published model rests only at zero demand. A body on its feet never gets there, so the
  // rest multiplier fades out over this range instead.
  constexpr double kRestBelow = 0.10;
  constexpr double kWorkAbove = 0.20;
  // Demand is the activation, or what is asked of a muscle that is too tired to give it.
  const Real demand =
      Select(activation + fatigue >= 1.0 - kNegligibleShare, excitation, activation);
  const Real work = Min(Max((demand - kRestBelow) / (kWorkAbove - kRestBelow), 0.0), 1.0);
  const Real resting = 1.0 - work * work * (3.0 - 2.0 * work);
  const Real recovery = muscle.recovery_rate * (1.0 + (muscle.rest_multiplier - 1.0) * resting);
  fatigue += dt * (muscle.fatigue_rate * activation - recovery * fatigue);

  activation += (excitation - activation) * Select(excitation > activation, lag.rise, lag.fall);
  activation = Min(activation, 1.0 - fatigue);
  activation = Select(activation < kNegligibleShare, 0.0, activation);
  fatigue = Select(fatigue < kNegligibleShare * kNegligibleShare, 0.0, fatigue);
}

}  // namespace thew::body
