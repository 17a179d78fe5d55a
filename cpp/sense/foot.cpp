#include "sense/foot.h"

#include <algorithm>

namespace thew::sense {
namespace {

constexpr double kFeltLoad = 0.01;        ///< Body weights.
constexpr double kFeltFor = 0.08;         ///< s that a touch is remembered.
constexpr double kSteepestFooting = 0.7;  ///< Least vertical part of a normal that can be stood on.
constexpr double kSameTilt = 0.05;        ///< rad within which the eye is taken to be right.
constexpr double kBroadContact = 1.4;     ///< Widths of the sole that more than one edge spans.

/// The lowest point of the sole or the toes, along a normal.
Vec3 LowestCorner(const body::Leg& leg, const body::Dynamics& model, const Foot& foot,
                  const Vec3& normal) {
  const Vec3 ball = foot.Along(leg.ball);
  const Vec3 tip = ball + (leg.half_sole.x() - leg.ball) * model.Rotation(leg.toes).col(0);
  const Vec3 lowest = std::ranges::min({foot.Along(-leg.half_sole.x()), ball, tip}, {},
                                       [&](const Vec3& point) { return point.dot(normal); });
  const Vec3 across = foot.rotation.col(1);
  return lowest - std::copysign(leg.half_sole.y(), across.dot(normal)) * across;
}

/// A sole that touches along its length lies on the ground, however that is tilted.
Vec3 FeltNormal(const body::Leg& leg, const ContactSensors& sensors, const Foot& foot) {
  const auto outline = sensors.ground_outline.row(leg.foot);
  const double span = (outline.tail<3>() - outline.head<3>()).norm();
  if (span > kBroadContact * 2.0 * leg.half_sole.y()) return foot.rotation.col(2);
  const Vec3 sum = sensors.ground_normal.row(leg.foot) + sensors.ground_normal.row(leg.toes);
  return sum.normalized();
}

double Slip(const body::Leg& leg, const Percept& percept, const Foot& foot) {
  Vec3 sum = Vec3::Zero();
  double force = 0.0;
  for (const int link : {leg.foot, leg.toes}) {
    const auto sums = percept.sensors.places.row(link);
    if (sums[3] == 0.0) continue;
    sum += sums[3] * percept.model.Velocity(link, sums.head<3>() / sums[3]);
    force += sums[3];
  }
  if (force == 0.0) return 0.0;
  return (sum / force - foot.spot.velocity).cross(foot.normal).norm();
}

}  // namespace

Foot FeelFoot(const body::Body& body, const Percept& percept, int side, double dt, Tread& tread) {
  const body::Leg& leg = body.legs[side];
  const body::Dynamics& model = percept.model;
  const ContactSensors& sensors = percept.sensors;
  Foot foot;
  foot.hip = model.Pivot(leg.thigh);
  foot.ankle = model.Pivot(leg.foot);
  foot.sole = model.PointOn(leg.foot, leg.sole);
  foot.sole_velocity = model.Velocity(leg.foot, foot.sole);
  foot.spin = model.AngularVelocity(leg.foot);
  foot.rotation = model.Rotation(leg.foot);
  foot.force = (sensors.ground_force.row(leg.foot) + sensors.ground_force.row(leg.toes)) /
               (body.mass * percept.SomeGravity());
  foot.spot = percept.terrain.Floor(foot.sole + Vec3(0.0, 0.0, 0.1 * body.hip_height));

  tread.plane.point += dt * foot.spot.velocity;
  tread.fresh_for = std::max(tread.fresh_for - dt, 0.0);
  if (foot.force.z() > kFeltLoad) {
    const Vec3 seen = foot.ground().normal();
    const Vec3 felt = FeltNormal(leg, sensors, foot);
    const double same =
        kSameTilt + 2.0 * percept.terrain.Sink(foot.spot.surface) / leg.half_sole.x();
    const Vec3 normal = (felt - seen).norm() < same ? seen : felt;
    if (normal.z() > kSteepestFooting) {
      tread.plane = Plane::Through(LowestCorner(leg, model, foot, normal), normal);
      tread.fresh_for = kFeltFor;
    }
  }
  if (tread.fresh_for > 0.0) foot.spot.plane = tread.plane;
  if (foot.ground().normal().z() < kSteepestFooting) foot.spot.plane.rise.setZero();

  foot.normal = foot.ground().normal();
  const Vec3 ahead = foot.rotation.col(1).cross(foot.normal);
  foot.yaw = std::atan2(ahead.y(), ahead.x());
  foot.flat = foot.ground().Frame(foot.yaw);
  const Vec3 up = foot.rotation.transpose() * foot.normal;
  foot.pitch = std::atan2(-up.x(), up.z());
  foot.clearance =
      foot.ground().HeightOf(LowestCorner(leg, model, foot, foot.normal)) * foot.normal.z();
  foot.load = foot.force.dot(foot.normal);
  foot.shear = foot.force.cross(foot.normal).norm();
  foot.slip = Slip(leg, percept, foot);
  return foot;
}

}  // namespace thew::sense
