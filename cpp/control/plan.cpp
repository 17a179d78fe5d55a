#include "control/plan.h"

#include <algorithm>

namespace thew {
namespace {

constexpr double kLoadAtHandover = 1.5;  ///< Body weights.
constexpr double kLevel = 0.15;          ///< rad.

}  // namespace

Supports PlannedSupports(const Context& context, const Balance& balance, const Footsteps& plan) {
  Supports supports;
  if (plan.since_jump < kLeavingTime) return supports;
  for (const int side : {kLeft, kRight}) {
    const Foot& foot = balance.feet[side];
    if (balance.footing == 0.0 || !plan.Planted(side) || !Touches(context.body, foot)) continue;
    Patch patch = SolePatch(context.body, foot, side, plan.on_toe[side], context.gains.sole_margin);
    patch.friction = context.gains.friction_share * balance.friction[side];
    if (plan.step && plan.step->side == side) {
      patch.most_load = kLoadAtHandover * std::max(1.0 - plan.step->transfer, 0.02);
    }
    patch.most_load =
        std::min(patch.most_load, context.gains.bearing_share *
                                      context.percept.terrain.Bearing(foot.spot.surface) /
                                      context.body.weight());
    supports.Add(patch);
  }
  return supports;
}

Vec3 LowEnd(const Leg& leg, const Foot& foot) {
  return foot.Along(leg.half_sole.x() * std::tanh(foot.pitch / kLevel));
}

void Lift(const Context& context, const Balance& balance, double duration, Step& step) {
  const Foot& foot = balance.feet[step.side];
  step.transfer = 1.0;
  step.duration = duration;
  step.place = foot.place();
  step.yaw = foot.yaw;
  step.ground = foot.ground();
  step.x = {.value = foot.sole.x(), .rate = foot.sole_velocity.x()};
  step.y = {.value = foot.sole.y(), .rate = foot.sole_velocity.y()};
  const Vec3 low = LowEnd(context.body.legs[step.side], foot);
  const Vec3 velocity = foot.sole_velocity + foot.spin.cross(low - foot.sole);
  step.height = {.value = step.ground.HeightOf(low),
                 .rate = std::max(velocity.z() - step.ground.rise.dot(velocity.head<2>()), 0.0) +
                         context.gains.lift_speed};
  step.heading = {.value = foot.yaw};
  step.apex = std::max(context.gains.clearance, 0.7 * step.height.value);
}

}  // namespace thew
