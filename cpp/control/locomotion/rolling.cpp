#include "control/locomotion/rolling.h"

#include <algorithm>
#include <cmath>

#include "control/threat.h"

namespace thew::control {
namespace {

constexpr double kFullTurn = 6.0;     ///< rad.
constexpr double kTurnStep = 0.2;     ///< rad that count as growth.
constexpr double kToppled = 1.5;      ///< rad, after which it has only its momentum.
constexpr double kToppleWait = 0.9;   ///< s for which it waits for growth before that,
constexpr double kTumbleWait = 0.15;  ///< and after.
constexpr double kCurlBlend = 0.6;    ///< rad.

/// Across the line of the first threat, to the side that it is not on. With none, forward.
Vec2 OpenWay(const Context& context, double heading) {
  const Threats threats(context.percept, context.body, context.gains);
  const CollisionProxy proxy(context.body, context.percept.model);
  const Vec2 com = context.percept.model.com().head<2>();
  Vec2 way = Rotate(heading, Vec2::UnitX());
  double soonest = Threats::kHorizon;
  for (const Threat& threat : threats.all()) {
    const std::optional<Passing> passing = FirstPassing(threat, proxy, context.gains.evade_margin);
    const Vec2 line = com - threat.pivot.head<2>();
    if (!passing || passing->time >= soonest || line.norm() < 1e-3) continue;
    soonest = passing->time;
    way = Rotate(Cross(line, passing->point.head<2>() - com) > 0.0 ? -0.5 * kPi : 0.5 * kPi,
                 line.normalized());
  }
  return Rotate(-heading, way);
}

}  // namespace

RollPlan BeginRoll(const Context& context, double heading, const Vec2& direction) {
  const Vec2 aim = direction.isZero(0.0) ? OpenWay(context, heading) : direction;
  return {.asked = direction, .way = Rotate(heading, aim), .aim = aim};
}

bool FollowRoll(const Context& context, RollPlan& roll) {
  const Vec3 axis(-roll.way.y(), roll.way.x(), 0.0);
  roll.turned += context.dt * axis.dot(context.percept.model.AngularVelocity(body::Body::kPelvis));
  roll.elapsed += context.dt;
  roll.stalled += context.dt;
  if (roll.turned > roll.furthest + kTurnStep) {
    roll.furthest = roll.turned;
    roll.stalled = 0.0;
  }
  return roll.turned < kFullTurn &&
         roll.stalled < (roll.furthest < kToppled ? kToppleWait : kTumbleWait) * context.time;
}

void PlanRoll(const Context& context, const RollPlan& roll, Limbs& limbs) {
  const Gains& gains = context.gains;
  const int lead = roll.lead();
  const double curled =
      SmoothStep(roll.turned, gains.roll_tuck_at, gains.roll_tuck_at + kCurlBlend);
  const double diving = 1.0 - curled;
  for (const int side : {kLeft, kRight}) {
    const bool leads = side == lead;
    limbs.Wish(side, diving,
               Limbs::LegWish{.hip = leads ? gains.roll_lead_hip : gains.roll_trail_hip,
                              .spread = leads ? gains.curl_spread : gains.roll_trail_spread,
                              .knee = leads ? gains.roll_lead_knee : gains.roll_trail_knee,
                              .ankle = gains.roll_ankle,
                              .toes = 0.5});
    limbs.Wish(side, diving,
               Limbs::ArmWish{.across = leads ? gains.roll_lead_across : 0.0,
                              .raise = leads ? gains.roll_lead_raise : gains.roll_trail_raise,
                              .twist = 0.5,
                              .elbow = gains.roll_elbow,
                              .wrist = 0.5});
    limbs.Wish(side, curled,
               Limbs::LegWish{.hip = 2.15, .spread = gains.curl_spread, .knee = 2.3, .ankle = 0.4});
    limbs.Wish(
        side, curled,
        Limbs::ArmWish{
            .across = 0.2, .raise = gains.curl_raise, .twist = 0.3, .elbow = gains.curl_elbow});
  }
  const double turn = SideSign(lead) * diving;
  limbs.Wish(body::Region::kSpine, 1.0, {0.0, 0.9, -turn * gains.roll_twist});
  limbs.Wish(body::Region::kNeck, 1.0, {0.4 * turn, 1.0, 0.0});
}

}  // namespace thew::control
