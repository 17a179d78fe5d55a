// What wings can give, and the angles of their joints that give it.
#pragma once

#include "control/flight/flight.h"

namespace thew::control {

/// The spread wings at one airspeed. With no wings, everything is zero.
struct WingLimits {
  WingLimits(const Context& context, const Flight& flight, double airspeed);

  /// With this lift, N.
  [[nodiscard]] double Drag(double lift) const { return profile + induction * Square(lift); }
  /// The airspeed that they need for this lift, m/s.
  [[nodiscard]] double SpeedFor(double lift) const { return std::sqrt(lift / slowest); }

  double most_lift = 0.0;    ///< N.
  double full_thrust = 0.0;  ///< Of the hardest beat, over the lift.
  double most_effort = 0.0;  ///< That their muscles have left.
  double frequency = 1.0;    ///< Of a beat, rad/s.
  double profile = 0.0;      ///< N.
  double induction = 0.0;    ///< 1/N.
  double slowest = 1e9;  ///< Lift over speed squared, at the highest coefficient that is planned.
};

/// What the course asks of the wings on one tick.
struct WingOrders {
  Vec3 velocity = Vec3::UnitX();  ///< Through the air, m/s. Never zero.
  double lift = 0.0;              ///< N.
  Vec3 error = Vec3::Zero();      ///< The rotation that takes the trunk to its attitude.
  Vec3 spin = Vec3::Zero();       ///< With which that attitude turns.
  double cruising = 0.0;          ///< From 0 to 1: how far they alone are meant to steer.
  Vec3 force = Vec3::Zero();      ///< That they have now, N.
};

/// The part of the body's velocity that comes and goes with each beat.
Vec3 Heave(const Context& context, const Flight& flight, const WingLimits& limits);

void PlanWings(const Context& context, const WingLimits& limits, const WingOrders& orders,
               Flight& flight, TaskList& tasks);

}  // namespace thew::control
