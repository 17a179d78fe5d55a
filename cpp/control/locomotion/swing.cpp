#include "control/locomotion/swing.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kMostLiftAcceleration = 30.0;   ///< m/s².
constexpr double kMostTurnAcceleration = 130.0;  ///< rad/s².
constexpr double kFastestHeelStrike = 1.2;       ///< m/s beyond which the toe comes no higher.
constexpr double kPassingRange = 0.4;            ///< m ahead or behind in which the feet can meet.
constexpr double kLateAcceleration = 5.0;        ///< m/s² downward, when the ground is not there.

constexpr double kKneeLead = 0.06;   ///< s for which a knee looks ahead.
constexpr double kRaisedToes = 0.3;  ///< rad.
constexpr int kWaySamples = 24;
constexpr double kLeastObstacle = 0.02;  ///< m over the landing's ground.

/// What is seen or felt to lie between a foot and its footstep.
struct Way {
  double highest = 0.0;                ///< Over the landing's ground, m.
  double free = TerrainPreview::kFar;  ///< How far the sole can go at its present height, m.
  Vec2 along = Vec2::Zero();
};

Way FindWay(const Context& context, const sense::Foot& foot, const Footstep& step) {
  Way way;
  if (context.percept.terrain.open() && !step.snagged) return way;
  const body::Leg& leg = context.body.legs[step.side];
  const Vec2 to = step.place - foot.place();
  way.along = to.normalized();
  const double lengthwise = way.along.dot(Rotate(foot.yaw, Vec2::UnitX()));
  const double half = std::lerp(leg.half_sole.y(), leg.half_sole.x(), std::abs(lengthwise));
  const double front = step.ground.HeightOf(foot.Along(lengthwise * leg.half_sole.x()));
  const double span = to.norm() + 1.9 * half;
  const double level =
      std::max(foot.sole.z(), step.ground.LevelAt(step.place)) - 0.2 * context.length;
  const auto meet = [&](const Vec3& point, double distance) {
    const double height = step.ground.HeightOf(point);
    way.highest = std::max(way.highest, height);
    const bool blocks =
        height > front + 0.005 &&
        height > step.ground.HeightOf(foot.ground().PointAt(point.head<2>())) + kLeastObstacle;
    if (blocks && distance > 0.0)
      way.free = std::min(way.free, distance - half - span / kWaySamples);
  };
  for (int i = 0; i <= kWaySamples && !context.percept.terrain.open(); ++i) {
    const double distance = span * i / kWaySamples - half;
    meet(Treadable(context, foot.place() + distance * way.along, level).plane.point, distance);
  }
  const double to_snag = (step.snag.head<2>() - foot.place()).dot(way.along);
  if (step.snagged && to_snag > 0.0 && to_snag < span - half) meet(step.snag, to_snag);
  if (way.highest < kLeastObstacle) way.highest = 0.0;
  return way;
}

/// Adds as much acceleration along a direction as makes up `least`.
void AccelerateAlong(const Vec2& direction, double least, double dt, Footstep& step) {
  const double extra = least - Vec2(step.x.acceleration, step.y.acceleration).dot(direction);
  if (extra <= 0.0) return;
  const auto add = [&](Path& path, double acceleration) {
    path.acceleration += acceleration;
    path.rate += acceleration * dt;
  };
  add(step.x, extra * direction.x());
  add(step.y, extra * direction.y());
}

/// It arrives early if it then has to come down behind something, and waits behind what it has not
/// yet risen above.
void AdvanceAlongGround(const Context& context, const sense::Foot& foot, const Way& way,
                        Footstep& step) {
  const Gains& gains = context.gains;
  const double early = std::min(gains.ledge_time * way.highest, 0.3 * step.duration);
  const auto advance = [&](Path& path, int axis) {
    path.value += gains.swing_anchor * context.dt * (foot.sole[axis] - path.value);
    path.rate += gains.swing_anchor * context.dt * (foot.sole_velocity[axis] - path.rate);
    const double time = std::max(step.time_left() - early - gains.arrival_lead,
                                 std::min(early, 0.1 * context.time));
    path.Approach(step.place[axis], 0.0, time, 2.0 * gains.swing_acceleration, context.dt);
  };
  advance(step.x, 0);
  advance(step.y, 1);
  if (way.free == TerrainPreview::kFar) return;
  AccelerateAlong(
      -way.along,
      -Spring(gains.ledge_rate, std::max(way.free, 0.0), -step.swing_velocity().dot(way.along)),
      context.dt, step);
}

