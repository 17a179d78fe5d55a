#include "control/locomotion/launch.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kLongestSink = 0.6;   ///< s.
constexpr double kLongestDrive = 1.0;  ///< s after which a body that cannot rise gives up.
constexpr double kMostThrust = 4.0;    ///< Body weights. More than the legs can give.
constexpr double kStraight = 0.3;      ///< rad of the knees at which the drive is over.
constexpr double kLaunchSlack = 0.1;   ///< m that the capture point may be outside the support.

}  // namespace

void PlanLaunch(const Context& context, const sense::Balance& balance, const Pace& pace,
                const Polygon& support, Footsteps& plan) {
  const Gains& gains = context.gains;
  const body::Body& body = context.body;
  const std::optional<double>& effort = context.requests.jump;
  const bool both_down = plan.Planted(kLeft) && plan.Planted(kRight) && !support.empty();
  const bool over_feet = support.SignedDistance(context.capture()) < kLaunchSlack * context.length;
  if (!effort || context.support() < 0.5 || (!plan.launch && !(both_down && over_feet))) {
    plan.launch.reset();
    return;
  }
  if (!plan.launch) plan.launch.emplace();
  plan.step.reset();
  Launch& launch = *plan.launch;

  const double gravity = balance.gravity();
  const double hips = balance.ground.HeightOf(context.percept.model.origin());
  const double vigour = std::min(context.condition().vigour.mean(), 1.0);
  const double lowest = body.hip_height - gains.jump_depth * (0.35 + 0.65 * *effort * vigour);
  // It drives as soon as that would only just stop it at the lowest point.
  const double sink = std::min(balance.climb, 0.0);
  launch.elapsed += context.dt;
  const bool drives =
      launch.driven > 0.0 ||
      launch.elapsed > kLongestSink * std::sqrt(kEarthGravity / gravity) * context.time ||
      hips - Square(sink) / (2.0 * gains.jump_braking) < lowest;
  double thrust = 1.0 - gains.jump_unloading;
  if (drives) {
    launch.driven += context.dt;
    const double speed_squared = 2.0 * kEarthGravity * gains.jump_height * *effort;
    const double room = std::max(1.05 * body.hip_height - hips, 0.02 * context.length);
    const double needed = (speed_squared - balance.climb * std::abs(balance.climb)) / (2.0 * room);
    thrust = *effort < 1.0 ? std::clamp(1.0 + needed / gravity, 0.0, kMostThrust) : kMostThrust;
  }
  plan.thrust = thrust * gravity / kEarthGravity;

  const double knees =
      0.5 * (context.Angle(body.legs[kLeft].knee) + context.Angle(body.legs[kRight].knee));
  const bool rises = drives && balance.climb > 0.0;
  for (const int side : {kLeft, kRight}) {
    plan.on_toe[side] = rises && (plan.on_toe[side] || knees < gains.jump_heel_knee);
  }

  // The body goes over the balls of its feet, or beyond them by as much as it means to travel.
  const Vec2 home = balance.middle() + Rotate(balance.yaw(), {gains.jump_ahead, 0.0});
  const Vec2 travel = ClampLength(Travel(context), gains.jump_travel);
  const Vec2 capture =
      context.capture() - Rotate(pace.heading, travel) / balance.omega * (drives ? 1.0 : 0.3);
  plan.pressure = PlannedSupports(context, balance, plan)
                      .Hull()
                      .Nearest(capture + gains.jump_response * (capture - home));

  const bool off = support.empty() || (rises && knees < kStraight);
  if (off || launch.driven > kLongestDrive * context.time) {
    plan.launch.reset();
    plan.since_jump = 0.0;
  }
}

}  // namespace thew::control
