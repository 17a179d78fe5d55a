#include "control/pace.h"

#include <algorithm>
#include <cmath>

namespace thew {
namespace {

// Top speeds as shares of the forward one.
constexpr double kBackwardShare = 0.55;
constexpr double kSidewaysShare = 0.35;
constexpr double kCrouchSlowing = 0.7;  ///< The share that a full crouch takes away.

constexpr double kHeadingLead = 0.6;   ///< rad by which the heading may run ahead of the feet.
constexpr double kFaceRate = 5.0;      ///< 1/s at which it closes on the target of `Face`.
constexpr double kMostTrim = 0.25;     ///< m/s.
constexpr double kFollowingLag = 0.8;  ///< s that the body takes to follow a change of pace.
constexpr double kCreep = 0.05;        ///< m/s below which a stop is over.

/// The nearest velocity, in the same direction, that the legs and the ground allow.
Vec2 Reachable(const Context& context, const Balance& balance, double crouch, const Vec2& asked) {
  const Gains& gains = context.gains;
  // Slower under low gravity, and in a crouch, whose steps are short.
  const double top = gains.top_speed *
                     std::min(balance.omega * std::sqrt(balance.height / kEarthGravity), 1.0) *
                     (1.0 - kCrouchSlowing * crouch);
  const Vec2 limits = top * Vec2(asked.x() < 0.0 ? kBackwardShare : 1.0, kSidewaysShare);
  // A longer step would lean the leg out of the friction cone.
  const double traction = 1.3 * context.percept.ground.surface().friction * balance.height /
                          (gains.swing_time + gains.transfer_time);
  return ClampLength(asked / std::max(asked.cwiseQuotient(limits).norm(), 1.0), traction);
}

}  // namespace

std::optional<double> Bearing(const Context& context, const Vec3& target) {
  const Vec2 to = (target - context.percept.model.origin()).head<2>();
  if (to.norm() < 0.1 * context.length) return std::nullopt;
  return std::atan2(to.y(), to.x());
}

double DeepestCrouch(const Context& context, const Pace& pace) {
  const double speed = std::max(pace.velocity.norm(), pace.expected.norm());
  return std::clamp((1.05 - speed / context.gains.top_speed) / kCrouchSlowing, 0.0, 1.0);
}

void PlanPace(const Context& context, const Balance& balance, double crouch, Pace& pace) {
  const Gains& gains = context.gains;
  const Move& move = context.intents.move;
  const double friction = context.percept.ground.surface().friction;

  double turn = move.turn;
  if (const auto& target = context.percept.sightings.face) {
    const double bearing = Bearing(context, *target).value_or(pace.heading);
    turn = kFaceRate / context.time * WrapAngle(bearing - pace.heading);
  }
  const double top_turn = gains.top_turn * std::min(4.0 * friction, 1.0);
  pace.turn = std::clamp(turn, -top_turn, top_turn);
  const double lead = WrapAngle(pace.heading + pace.turn * context.dt - balance.yaw());
  pace.heading = WrapAngle(balance.yaw() + std::clamp(lead, -kHeadingLead, kHeadingLead));

  // A sharp turn leaves less for travel.
  const Vec2 goal = Reachable(context, balance, crouch, {move.forward, move.left}) *
                    (1.0 - 0.5 * SmoothStep(std::abs(pace.turn) / gains.top_turn, 0.5, 1.0));
  const Vec2 change = goal - pace.velocity;
  const double most_acceleration =
      std::min(gains.pace_acceleration, 0.2 * friction * Square(balance.omega) * balance.height);
  pace.velocity += ClampLength(change, most_acceleration * context.dt);
  pace.velocity *= balance.footing > 0.0 ? 1.0 : 0.0;

  pace.expected +=
      LagShare(context.dt, kFollowingLag * context.time) * (pace.velocity - pace.expected);

  const bool travels = !goal.isZero(0.0);
  if (!travels) {
    pace.trim *= 1.0 - LagShare(context.dt, 0.3 * context.time);
  } else {
    const Vec2 error = pace.expected - Rotate(-pace.heading, balance.velocity);
    pace.trim = ClampLength(pace.trim + gains.pace_trim * context.dt * error, kMostTrim);
  }
  const bool turns = move.turn != 0.0 && !context.percept.sightings.face;
  pace.wanted = travels || turns || pace.velocity.norm() > kCreep;
}

}  // namespace thew
