#include "control/locomotion/placed_step.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

// Lengths for the human, m.
constexpr double kFurthestAhead = 0.85;
constexpr double kFurthestBehind = 0.55;
constexpr double kFurthestAside = 0.55;

constexpr int kTimesTried = 16;
constexpr double kLongestShift = 0.9;  ///< s.
constexpr double kFixedFor = 0.12;     ///< s before landing, for which the timing holds.
constexpr double kFreeFor = 1.0;       ///< s for which a free leg is planned to stay up.

/// The fixed pressure that takes the capture point to `aim` in this time.
Vec2 PressureFor(const Context& context, const Vec2& aim, double time) {
  const double growth = std::exp(context.balance.omega * time);
  return (growth * context.capture() - aim) / (growth - 1.0);
}

/// The nearest point of a share of the sole, about its middle.
Vec2 OnSole(const ContactPatch& sole, const Vec2& share, const Vec2& point) {
  const Eigen::Matrix2d axes = Eigen::Rotation2Dd(Yaw(sole.frame)).toRotationMatrix();
  const Vec2 room = sole.half_size.cwiseProduct(share);
  const Vec2 local = axes.transpose() * (point - sole.centre.head<2>());
  return sole.centre.head<2>() + axes * local.cwiseMax(-room).cwiseMin(room);
}

Vec2 CaptureAtLanding(const Context& context, const Gait& gait, const Footstep& step) {
  const sense::Foot& stance = context.balance.feet[step.stance()];
  if (!step.asked) return stance.place();
  const Vec2 way = Rotate(-stance.yaw, ReachablePlace(context, gait, *step.asked) - stance.place());
  const Vec2 shares(context.gains.placed_lead, context.gains.placed_side_lead);
  return stance.place() + Rotate(stance.yaw, way.cwiseProduct(shares));
}

}  // namespace

Vec2 ReachablePlace(const Context& context, const Gait& gait, const FootPlacement& asked) {
  const sense::Foot& stance = context.balance.feet[1 - asked.side];
  const double outward = SideSign(asked.side);
  const double grip = 2.0 * context.balance.friction.minCoeff() * context.balance.height;
  const Vec2 wanted = Rotate(-stance.yaw, asked.place - stance.place());
  // The feet must not meet, though one may go in line with the other once it is past.
  const double past =
      SmoothStep(std::abs(wanted.x()) / context.body.legs[asked.side].half_sole.x(), 2.2, 4.0);
  Vec2 way(wanted.x(), outward * std::max(outward * wanted.y(), gait.narrowest() * (1.0 - past)));
  const Vec2 most =
      (context.length * Vec2(way.x() > 0.0 ? kFurthestAhead : kFurthestBehind, kFurthestAside))
          .cwiseMin(grip + 0.15 * context.length);
  way /= std::max(std::sqrt(way.cwiseQuotient(most).cwiseAbs2().norm()), 1.0);
  return way == wanted ? asked.place : Vec2(stance.place() + Rotate(stance.yaw, way));
}

double SwingTimeOf(const Context& context, const Gait& gait, const FootPlacement& asked) {
  const Gains& gains = context.gains;
  const double way =
      (ReachablePlace(context, gait, asked) - context.balance.feet[asked.side].place()).norm();
  const double least = std::sqrt(6.0 * way / gains.placed_acceleration);
  return std::max(asked.duration.value_or(gait.swing_time(asked.side)), least);
}

Placement PlaceAsAsked(const Context& context, const Pace& pace, const Gait& gait,
                       const ContactPatch& sole, const Footstep& step) {
  const Gains& gains = context.gains;
  const Vec2 aim = CaptureAtLanding(context, gait, step);
  const auto plan = [&](double duration) {
    const double time = std::max(duration - step.airborne, gains.placed_horizon);
    const Vec2 wanted = PressureFor(context, aim, time);
    const Vec2 pressure = OnSole(sole, Vec2::Ones(), wanted);
    return Placement{
        .duration = duration,
        .pressure = pressure,
        .cost = (std::expm1(context.balance.omega * time) * (wanted - pressure)).squaredNorm()};
  };
  Placement best = plan(step.duration);
  // It drifts towards a sooner or a later landing, if that would be better balanced.
  if (step.time_left() > kFixedFor * context.time) {
    const double change = gains.placed_hurry * context.dt;
    for (const double duration : {step.duration - change, step.duration + change}) {
      if (const Placement other = plan(duration); other.cost < best.cost) best = other;
    }
  }
  best.place = ReachablePlace(context, gait, *step.asked);
  best.yaw = step.asked->yaw.value_or(pace.heading);
  best.is_as_asked = true;
  return best;
}

WeightShift ShiftWeight(const Context& context, const Gait& gait, const Polygon& support,
                        const ContactPatch& sole, const Footstep& step) {
  const Gains& gains = context.gains;
  const sense::Foot& stance = context.balance.feet[step.stance()];
  const double swing = step.asked ? SwingTimeOf(context, gait, *step.asked) : kFreeFor;
  const double alone = swing + (1.0 - step.transfer) * gait.transfer_time();
  const Vec2 aim = CaptureAtLanding(context, gait, step);
  const Vec2 needed = PressureFor(context, aim, alone);
  const Vec2 core(gains.placed_core, gains.placed_side_core);
  if (step.transfer > 0.0 || (needed - OnSole(sole, core, needed)).isZero(1e-9))
    return {needed, true};

  // The capture point goes straight to where the middle of the sole would do, as soon as it can.
  const Vec2 middle =
      sole.centre.head<2>() + Rotate(stance.yaw, {step.asked ? gains.placed_pressure : 0.0, 0.0});
  const Vec2 goal = middle + std::exp(-context.balance.omega * alone) * (aim - middle);
  const double soonest = std::max(gains.placed_shift_time,
                                  (goal - context.capture()).norm() / gains.placed_shift_speed);
  WeightShift shift{context.capture(), false};
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i <= kTimesTried; ++i) {
    const double time = std::lerp(soonest, std::max(kLongestShift * context.time, soonest),
                                  static_cast<double>(i) / kTimesTried);
    const Vec2 wanted = PressureFor(context, goal, time);
    const Vec2 pressure = support.Nearest(wanted);
    const double cost = std::expm1(context.balance.omega * time) * (wanted - pressure).norm() +
                        gains.placed_impatience * time;
    if (cost >= least) continue;
    least = cost;
    shift.pressure = pressure;
  }
  return shift;
}

}  // namespace thew::control
