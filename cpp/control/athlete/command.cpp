#include "control/athlete/command.h"

#include <algorithm>
#include <cmath>

#include "control/plan.h"
#include "planning/athlete/limits.h"

namespace thew::control {
namespace {

namespace athlete = planning::athlete;

// Speeds for the human, m/s.
constexpr double kFastestAside = 2.4;  ///< Sideways, or backwards.
constexpr double kFastestOnStairs = 2.6;
constexpr double kFastestDucking = 1.2;
/// The most by which a runner is asked to slow. A sprinter brakes by degrees, or it skids.
constexpr double kSharpestStop = 4.2;
constexpr double kSprintersStop = 1.2;
constexpr double kDash = 2.2;
constexpr double kCreep = 0.05;

constexpr double kFollowThrough = 0.3;   ///< s. A runner needs a whole step to go aside.
constexpr double kTreadsASecond = 3.0;   ///< In a walk.
constexpr double kBraking = 2.5;         ///< m/s² that are counted on, to stop short of a wall.
constexpr double kStandOff = 0.45;       ///< m from the hips to a wall at which the body stops.
constexpr double kFaceRate = 4.0;        ///< 1/s at which it closes on the target of `Face`.
constexpr double kDuckingCrouch = 0.85;  ///< It cannot bow its head, as the solve does.
constexpr double kTrimRate = 0.9;        ///< 1/s.

float Within(double value, const athlete::Range& range) {
  return static_cast<float>(std::clamp(value, range[0], range[1]));
}

/// Legs lose a sprint long before they lose a walk. @param vigour Of the weaker one.
double FastestWith(double vigour) {
  return vigour > 0.6 ? 2.4 + 20.0 * (vigour - 0.6) : 2.4 * Square(vigour / 0.6);
}

/// The nearest velocity to `asked`, in the same direction, that can be kept up.
Vec2 Reachable(const Context& context, const Requests& requests, const TerrainPreview& preview,
               const Vec2& asked, SpeedLimit& cause) {
  cause = SpeedLimit::kNone;
  double speed = asked.norm();
  if (speed == 0.0) return asked;
  const Vec2 along = asked / speed;
  const auto limit = [&](SpeedLimit reason, double top) {
    if (top >= speed) return;
    speed = std::max(top, 0.0);
    cause = reason;
  };
  const double top = context.gains.top_speed;
  const double aside = std::min(kFastestAside * context.time, top);
  limit(SpeedLimit::kLegs, std::min((along.x() < 0.0 ? aside : top) / std::abs(along.x()),
                                    aside / std::abs(along.y())));
  limit(SpeedLimit::kLegs, athlete::FastestOn(1.0, context.percept.gravity));
  const sense::Condition& condition = context.balance.condition;
  limit(SpeedLimit::kVigour,
        context.time * FastestWith(0.5 * (condition.Trust(kLeft) + condition.Trust(kRight))));
  limit(SpeedLimit::kTraction,
        athlete::FastestOn(context.balance.friction.minCoeff(), context.percept.gravity));
  if (preview.ledge > 0.0) limit(SpeedLimit::kTerrain, kFastestOnStairs * context.time);
  if (asked.norm() < context.gains.run_speed)
    limit(SpeedLimit::kTerrain, kTreadsASecond * std::max(preview.tread, 0.25) / context.time);
  if (Ducking(context, preview) > 0.0) limit(SpeedLimit::kCrouch, kFastestDucking * context.time);
  const double room = preview.wall - kStandOff * context.length;
  limit(SpeedLimit::kTerrain,
        std::min(room / context.time, std::sqrt(2.0 * kBraking * std::max(room, 0.0))));
  limit(requests.speed_cap.cause, requests.speed_cap.speed);
  return speed < kCreep && cause == SpeedLimit::kTerrain ? Vec2::Zero() : Vec2(speed * along);
}

/// A dodge is a dash the way that it leans or goes.
Vec2 WithDash(const Context& context, const Requests& requests, double heading,
              Steering& steering) {
  steering.dash_left = std::max(steering.dash_left - context.dt, 0.0);
  if (requests.evasion && requests.evasion->left > 0.0) {
    const Dodge& dodge = requests.evasion->dodge;
    steering.dash =
        (1.0 - SmoothStep(dodge.crouch, 0.3, 0.6)) * Vec2(dodge.velocity + dodge.lean).normalized();
    steering.dash_left = kFollowThrough * context.time;
  }
  if (steering.dash_left == 0.0) return requests.travel();
  const Vec2 way = Rotate(-heading, steering.dash.normalized());
  const double level = steering.dash.norm();
  // What goes against the dash is given up.
  const Vec2 kept = requests.travel() - level * std::min(requests.travel().dot(way), 0.0) * way;
  return kept + level * kDash * context.time * way;
}

void FollowVelocity(const Context& context, Vec2 goal, double heading, Steering& steering) {
  const Vec2 actual = Rotate(-heading, context.balance.velocity);
  const double sprint = SmoothStep(actual.x() / context.time, kSharpestStop, kSharpestStop + 1.0);
  const double slowing = std::lerp(kSharpestStop, kSprintersStop, sprint) * context.time;
  goal.x() = std::max(goal.x(), actual.x() - slowing);
  const Vec2 change = goal - steering.velocity;
  steering.velocity += ClampLength(change, context.gains.pace_acceleration * context.dt);
  const Vec2 error = goal - actual;
  const double speed = goal.norm();
  if (change.norm() > kCreep) steering.trim *= 1.0 - LagShare(context.dt, 0.05);
  // It falls furthest short of a walk to the side or backwards.
  const double awkward = std::min(speed - std::max(goal.x(), 0.0), 1.0);
  if (error.norm() < 0.5 + 0.05 * speed + 0.4 * awkward)
    steering.trim += kTrimRate * (1.0 + 3.0 * awkward) * context.dt * error;
  steering.trim =
      ClampLength(steering.trim, std::min(0.5 * speed, 0.1 + 0.1 * speed) + 1.2 * awkward);
}

double TurnOf(const Context& context, const Requests& requests, double heading) {
  double turn = requests.turn.value_or(0.0);
  if (requests.face) {
    const double off = WrapAngle(Bearing(context, *requests.face).value_or(heading) - heading);
    turn = kFaceRate / context.time * (off - std::clamp(off, -0.03, 0.03));
  }
  const double top =
      std::min(context.gains.top_turn,
               athlete::FastestOn(context.balance.friction.minCoeff(), context.percept.gravity));
  return std::clamp(turn, -top, top);
}

athlete::Style<float> StyleOf(const Gains& gains) {
  static const Gains usual;
  const auto& ranges = athlete::kStyleRanges;
  return {.step_width = Within(gains.step_width - usual.step_width, ranges.step_width),
          .clearance = Within(gains.clearance - usual.clearance, ranges.clearance),
          .cadence = Within(std::log(usual.swing_time / gains.swing_time), ranges.cadence),
          .run_speed = Within(gains.run_speed - usual.run_speed, ranges.run_speed),
          .arm_swing = Within(gains.arm_swing - usual.arm_swing, ranges.arm_swing)};
}

}  // namespace

athlete::Command<float> CommandOf(const Context& context, const Gains& unfitted, const Plan& plan,
                                  const Requests& requests, double heading, Steering& steering) {
  const sense::Balance& balance = context.balance;
  const Vec2 asked = WithDash(context, requests, heading, steering);
  // It looks as far as it would take to stop.
  const double speed = std::max(balance.velocity.norm(), 0.1);
  const TerrainPreview preview = LookAhead(
      context, balance, Rotate(heading, asked.normalized()) * speed * (1.0 + 0.25 * speed));
  FollowVelocity(context, Reachable(context, requests, preview, asked, steering.limit), heading,
                 steering);
  const double aside = kFastestAside * context.time;
  Vec2 velocity = (steering.velocity + steering.trim).cwiseMax(-aside);
  velocity.y() = std::min(velocity.y(), aside);

  TrunkPose pose = AskedPosture(context, requests, heading);
  const double depth = Ducking(context, preview);
  pose.crouch = std::max(pose.crouch, depth * kDuckingCrouch);
  if (depth > 0.0) pose.lean_forward = std::max(pose.lean_forward, depth * context.gains.duck_lean);
  if (requests.stroke) pose.twist += plan.weapons.drive.angles.y();
  const auto spared = [&](int side) {
    return Within(1.0 - balance.condition.Favour(side) - 0.05, {0.0, 0.7});
  };
  return {.forward = static_cast<float>(velocity.x()),
          .left = static_cast<float>(velocity.y()),
          .turn = static_cast<float>(TurnOf(context, requests, heading)),
          .crouch = Within(pose.crouch, {0.0, athlete::kDeepestCrouch}),
          .lean_forward = Within(pose.lean_forward, athlete::kLeansForward),
          .lean_left = Within(pose.lean_left, athlete::kLeansLeft),
          .twist = Within(pose.twist, athlete::kTwists),
          .spared = {spared(kLeft), spared(kRight)},
          .style = StyleOf(unfitted)};
}

}  // namespace thew::control
