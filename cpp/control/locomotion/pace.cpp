#include "control/locomotion/pace.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kFastestCrouch = 0.55;  ///< m/s in a full crouch.
constexpr double kFreeCrouch = 0.15;     ///< A crouch that takes no speed away.
constexpr double kWalkableGrade = 0.06;  ///< Beyond this a slope takes speed away.
constexpr double kNearlyFresh = 0.85;    ///< Of the top speed. Above it, weakness is not to blame.
constexpr double kStandOff = 0.45;       ///< m from the hips to a wall at which the body stops.

constexpr double kHeadingLead = 0.85;  ///< rad by which the heading may run ahead of the feet.
constexpr double kFaceRate = 5.0;      ///< 1/s at which it closes on the target of `Face`.
constexpr double kMostTrim = 0.25;     ///< m/s, and as much again for each 2 m/s of the pace.
constexpr double kFollowingLag = 0.8;  ///< s that the body takes to follow a change of pace.
constexpr double kCreep = 0.05;        ///< m/s below which a stop is over.

/// The top speed falls from that of a brisk walk as a crouch deepens, because its steps are short.
double CrouchedSpeed(const Context& context, double crouch) {
  const double share = (crouch - kFreeCrouch) / (1.0 - kFreeCrouch);
  return std::lerp(0.7 * context.gains.run_speed, kFastestCrouch * context.time, share);
}

/// The nearest velocity to `asked`, in the same direction, that can be kept up.
Vec2 Reachable(const Context& context, const sense::Balance& balance, const TerrainPreview& preview,
               double crouch, const Vec2& asked, Pace& pace) {
  const Gains& gains = context.gains;
  pace.limit = SpeedLimit::kNone;
  double speed = asked.norm();
  if (speed == 0.0) return asked;
  const Vec2 along = asked / speed;
  const auto limit = [&](SpeedLimit cause, double top) {
    if (top >= speed) return;
    speed = std::max(top, 0.0);
    pace.limit = cause;
  };
  // In any direction but forward, the legs allow an ellipse of speeds.
  const double ahead =
      std::max(std::min(gains.top_speed, gains.planned_speed), context.requests.top_speed);
  const Vec2 tops(along.x() < 0.0 ? gains.top_backward : ahead, gains.top_sideways);
  const double weight = balance.gravity() / kEarthGravity;
  const double legs = std::min(std::sqrt(weight), 1.0) / along.cwiseQuotient(tops).norm();
  limit(SpeedLimit::kLegs, legs);

  const double vigour =
      std::min(context.condition().Trust(kLeft), context.condition().Trust(kRight)) /
      std::max(weight, 1.0);
  // A run needs a certain strength, and a walk far less.
  const double walk =
      std::min(legs, 0.85 * gains.run_speed) * std::min(Square(vigour / gains.running_vigour), 1.0);
  const double spare = (vigour - gains.running_vigour) / (1.0 - gains.running_vigour);
  limit(SpeedLimit::kVigour,
        spare > 0.0 ? std::lerp(std::min(legs, 1.2 * gains.run_speed), legs, spare) : walk);
  if (pace.limit == SpeedLimit::kVigour && speed > kNearlyFresh * legs)
    pace.limit = SpeedLimit::kLegs;
  if (crouch > kFreeCrouch)
    limit(SpeedLimit::kCrouch,
          CrouchedSpeed(context, crouch) * std::min(legs / gains.run_speed, 1.0));

  // A longer step would lean the leg out of the friction cone.
  const double friction = balance.friction.minCoeff();
  const double traction =
      1.3 * friction * balance.height / (gains.swing_time * Haste(balance) + gains.transfer_time);
  limit(SpeedLimit::kTraction, traction * (1.0 + 3.0 * SmoothStep(friction, 0.4, 0.8) +
                                           2.0 * SmoothStep(friction, 0.6, 0.9)));
  const double sway = std::min(gains.turn_acceleration, 0.35 * friction * balance.gravity());
  if (pace.turn != 0.0) limit(SpeedLimit::kTurn, sway / std::abs(pace.turn));

  if (preview.grade > kWalkableGrade) {
    limit(SpeedLimit::kTerrain, gains.slope_speed * kWalkableGrade / preview.grade);
  }
  if (preview.ledge > 0.0) {
    limit(SpeedLimit::kTerrain,
          std::clamp(preview.tread, 0.25 * context.length, 0.45 * context.length) /
              gains.ledge_period);
  }
  limit(SpeedLimit::kTerrain, (preview.wall - kStandOff * context.length) / context.time);
  limit(context.requests.speed_cap.cause, context.requests.speed_cap.speed);
  const bool barred = pace.limit == SpeedLimit::kTerrain || pace.limit == SpeedLimit::kObstacle;
  return speed < kCreep && barred ? Vec2::Zero() : Vec2(speed * along);
}

}  // namespace

