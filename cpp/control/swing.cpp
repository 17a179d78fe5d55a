#include "control/swing.h"

#include <algorithm>
#include <cmath>

namespace thew {
namespace {

constexpr double kMostLiftAcceleration = 30.0;   ///< m/s².
constexpr double kMostTurnAcceleration = 130.0;  ///< rad/s².
constexpr double kFastestHeelStrike = 1.2;       ///< m/s beyond which the toe comes no higher.
constexpr double kPassingRange = 0.4;            ///< m ahead or behind in which the feet can meet.
constexpr double kLateAcceleration = 5.0;        ///< m/s² downward, when the ground is not there.

void AdvanceAlongGround(const Context& context, const Foot& foot, Step& step) {
  const Gains& gains = context.gains;
  const auto advance = [&](Path& path, int axis) {
    path.value += gains.swing_anchor * context.dt * (foot.sole[axis] - path.value);
    path.rate += gains.swing_anchor * context.dt * (foot.sole_velocity[axis] - path.rate);
    path.Approach(step.place[axis], 0.0, step.time_left(), 2.0 * gains.swing_acceleration,
                  context.dt);
  };
  advance(step.x, 0);
  advance(step.y, 1);
}

/// Brakes the path before it comes too near the standing foot's side.
void SteerRound(const Context& context, const Foot& stance, double narrowest, Step& step) {
  const Vec2 from = step.swing_place() - stance.place();
  if (std::abs(Rotate(-stance.yaw, from).x()) > kPassingRange * context.length) return;
  const Vec2 outward = Rotate(stance.yaw, {0.0, SideSign(step.side)});
  const double least = Spring(context.gains.avoid_rate, narrowest - from.dot(outward),
                              -step.swing_velocity().dot(outward));
  const double extra = least - Vec2(step.x.acceleration, step.y.acceleration).dot(outward);
  if (extra <= 0.0) return;
  const auto add = [&](Path& path, double acceleration) {
    path.acceleration += acceleration;
    path.rate += acceleration * context.dt;
  };
  add(step.x, extra * outward.x());
  add(step.y, extra * outward.y());
}

/// Up to the apex, down to the ground, and on down if the ground is late.
void AdvanceHeight(const Context& context, double landing_height, Step& step) {
  const Gains& gains = context.gains;
  const double until_apex = gains.rise_share * step.duration - step.airborne;
  Path& height = step.height;
  if (until_apex > 0.02) {
    height.Approach(step.apex, 0.0, until_apex, kMostLiftAcceleration, context.dt);
  } else if (step.time_left() > 0.03) {
    height.Approach(landing_height, -gains.landing_speed, step.time_left(), kMostLiftAcceleration,
                    context.dt);
  } else {
    height.acceleration = 0.0;
    height.rate = -gains.landing_speed + kLateAcceleration * std::min(step.time_left(), 0.0);
    height.value = std::max(height.value + height.rate * context.dt, -0.1 * context.length);
  }
}

}  // namespace

void PlanSwing(const Context& context, const Balance& balance, const Pace& pace, const Gait& gait,
               Step& step, Objectives& objectives) {
  const Gains& gains = context.gains;
  const Ground& ground = context.percept.ground;
  const Leg& leg = context.body.legs[step.side];
  const Foot& foot = balance.feet[step.side];

  const double toe_up =
      gains.heel_strike * std::clamp(pace.velocity.x(), 0.0, kFastestHeelStrike * context.time);
  AdvanceAlongGround(context, foot, step);
  SteerRound(context, balance.feet[step.stance()], gait.narrowest(), step);
  AdvanceHeight(context, leg.half_sole.x() * std::sin(toe_up), step);
  step.pitch.Approach(-toe_up, 0.0, step.time_left() - 0.05 * context.time, kMostTurnAcceleration,
                      context.dt);
  step.heading.Approach(step.heading.value + WrapAngle(step.yaw - step.heading.value), 0.0,
                        step.time_left(), kMostTurnAcceleration, context.dt);

  const Vec3 up = Vec3::UnitZ();
  const Vec3 place = ground.PointAt(step.swing_place()) + step.height.value * up;
  const Vec3 velocity = ground.Along(step.swing_velocity()) + step.height.rate * up;
  const Vec3 acceleration =
      ground.Along({step.x.acceleration, step.y.acceleration}) + step.height.acceleration * up;
  objectives.points.push_back(
      {.link = leg.foot,
       .point = foot.sole,
       .goal = place,
       .acceleration = acceleration + Spring<Vec3>(gains.swing_rate, place - foot.sole,
                                                   velocity - foot.sole_velocity),
       .weights =
           balance.footing * Vec3(gains.swing_weight, gains.swing_weight, gains.lift_weight)});

  const Mat3 flat = ground.Frame(step.heading.value);
  const Mat3 goal = Turn(step.pitch.value, flat.col(1)) * flat;
  const Vec3 error = RotationError(goal, foot.rotation);
  const Vec3 spin = flat * Vec3(0.0, step.pitch.rate, step.heading.rate);
  objectives.turns.push_back(
      {.link = leg.foot,
       .goal = goal,
       .acceleration = flat * Vec3(0.0, step.pitch.acceleration, step.heading.acceleration) +
                       Spring<Vec3>(gains.foot_rate, error, spin - foot.spin),
       .weights = Vec3::Constant(gains.foot_weight * balance.footing)});

  // A straight leg is singular: asking its foot to rise does not bend it. So ask for the bend.
  if (step.airborne < step.time_left()) {
    JointObjective& knee = objectives.joints[leg.knee];
    knee.angle = std::max(knee.angle, gains.swing_knee);
    knee.weight = gains.swing_knee_weight;
  }
}

}  // namespace thew
