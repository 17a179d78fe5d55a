#include "body/muscle.h"

#include <algorithm>
#include <array>

#include "base/math.h"

namespace thew::body {
namespace {

constexpr double kRelaxationRatio = 1.5;  ///< Relaxing takes this much longer than rising.

// The published model rests only at zero demand. A body on its feet never gets there, so the rest
// multiplier fades out over this range instead.
constexpr double kRestBelow = 0.10;
constexpr double kWorkAbove = 0.20;

/// A decay is cut off here, long before it reaches the slow subnormal numbers.
constexpr double kNegligible = 1e-12;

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

// The tension is slack + give · speed, and also drive · SpeedFactor(speed): a quadratic on each
// side.
double FibreSpeed(const MuscleSpec& muscle, double drive, double tension, double joint_speed,
                  double dt) {
  const double give = dt / std::max(muscle.tendon_stretch, 1e-3);
  const double slack = tension - give * joint_speed;
  if (slack + give * muscle.max_speed <= 0.0 || drive == 0.0) return -slack / give;
  const double curvature = muscle.curvature();
  const auto root = [](double a, double b, double c) {
    const double spread = std::sqrt(std::max(Square(b) + 4.0 * a * c, 0.0));
    return b > 0.0 ? 2.0 * c / (b + spread) : (spread - b) / (2.0 * a);
  };
  if (slack < drive) {
    return root(give * curvature, give + slack * curvature + drive / muscle.max_speed,
                drive - slack);
  }
  const double slope = curvature + 1.0 / muscle.max_speed;
  const double extra = kEccentricPlateau - 1.0;
  return -root(give * slope, give * extra + slope * (drive * kEccentricPlateau - slack),
               extra * (slack - drive));
}

Lag::Lag(const MuscleSpec& muscle, double dt)
    : rise(LagShare(dt, 1.0 / muscle.activation_speed)),
      fall(LagShare(dt, kRelaxationRatio / muscle.activation_speed)) {}

void RestMuscle(const MuscleSpec& muscle, double dt, double& fatigue) {
  fatigue -= dt * muscle.recovery_rate * muscle.rest_multiplier * fatigue;
  if (fatigue < kNegligible * kNegligible) fatigue = 0.0;
}

void AdvanceMuscle(const MuscleSpec& muscle, const Lag& lag, double dt, double excitation,
                   double& activation, double& fatigue) {
  // Demand is the activation, or what is asked of a muscle that is too tired to give it.
  const bool spent = activation + fatigue >= 1.0 - kNegligible;
  const double demand = spent ? excitation : activation;
  const double resting = 1.0 - SmoothStep(demand, kRestBelow, kWorkAbove);
  const double recovery = muscle.recovery_rate * (1.0 + (muscle.rest_multiplier - 1.0) * resting);
  fatigue += dt * (muscle.fatigue_rate * activation - recovery * fatigue);

  activation += (excitation - activation) * (excitation > activation ? lag.rise : lag.fall);
  activation = std::min(activation, 1.0 - fatigue);
  if (activation < kNegligible) activation = 0.0;
  if (fatigue < kNegligible * kNegligible) fatigue = 0.0;
}

}  // namespace thew::body
