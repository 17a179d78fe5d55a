#include "planning/felt.h"

#include <algorithm>
#include <limits>

namespace thew::planning {
namespace {

Vec6 TwistOf(const body::Dynamics& model, int segment) {
  return Spatial(model.AngularVelocity(segment), model.Velocity(segment, model.Centre(segment)));
}

}  // namespace

double Felt::Closing(const sense::Percept& percept, int segment) const {
  const Vec6 twist = has_twists_ ? Vec6(twists_.col(segment)) : TwistOf(percept.model, segment);
  const Vec6 outline = percept.sensors.ground_outline.row(segment);
  const Vec3 point = 0.5 * (outline.head<3>() + outline.tail<3>());
  const Vec3 velocity = twist.tail<3>() +
                        twist.head<3>().cross(point - percept.model.Centre(segment)) -
                        percept.terrain.Floor(point).velocity;
  const Vec3 normal = Vec3(percept.sensors.ground_normal.row(segment)).normalized();
  // As in the planning model, it is that of the corner which closes fastest.
  return normal.cross(twist.head<3>()).cwiseAbs().dot(outline.tail<3>() - point) -
         velocity.dot(normal);
}

void Felt::Add(const body::Body& body, const Topology& topology, const sense::Percept& percept) {
  for (int segment = 0; segment < body.skeleton.link_count(); ++segment) {
    const int link = topology.link_of[segment];
    if (const double load = percept.sensors.ground_normal.row(segment).norm(); load > 0.0) {
      sums_.loads[link] += load;
      sums_.impacts[link] = std::max(sums_.impacts[link], Closing(percept, segment));
    }
    twists_.col(segment) = TwistOf(percept.model, segment);
  }
  has_twists_ = true;
  for (const int side : {kLeft, kRight}) sums_.grip_loads[side] += percept.held[side].strain;
  for (int axis = 0; axis < topology.axis_count; ++axis)
    sums_.torques[axis] += body::MuscleTorque(body, percept.muscles, axis);
  sums_.effort += percept.muscles.activation.squaredNorm() / body.muscle_count();
  ++sums_.count;
}

Readings<float>::Means Felt::Take() {
  const double share = 1.0 / sums_.count;
  Readings<float>::Means means{.effort = static_cast<float>(share * sums_.effort)};
  const auto put = [](const auto& numbers, auto& floats) {
    Eigen::VectorXf::Map(floats.data(), numbers.size()) = numbers.template cast<float>();
  };
  put(share * sums_.loads, means.loads);
  put(sums_.impacts, means.impacts);
  put(share * sums_.torques, means.torques);
  put(share * sums_.grip_loads, means.grip_loads);
  sums_ = {};
  return means;
}

void Felt::Visit(Archive& archive) {
  archive.Integer("count", sums_.count, 0, std::numeric_limits<int>::max() / 2);
  archive.Field("loads", sums_.loads);
  archive.Field("impacts", sums_.impacts);
  archive.Field("torques", sums_.torques);
  archive.Field("grip_loads", sums_.grip_loads);
  archive.Field("effort", sums_.effort);
  archive.Field("twists", twists_);
  archive.Field("has_twists", has_twists_);
}

Readings<float>::Means MeansOf(const body::Body& body, const Topology& topology,
                               const sense::Percept& percept) {
  Felt felt;
  felt.Add(body, topology, percept);
  return felt.Take();
}

}  // namespace thew::planning
