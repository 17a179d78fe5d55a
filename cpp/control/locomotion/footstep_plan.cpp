#include "control/locomotion/footstep_plan.h"

#include <algorithm>

namespace thew::control {
namespace {

constexpr double kLoadAtHandover = 1.5;  ///< Body weights.
constexpr double kLevel = 0.15;          ///< rad.
constexpr double kEdgePitch = 0.06;      ///< rad of tilt that leaves only an edge on the ground.
constexpr double kEdgeRoll = 0.15;
constexpr double kEdgeHalfWidth = 0.003;
constexpr double kToeShare = 0.7;  ///< Of the toes, that is counted on once the heel is up.

}  // namespace

ContactPatch SolePatch(const body::Body& body, const sense::Foot& foot, int side, bool on_toe,
                       double margin) {
  const body::Leg& leg = body.legs[side];
  // The toes bear the body's weight only as far out as their muscle can hold them.
  const double held = body.muscles[body::LoweringMuscle(leg.toe)].max_torque / body.weight();
  const double front = std::min(leg.half_sole.x() - margin, leg.ball + held);
  Vec3 from = foot.Along(margin - leg.half_sole.x());
  double length = front - margin + leg.half_sole.x();
  if (on_toe || foot.pitch > kEdgePitch) {
    from = foot.Along(leg.ball);
    length = kToeShare * (front - leg.ball);
  } else if (foot.pitch < -kEdgePitch) {
    from = foot.Along(-leg.half_sole.x());
    length = 0.0;
  }
  Vec3 centre = from + 0.5 * length * foot.flat.col(0);
  Vec2 half_size = Vec2(0.5 * length, leg.half_sole.y() - margin).cwiseMax(kEdgeHalfWidth);
  if (const double roll = foot.rotation.col(1).dot(foot.normal); std::abs(roll) > kEdgeRoll) {
    centre -= std::copysign(leg.half_sole.y(), roll) * foot.rotation.col(1);
    half_size.y() = kEdgeHalfWidth;
  }
  return {.link = leg.foot,
          .centre = foot.ground().PointAt(centre.head<2>()),
          .frame = foot.flat,
          .half_size = half_size};
}

Supports PlannedSupports(const Context& context, const sense::Balance& balance,
                         const Footsteps& plan) {
  Supports supports;
  for (const int side : {kLeft, kRight}) {
    const sense::Foot& foot = balance.feet[side];
    if (context.support() == 0.0 || !plan.Planted(side) || !sense::Touches(context.body, foot))
      continue;
    ContactPatch patch =
        SolePatch(context.body, foot, side, plan.on_toe[side], context.gains.sole_margin);
    patch.friction = context.gains.friction_share * balance.friction[side];
    if (plan.step && plan.step->side == side) {
      patch.most_load = kLoadAtHandover * std::max(1.0 - plan.step->transfer, 0.02);
    }
    patch.most_load =
        std::min(patch.most_load, context.gains.bearing_share *
                                      context.percept.terrain.ApparentBearing(foot.spot.surface) /
                                      context.body.weight());
    supports.Add(patch);
  }
  return supports;
}

Vec3 LowEnd(const body::Leg& leg, const sense::Foot& foot) {
  return foot.Along(leg.half_sole.x() * std::tanh(foot.pitch / kLevel));
}

void Lift(const Context& context, const sense::Balance& balance, double duration, Footstep& step) {
  const sense::Foot& foot = balance.feet[step.side];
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

}  // namespace thew::control
