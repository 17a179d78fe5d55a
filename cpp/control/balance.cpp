#include "control/balance.h"

#include <algorithm>
#include <cmath>

namespace thew {
namespace {

constexpr double kLeastGravity = 0.5;  ///< m/s². Keeps the pendulum's frequency above zero.

constexpr double kRegainTime = 1.0;  ///< s from no footing to full.

constexpr double kTouchingShare = 0.02;  ///< Of the hip height: the gap that counts as contact.
constexpr double kEdgePitch = 0.06;      ///< rad of tilt that leaves only an edge on the ground.
constexpr double kEdgeRoll = 0.15;
constexpr double kEdgeHalfWidth = 0.003;

/// The lean, as a share of the height of the centre of mass, that the feet can hold by themselves.
/// Only a push harder than that is expected to go on.
constexpr double kHeldLean = 0.17;

/// It fades as the hips sink, as the pelvis nears the horizontal, and as the capture point runs
/// beyond any step.
double Footing(const Context& context, const Balance& balance) {
  const Dynamics& model = context.percept.model;
  const double leg = context.body.hip_height;
  const double runaway = (balance.capture_point - balance.middle()).norm() / leg;
  return SmoothStep(context.percept.ground.HeightOf(model.origin()) / leg, 0.3, 0.48) *
         SmoothStep(model.Rotation(Body::kPelvis)(2, 2), 0.1, 0.45) *
         (1.0 - SmoothStep(runaway, 1.5, 2.0));
}

}  // namespace

Foot MeasureFoot(const Body& body, const Percept& percept, int side) {
  const Leg& leg = body.legs[side];
  const Dynamics& model = percept.model;
  const Vec3& normal = percept.ground.normal();
  Foot foot;
  foot.hip = model.Pivot(leg.thigh);
  foot.ankle = model.Pivot(leg.foot);
  foot.sole = model.PointOn(leg.foot, leg.sole);
  foot.sole_velocity = model.Velocity(leg.foot, foot.sole);
  foot.spin = model.AngularVelocity(leg.foot);
  foot.rotation = model.Rotation(leg.foot);
  const Vec3 ahead = foot.rotation.col(1).cross(normal);
  foot.yaw = std::atan2(ahead.y(), ahead.x());
  foot.flat = percept.ground.Frame(foot.yaw);
  const Vec3 up = foot.rotation.transpose() * normal;
  foot.pitch = std::atan2(-up.x(), up.z());
  foot.clearance =
      percept.ground.HeightOf(foot.sole) * normal.z() - up.head<2>().cwiseAbs().dot(leg.half_sole);
  foot.load = percept.feeling.ground_force.row(leg.foot).dot(normal) /
              (body.mass * std::max(percept.gravity, kLeastGravity));
  return foot;
}

Balance MeasureBalance(const Context& context, const Vector& outside, BalanceMemory& memory) {
  const Body& body = context.body;
  const Gains& gains = context.gains;
  const Dynamics& model = context.percept.model;
  const Ground& ground = context.percept.ground;
  const double gravity = std::max(context.percept.gravity, kLeastGravity);

  Balance balance;
  for (const int side : {kLeft, kRight}) {
    balance.feet[side] = MeasureFoot(body, context.percept, side);
  }
  balance.height = std::max(ground.HeightOf(model.com()), 0.5 * body.hip_height);
  balance.omega = std::sqrt(gravity / balance.height);
  balance.velocity = model.com_velocity().head<2>();

  // An outside force tips the body as if its centre of mass were somewhere else.
  const Vec3 below = ground.PointAt(model.com().head<2>());
  const Vec6 wrench = Shifted(model.NetWrench(outside), below - model.origin());
  const Vec2 shift = Vec2(wrench[1], -wrench[0]) / (model.mass() * gravity);
  const double share = LagShare(context.dt, gains.lean_lag);
  const double most_lean = ground.surface().friction * 0.5 * balance.height;
  // The lean builds up slowly, but goes as soon as its cause does.
  const Vec2 steady = ClampLength(shift, most_lean);
  Vec2& early = memory.early_lean;
  early = ClampLength(early + share * (steady - early), steady.norm());
  memory.lean = ClampLength(memory.lean + share * (early - memory.lean), steady.norm());
  balance.com = model.com().head<2>() + memory.lean;

  const Vec2 sudden = shift - memory.lean;
  balance.capture_drift =
      balance.omega * (sudden - ClampLength(sudden, kHeldLean * balance.height));
  const Vec2 spin =
      Vec2(model.momentum()[1], -model.momentum()[0]) / (model.mass() * balance.height);
  balance.capture_point = balance.com +
                          (balance.velocity + gains.spin_share * spin) / balance.omega +
                          gains.anticipation * balance.capture_drift;

  // Footing is lost at once and regained slowly, so a tumbling body does not kick at every bounce.
  memory.footing = std::min(Footing(context, balance),
                            memory.footing + context.dt / (kRegainTime * context.time));
  balance.footing = memory.footing;
  return balance;
}

bool Touches(const Body& body, const Foot& foot) {
  return foot.clearance < kTouchingShare * body.hip_height && std::abs(foot.pitch) < 0.5 * kPi;
}

Patch SolePatch(const Body& body, const Ground& ground, const Foot& foot, int side, bool on_toe,
                double margin) {
  const Leg& leg = body.legs[side];
  Vec3 centre = foot.sole;
  Vec2 half_size = (leg.half_sole - Vec2::Constant(margin)).cwiseMax(kEdgeHalfWidth);
  if (on_toe || std::abs(foot.pitch) > kEdgePitch) {
    centre += (on_toe || foot.pitch > 0.0 ? 1.0 : -1.0) * leg.half_sole.x() * foot.rotation.col(0);
    half_size.x() = kEdgeHalfWidth;
  }
  if (const double roll = foot.rotation.col(1).dot(ground.normal()); std::abs(roll) > kEdgeRoll) {
    centre -= std::copysign(leg.half_sole.y(), roll) * foot.rotation.col(1);
    half_size.y() = kEdgeHalfWidth;
  }
  return {.link = leg.foot,
          .centre = ground.PointAt(centre.head<2>()),
          .frame = foot.flat,
          .half_size = half_size,
          .friction = ground.surface().friction};
}

}  // namespace thew