/// Brakes the path before it comes too near the standing foot's side.
void SteerRound(const Context& context, const sense::Foot& stance, double narrowest,
                Footstep& step) {
  const Vec2 from = step.swing_place() - stance.place();
  if (std::abs(Rotate(-stance.yaw, from).x()) > kPassingRange * context.length) return;
  const Vec2 goal = Rotate(-stance.yaw, step.place - stance.place());
  const bool crosses = SideSign(step.side) * goal.y() < narrowest - 1e-3;
  if (crosses && Rotate(-stance.yaw, from).x() > context.gains.crossing_start) return;
  const Vec2 outward = Rotate(stance.yaw, {0.0, SideSign(step.side)});
  const double least = Spring(context.gains.avoid_rate, narrowest - from.dot(outward),
                              -step.swing_velocity().dot(outward));
  AccelerateAlong(outward, least, context.dt, step);
}

/// Up to the apex, down to the ground, and on down if the ground is late.
void AdvanceHeight(const Context& context, const Way& way, double extra, Footstep& step) {
  const Gains& gains = context.gains;
  const double until_apex = gains.rise_share * step.duration - step.airborne;
  const double apex = step.apex + extra;
  Path& height = step.height;
  const bool ledge = way.highest > 0.0 || way.free < TerrainPreview::kFar;
  const bool stays_up = ledge || (extra > 0.0 && step.time_left() > 0.3 * step.duration);
  if (until_apex > 0.02 && !stays_up) {
    height.Approach(apex, 0.0, until_apex, kMostLiftAcceleration, context.dt);
  } else if (stays_up && step.time_left() > -0.2 * context.time) {
    const double goal = ledge ? way.highest + gains.ledge_clearance : apex;
    height.Approach(goal, 0.0, std::clamp(until_apex, 0.1 * context.time, 0.25 * context.time),
                    kMostLiftAcceleration, context.dt);
  } else if (step.time_left() > 0.03) {
    height.Approach(0.0, -gains.landing_speed, step.time_left(), kMostLiftAcceleration, context.dt);
  } else {
    height.acceleration = 0.0;
    height.rate = -gains.landing_speed + kLateAcceleration * std::min(step.time_left(), 0.0);
    height.value = std::max(height.value + height.rate * context.dt, -0.2 * context.length);
  }
}

/// The foot hangs from the shin at first, and turns to meet the ground as it nears it.
void PlanFootAngle(const Context& context, const sense::Balance& balance, double toe_up,
                   Footstep& step, Tasks& tasks) {
  const Gains& gains = context.gains;
  const body::Leg& leg = context.body.legs[step.side];
  const sense::Foot& foot = balance.feet[step.side];
  const double near = SmoothStep(step.airborne / step.duration, gains.hanging_share - 0.15,
                                 gains.hanging_share + 0.15);
  step.heading.Approach(step.heading.value + WrapAngle(step.yaw - step.heading.value), 0.0,
                        step.time_left(), kMostTurnAcceleration, context.dt);
  const Mat3 flat = step.ground.Frame(step.heading.value);
  const Vec3 across = flat.col(1);
  const Mat3 goal = Turn(foot.pitch, across) * flat;
  const Vec3 spin = step.heading.rate * flat.col(2) + foot.spin.dot(across) * across;
  const double pitching =
      Cubic(-toe_up - foot.pitch, foot.spin.dot(across), 0.0,
            std::max(step.time_left() - gains.strike_lead, 2.0 / gains.foot_rate));
  tasks.orientations.push_back(
      {.link = leg.foot,
       .goal = Turn(-toe_up * near + foot.pitch * (1.0 - near), across) * flat,
       .acceleration =
           flat * Vec3(0.0, pitching, step.heading.acceleration) +
           Spring<Vec3>(gains.foot_rate, RotationError(goal, foot.rotation), spin - foot.spin),
       .axes = flat,
       .weights = context.support() *
                  Vec3(gains.foot_weight, near * gains.strike_weight, gains.foot_weight)});
  JointTask& ankle = tasks.joints[leg.ankle];
  ankle.frequency = gains.hanging_rate;
  ankle.weight += (1.0 - near) * gains.hanging_weight;
  tasks.joints[leg.toe].angle = std::clamp(foot.pitch, 0.0, kRaisedToes);
}

}  // namespace

