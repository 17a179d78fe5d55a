// Darkfire on the ground: it adds to the muscles and holds the trunk, and the feet do the driving.
#include <algorithm>
#include <cmath>

#include "control/ability.h"
#include "control/flight/flight.h"

namespace thew::control {
namespace {

constexpr double kKindling = 0.3;  ///< s.
constexpr double kDyingDown = 1.5;
constexpr double kSpringing = 0.2;    ///< m/s upward, from which it adds to a jump.
constexpr double kBrakingRate = 2.5;  ///< 1/s.

// What darkfire has to have for the whole of `fire_speed`.
constexpr double kFullPower = 300.0;  ///< W/kg.
constexpr double kFullTorque = 3.0;   ///< Over a muscle's own.

struct BoostGains {
  static constexpr std::string_view kTopic = "Darkfire";

  // clang-format off
  double fire_speed = Gain("fire_speed", 12.0, "m/s", 1.0, 20.0, "The fastest run that is attempted with darkfire.");

  double steady_rate = PrivateGain("steady_rate", 3.0, "1/s", 0.0, 12.0, "Rate at which darkfire takes away the speed of a landing that the steps do not plan for.");

  double fire_push = PrivateGain("fire_push", 0.839, "s/m", 0.0, 1.0, "Friction that a foot adds for each m/s by which a darkfire sprint lags its pace.");
  double fire_push_weight = PrivateGain("fire_push_weight", 63700.0, "", 1.0, 1e5, "Weight of the direction of that foot's force.");
  double fire_side_rate = PrivateGain("fire_side_rate", 10.8, "1/s", 0.0, 30.0, "Rate at which darkfire takes away its drift to the side.");
  double fire_height_rate = PrivateGain("fire_height_rate", 0.0, "1/s", 0.0, 30.0, "Pull with which it keeps the hips at their height.");
  double fire_catch_rate = PrivateGain("fire_catch_rate", 12.0, "1/s", 0.0, 30.0, "That pull when a trip has let them sink.");
  double fire_height = PrivateGain("fire_height", 1.02, "", 0.7, 1.05, "The height for them, over the one at which they stand.");
  double fire_braking = PrivateGain("fire_braking", 1.5, "m/s²", 0.3, 8.0, "The braking that is counted on, to stop short of what is in the way.");
  // clang-format on
};

struct BoostAbility {
  using Gains = BoostGains;

  struct Memory {
    double boost = 0.0;  ///< From 0 to 1: how far darkfire drives a run.

    void Visit(Archive& archive) { archive.Field("share", boost); }
  };

  /// Follows whether more speed is asked for than legs have, and raises the top speed by as much.
  static void Request(const Context& context, const Plan& plan, const EarlierRequests& earlier,
                      const Gains& gains, Memory& memory, Requests& requests) {
    const body::Body& body = context.body;
    if (!body.darkfire.lit()) return;
    const Pace& pace = plan.pace;
    const sense::Balance& balance = context.balance;
    const double asked = earlier.Granted().travel().x();
    const double top = std::min(context.gains.top_speed, context.gains.planned_speed);
    const bool too_fast = pace.speed > top || (pace.speed > 0.5 * top && pace.speed > asked + 1.0);
    const bool grows = (asked > context.gains.top_speed || (memory.boost > 0.0 && too_fast)) &&
                       plan.requests.air().aloft == 0.0;
    const double spare = std::min(FireForce(body, context.percept) / body.weight(), 1.0);
    memory.boost = std::clamp(memory.boost + context.dt / (grows ? kKindling : -kDyingDown), 0.0,
                              spare > 0.0 ? 1.0 : 0.0);
    if (memory.boost == 0.0) return;

    // It slows down while it still has the reserve to do so.
    const double power = std::min(context.percept.darkfire / (kFullPower * body.mass), 1.0) *
                         std::min(body.darkfire.torque / kFullTorque, 1.0);
    requests.top_speed =
        std::lerp(top, std::max(gains.fire_speed, top), memory.boost * spare * std::sqrt(power));
    requests.vigour = requests.regimes[kBoost] = memory.boost;

    const double braking =
        std::min(gains.fire_braking, 0.3 * balance.friction.minCoeff() * balance.gravity());
    const double speed = std::max({pace.speed, pace.velocity.x(), 1.0});
    const Vec3 way = balance.ground.Along(Rotate(pace.heading, Vec2::UnitX())).normalized();
    const SpeedCap bearable{BearableSpeed(context, way, speed, braking), SpeedLimit::kBearing};
    const SpeedCap unhindered{UnhinderedSpeed(context, speed * way, braking),
                              SpeedLimit::kObstacle};
    requests.speed_cap = unhindered.speed < bearable.speed ? unhindered : bearable;
  }

  /// For such a run, a jump, and the first steps after a landing.
  static void AddTasks(const Context& context, const Plan& plan, const Gains& gains, Memory& memory,
                       TaskList& tasks) {
    const double fire = FireForce(context.body, context.percept);
    if (fire == 0.0) return;
    const body::Dynamics& model = context.percept.model;
    const sense::Balance& balance = context.balance;
    const Pace& pace = plan.pace;
    const Footsteps& steps = plan.footsteps;
    const Airborne air = plan.requests.air();
    const std::optional<double>& jump = plan.requests.jump;
    const bool springs = jump && plan.steering.jumps && balance.climb > kSpringing * context.time;
    tasks.AllowBoost(
        std::max(memory.boost * context.support(), springs ? SmoothStep(*jump, 0.7, 1.0) : 0.0));
    const double share = std::max(memory.boost, air.steadying) * context.support();
    if (share == 0.0) return;

    // It never drives a run forward: that is left to the feet, and to their grip.
    const Vec2 error = pace.velocity - Rotate(-pace.heading, balance.velocity);
    const double landed = air.steadying * (1.0 - air.carried);
    const bool must_slow =
        pace.limit == SpeedLimit::kObstacle || pace.limit == SpeedLimit::kBearing;
    const Vec2 checks(must_slow ? kBrakingRate * std::min(error.x(), 0.0) : 0.0,
                      gains.fire_side_rate * error.y());
    const Vec2 level =
        Rotate(pace.heading, landed * gains.steady_rate * error + memory.boost * checks);
    const double fast = memory.boost * (steps.running ? 1.0 : 0.0);
    const double sunk =
        gains.fire_height * context.body.hip_height - balance.ground.HeightOf(model.origin());
    const double climb = balance.climb - balance.ground.rise.dot(balance.velocity);
    const double tripped = SmoothStep(sunk / context.body.hip_height, 0.1, 0.18);
    const double rate = std::lerp(gains.fire_height_rate, gains.fire_catch_rate, tripped);
    const double lift = fast * std::max(Spring(rate, sunk, -climb), -0.5 * kEarthGravity);
    const Vec3 force = ClampLength(model.mass() * Vec3(level.x(), level.y(), lift), 0.5 * fire);
    tasks.Add(ThrustTask{context.support() * force, share * fire / body::Darkfire::kVents});

    const double grip = 0.4 * balance.friction.minCoeff();
    const double push =
        fast *
        std::clamp(gains.fire_push * (pace.aim().x() - pace.velocity.x() + error.x()), -grip, grip);
    tasks.AddShear(
        (balance.com - steps.pressure) / balance.height + Rotate(pace.heading, {push, 0.0}),
        share * gains.fire_push_weight);
  }
};

}  // namespace

Ability DescribeBoost() { return AbilityOf<BoostAbility>(); }

}  // namespace thew::control