Vec2 Travel(const Context& context) {
  const Requests& requests = context.requests;
  const bool in_air = requests.air().carried == 1.0;
  return in_air && requests.velocity_priority != Priority::kImplied ? Vec2::Zero()
                                                                    : requests.travel();
}

std::optional<double> Bearing(const Context& context, const Vec3& target) {
  const Vec2 to = (target - context.percept.model.origin()).head<2>();
  if (to.norm() < 0.1 * context.length) return std::nullopt;
  return std::atan2(to.y(), to.x());
}

double StanceFor(const equipment::Holdings& held) {
  if (held[kRight].wields()) return 1.0;
  return held[kLeft].wields() ? -1.0 : 0.0;
}

double Haste(const sense::Balance& balance) {
  return std::lerp(0.65, 1.0, SmoothStep(balance.friction.minCoeff(), 0.1, 0.5));
}

double RunningThreshold(const Context& context, const sense::Balance& balance) {
  return context.gains.run_speed * std::sqrt(balance.gravity() / kEarthGravity);
}

double DeepestCrouch(const Context& context, const Pace& pace) {
  const double speed = std::max(pace.velocity.norm(), pace.expected.norm());
  const double fastest = CrouchedSpeed(context, kFreeCrouch);
  const double share = (1.05 * fastest - speed) / (fastest - CrouchedSpeed(context, 1.0));
  return std::lerp(kFreeCrouch, 1.0, std::clamp(share, 0.0, 1.0));
}

void PlanPace(const Context& context, const sense::Balance& balance, const TerrainPreview& preview,
              double crouch, Pace& pace) {
  const Gains& gains = context.gains;
  const Requests& requests = context.requests;
  const double friction = balance.friction.minCoeff();

  double turn = requests.turn.value_or(0.0);
  if (const auto& target = requests.face) {
    const double bearing = Bearing(context, *target).value_or(pace.heading);
    turn = kFaceRate / context.time * WrapAngle(bearing - pace.heading);
  }
  const double most_turn = std::min(gains.top_turn, gains.planned_turn);
  // A fast body has to slow down before it can turn sharply.
  const double top_turn =
      std::min(most_turn * std::min(4.0 * friction, 1.0),
               1.1 * gains.turn_acceleration / std::max(pace.velocity.norm(), kCreep));
  pace.turn = std::clamp(turn, -most_turn, most_turn);
  const Vec2 goal = Reachable(context, balance, preview, crouch, Travel(context), pace);
  pace.turn = std::clamp(turn, -top_turn, top_turn);
  const double lead = WrapAngle(pace.heading + pace.turn * context.dt - balance.yaw());
  pace.heading = WrapAngle(balance.yaw() + std::clamp(lead, -kHeadingLead, kHeadingLead));

  // The pace waits for a body that has fallen behind it, in gaining speed or in losing it.
  const Vec2 actual = Rotate(-pace.heading, balance.velocity);
  pace.speed += LagShare(context.dt, 0.15 * context.time) * (actual.x() - pace.speed);
  const Vec2 change = goal - pace.velocity;
  const bool ahead =
      (pace.velocity - actual).dot(change.normalized()) > gains.pace_lead * (pace.runs ? 2.0 : 1.0);
  const bool brakes = change.x() < 0.0 && pace.velocity.x() > gains.run_speed;
  const double most_acceleration =
      brakes ? std::min(gains.run_braking, 0.4 * friction * balance.gravity())
             : std::min({gains.pace_acceleration, gains.planned_acceleration,
                         gains.pace_grip * friction * balance.gravity()});
  if (!ahead) pace.velocity += ClampLength(change, most_acceleration * context.dt);
  pace.velocity *= context.support() > 0.0 ? 1.0 : 0.0;

  pace.expected +=
      LagShare(context.dt, kFollowingLag * context.time) * (pace.velocity - pace.expected);

  pace.stance = StanceFor(context.percept.held) * SmoothStep(friction, 0.15, 0.45) *
                (1.0 - SmoothStep(pace.velocity.norm() / context.time, 0.1, 0.7));
  pace.runs = std::max(goal.x(), pace.velocity.x()) > RunningThreshold(context, balance);
  const bool travels = !goal.isZero(0.0);
  if (!travels) {
    pace.trim *= 1.0 - LagShare(context.dt, 0.3 * context.time);
  } else if (change.norm() < kCreep) {
    const Vec2 error = pace.expected - actual;
    pace.trim = ClampLength(pace.trim + gains.pace_trim * context.dt * error,
                            kMostTrim * (1.0 + 0.5 * pace.velocity.norm()));
  }
  const bool turns = turn != 0.0 && !requests.face;
  pace.wanted = travels || turns || pace.velocity.norm() > kCreep;
}

}  // namespace thew::control