void PlanSwing(const Context& context, const sense::Balance& balance, const Pace& pace,
               const Gait& gait, double wariness, Footstep& step, Tasks& tasks) {
  const Gains& gains = context.gains;
  const Plane& ground = step.ground;
  const body::Leg& leg = context.body.legs[step.side];
  const sense::Foot& foot = balance.feet[step.side];

  const Way way = FindWay(context, foot, step);
  AdvanceAlongGround(context, foot, way, step);
  SteerRound(context, balance.feet[step.stance()], gait.narrowest(), step);
  AdvanceHeight(
      context, way,
      std::max(wariness * gains.wary_clearance, step.crosses ? gains.crossing_clearance : 0.0),
      step);
  const double stride = Rotate(-step.yaw, step.place - balance.feet[step.stance()].place()).x();
  const double speed = std::min(pace.velocity.x(), 2.0 * stride / context.time);
  PlanFootAngle(context, balance,
                gains.heel_strike * std::clamp(speed, 0.0, kFastestHeelStrike * context.time), step,
                tasks);

  const Vec3 place = ground.PointAt(step.swing_place()) + step.height.value * Vec3::UnitZ();
  const Vec3 velocity = ground.Along(step.swing_velocity());
  const Vec3 acceleration = ground.Along({step.x.acceleration, step.y.acceleration});
  tasks.points.push_back(
      {.link = leg.foot,
       .point = foot.sole,
       .goal = place,
       .acceleration = acceleration + Spring<Vec3>(gains.swing_rate, place - foot.sole,
                                                   velocity - foot.sole_velocity),
       .weights = context.support() * Vec3(gains.swing_weight, gains.swing_weight, 0.0)});

  const Vec3 low = LowEnd(leg, foot);
  const Vec3 low_velocity = context.percept.model.Velocity(leg.foot, low) - balance.carried;
  const double climb = low_velocity.z() - ground.rise.dot(low_velocity.head<2>());
  const double lift =
      acceleration.z() + step.height.acceleration +
      Spring(gains.lift_rate, step.height.value - ground.HeightOf(low), step.height.rate - climb);
  tasks.points.push_back({.link = leg.foot,
                          .point = low,
                          .goal = low + place - foot.sole + (foot.sole - low).z() * Vec3::UnitZ(),
                          .acceleration = {0.0, 0.0, lift},
                          .weights = {0.0, 0.0, context.support() * gains.lift_weight}});

  // A straight leg is singular: asking its foot to rise does not bend it. So ask for the bend.
  JointTask& knee = tasks.joints[leg.knee];
  const Vec3 hip_velocity = context.percept.model.Velocity(leg.thigh, foot.hip) - balance.carried;
  const Vec3 closing = velocity + step.height.rate * Vec3::UnitZ() - hip_velocity;
  const Vec3 reach =
      place - foot.rotation * leg.sole - foot.hip + kKneeLead * context.time * closing;
  const double needed = 2.0 * std::acos(std::min(reach.norm() / leg.Length(0.0), 1.0));
  if (step.airborne < gains.swing_knee_share * step.duration) {
    knee.angle = std::max(knee.angle, gains.swing_knee);
    knee.weight = gains.swing_knee_weight;
  } else if (needed > context.Angle(leg.knee)) {
    knee.angle = needed;
    knee.frequency = gains.lift_rate;
    knee.weight = gains.reach_knee_weight;
  }
}

}  // namespace thew::control
