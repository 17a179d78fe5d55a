#include "physics/sweep.h"

#include <algorithm>

#include "physics/mjcf/compiler.h"

namespace thew::physics {
namespace {

// How far a pair may close beyond touching in one step: a share of its thickness, within bounds.
constexpr double kDepthShare = 0.05;
constexpr double kLeastDepth = 1e-4;
constexpr double kMostDepth = 1e-3;
constexpr double kFieldDepth = 0.01;  ///< Into a height field, whose distance is not known.

// Travel in a step, m, below which a body is slow.
constexpr double kSlowProp = 1.5e-4;
constexpr double kSlowFlesh = 5e-3;

constexpr double kShortestStep = 2e-6;
// The bound on any point's speed takes hundreds of steps for two blades that spin in contact. So
// only the nearest points are kept to a hair. Others may sink this share of the way from the two
// surfaces to the two middles, in a step of at most this long.
constexpr double kSinkingShare = 0.5;
constexpr double kCoastingStep = 5e-4;

Capsule CapsuleRound(const Vec3& centre, const Vec3& half) {
  int longest = 0;
  const double length = half.maxCoeff(&longest);
  const Vec3 along = length * Vec3::Unit(longest);
  return {centre - along, centre + along, (half - along).norm()};
}

Frame GeomFrame(const mjData& data, int geom) {
  return {Vec3At(data.geom_xpos, geom), Mat3At(data.geom_xmat, geom)};
}

Frame BodyFrame(const mjData& data, int body) {
  return {Vec3At(data.xpos, body), Mat3At(data.xmat, body)};
}

/// As MuJoCo's own filter has it.
bool MayCollide(const mjModel& model, int first, int second) {
  const int a = model.body_weldid[first];
  const int b = model.body_weldid[second];
  const auto above = [&](int weld) { return model.body_weldid[model.body_parentid[weld]]; };
  const bool filters = (model.opt.disableflags & mjDSBL_FILTERPARENT) == 0;
  if (a == b || (filters && a != 0 && b != 0 && (above(a) == b || above(b) == a))) return false;
  return !std::binary_search(model.exclude_signature, model.exclude_signature + model.nexclude,
                             SignatureOf(first, second));
}

}  // namespace

Sweep::Sweep(const mjModel& model, std::span<const Role> roles)
    : geoms_(model.ngeom), bodies_(model.nbody) {
  std::vector<Eigen::AlignedBox3d> boxes(model.nbody);
  for (std::ptrdiff_t i = 0; i < model.ngeom; ++i) {
    const Vec3 centre = Vec3At(model.geom_aabb, 2 * i);
    const Vec3 half = Vec3At(model.geom_aabb, 2 * i + 1);
    geoms_[i] = {CapsuleRound(centre, half), model.geom_rbound[i], half.minCoeff()};
    if (model.geom_type[i] == mjGEOM_SPHERE || model.geom_type[i] == mjGEOM_CAPSULE) {
      const Vec3 core(0.0, 0.0, half.z() - half.x());
      geoms_[i].capsule = {-core, core, half.x()};
      geoms_[i].lever = core.z();
    }
    const Mat3 turn = RotationAt(model.geom_quat, i);
    const Vec3 middle = Vec3At(model.geom_pos, i) + turn * centre;
    const Vec3 reach = turn.cwiseAbs() * half;
    boxes[model.geom_bodyid[i]].extend(middle - reach).extend(middle + reach);
  }
  for (int i = 1; i < model.nbody; ++i) {
    if (boxes[i].isEmpty()) continue;
    bodies_[i] = {.role = roles[i],
                  .capsule = CapsuleRound(boxes[i].center(), 0.5 * boxes[i].sizes()),
                  .radius = boxes[i].min().cwiseAbs().cwiseMax(boxes[i].max().cwiseAbs()).norm()};
    if (roles[i] != Role::kOther) props_.push_back(i);
  }
  fast_.reserve(model.nbody);
}

double Sweep::SafeStep(const mjModel& model, mjData& data, double limit) {
  if (props_.empty()) return limit;
  const auto is_fast = [&, step = limit](const Body& body) {
    return body.speed * step > (body.role == Role::kOther ? kSlowFlesh : kSlowProp);
  };
  fast_.clear();
  for (int i = 1; i < model.nbody; ++i) {
    Body& body = bodies_[i];
    body.speed = VelocityOf(model, data, i, Vec3At(data.xpos, i)).norm() +
                 SpinOf(data, i).norm() * body.radius;
    if (is_fast(body)) fast_.push_back(i);
  }
  for (const int prop : props_) {
    if (!is_fast(bodies_[prop])) {
      // A fast prop will find this one in its own turn.
      for (const int other : fast_) {
        if (bodies_[other].role == Role::kOther) limit = BodyStep(model, data, prop, other, limit);
      }
      continue;
    }
    for (int other = 0; other < model.nbody; ++other) {
      const bool done =
          other <= prop && bodies_[other].role != Role::kOther && is_fast(bodies_[other]);
      if (!done) limit = BodyStep(model, data, prop, other, limit);
    }
  }
  return limit;
}

double Sweep::BodyStep(const mjModel& model, mjData& data, int first, int second,
                       double limit) const {
  const Body& a = bodies_[first];
  const Body& b = bodies_[second];
  const double travel = (a.speed + b.speed) * limit;
  if (second != 0) {
    const Vec3 apart = Vec3At(data.xpos, first) - Vec3At(data.xpos, second);
    if (apart.squaredNorm() > Square(a.radius + b.radius + travel) ||
        GapBetween(BodyFrame(data, first) * a.capsule, BodyFrame(data, second) * b.capsule) >
            travel) {
      return limit;
    }
  }
  if (!MayCollide(model, first, second)) return limit;
  const bool watched = second != 0 && (a.role == Role::kTrigger) != (b.role == Role::kTrigger);
  for (int k = 0; k < model.body_geomnum[second]; ++k) {
    const int other = model.body_geomadr[second] + k;
    if (DistanceToBounds(model, data, other, Vec3At(data.xpos, first)) > a.radius + travel)
      continue;
    for (int i = 0; i < model.body_geomnum[first]; ++i) {
      const int own = model.body_geomadr[first] + i;
      if (watched || (model.geom_contype[own] & model.geom_conaffinity[other]) != 0 ||
          (model.geom_contype[other] & model.geom_conaffinity[own]) != 0) {
        limit = GeomStep(model, data, own, other, limit);
      }
    }
  }
  return limit;
}

// Conservative advancement, in the frame of the second.
double Sweep::GeomStep(const mjModel& model, mjData& data, int first, int second,
                       double limit) const {
  const bool plane = model.geom_type[second] == mjGEOM_PLANE;
  const int a = model.geom_bodyid[first];
  const int b = model.geom_bodyid[second];
  const auto relative = [&](const Vec3& point) -> Vec3 {
    return VelocityOf(model, data, a, point) - VelocityOf(model, data, b, point);
  };
  const Vec3 centre = Vec3At(data.geom_xpos, first);
  const Vec3 velocity = relative(centre);
  const Vec3 spin = SpinOf(data, a) - SpinOf(data, b);
  const double lever = geoms_[first].lever;
  double speed = velocity.norm() + spin.norm() * lever;
  const double travel = speed * limit;
  const double thickness = geoms_[first].thickness + geoms_[second].thickness;
  const double depth = std::clamp(kDepthShare * thickness, kLeastDepth, kMostDepth);
  if (travel < depth ||
      DistanceToBounds(model, data, second, centre) > model.geom_rbound[first] + travel ||
      (!plane && GapBetween(GeomFrame(data, first) * geoms_[first].capsule,
                            GeomFrame(data, second) * geoms_[second].capsule) > travel)) {
    return limit;
  }
  if (model.geom_type[second] == mjGEOM_HFIELD) return std::min(limit, kFieldDepth / speed);

  Vec6 ends;
  const double gap = mj_geomDistance(&model, &data, first, second, travel, ends.data());
  const bool passes = bodies_[a].role == Role::kTrigger || bodies_[b].role == Role::kTrigger;
  if (gap >= travel || (passes && gap <= 0.0)) return limit;
  double closing = speed;
  if (const Vec3 across = ends.tail<3>() - ends.head<3>(); across.norm() > 1e-9) {
    const Vec3 normal = std::copysign(1.0, gap) * across.normalized();
    speed = velocity.dot(normal) + spin.cross(normal).norm() * lever;
    closing = relative(ends.head<3>()).dot(normal);
  }
  if (speed <= 0.0) return limit;
  const double room = std::max(gap, 0.0) + depth;
  const double coasting = std::min(kCoastingStep, (gap + kSinkingShare * thickness) / speed);
  const double likely = closing > 0.0 ? std::min(coasting, room / closing) : coasting;
  return std::min(limit, std::max({kShortestStep, room / speed, likely}));
}

}  // namespace thew::physics
