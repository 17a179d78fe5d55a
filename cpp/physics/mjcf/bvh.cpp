#include "physics/mjcf/bvh.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "physics/mjcf/compiler.h"

namespace thew::physics {
namespace {

struct BoundedGeom {
  int geom;
  Eigen::AlignedBox3d box;  ///< In its body's inertial frame.
};

/// @pre It is a mesh or a capsule.
BoundedGeom BoundGeom(const mjModel& model, int geom) {
  constexpr double kRounding = 1e-5;  // m. It is beyond the tolerance of MuJoCo's own test.
  const int body = model.geom_bodyid[geom];
  const Mat3 to_inertial = RotationAt(model.body_iquat, body).transpose();
  const Mat3 turn = to_inertial * RotationAt(model.geom_quat, geom);
  const Vec3 shift = to_inertial * (Vec3At(model.geom_pos, geom) - Vec3At(model.body_ipos, body));
  Eigen::AlignedBox3d box;
  if (model.geom_type[geom] == mjGEOM_CAPSULE) {
    const Vec3 size = Vec3At(model.geom_size, geom);
    const Vec3 half = size[1] * turn.col(2).cwiseAbs() + Vec3::Constant(size[0]);
    box.extend(shift - half).extend(shift + half);
  } else {
    const int mesh = model.geom_dataid[geom];
    const float* vertices = model.mesh_vert + std::ptrdiff_t{3} * model.mesh_vertadr[mesh];
    for (std::ptrdiff_t i = 0; i < model.mesh_vertnum[mesh]; ++i)
      box.extend(turn * Eigen::Vector3f::Map(vertices + 3 * i).cast<double>() + shift);
  }
  box.min().array() -= kRounding;
  box.max().array() += kRounding;
  return {geom, box};
}

Eigen::AlignedBox3d BoxAround(std::span<const BoundedGeom> geoms) {
  Eigen::AlignedBox3d box;
  for (const BoundedGeom& each : geoms) box.extend(each.box);
  return box;
}

void SortAlong(int axis, std::span<BoundedGeom> geoms) {
  std::ranges::sort(geoms, {}, [axis](const BoundedGeom& each) {
    return std::pair(each.box.center()[axis], each.geom);
  });
}

/// Orders them, and returns how many go to the first child. The split is that with the least sum
/// of each side's volume times its count.
std::size_t SplitByVolume(std::span<BoundedGeom> geoms) {
  static constexpr double kThinnest = 0.005;  // m. It gives a flat box a volume.
  const auto volume = [](const Eigen::AlignedBox3d& box) {
    return (box.sizes().array() + kThinnest).prod();
  };
  const std::size_t count = geoms.size();
  double least = std::numeric_limits<double>::infinity();
  std::pair<int, std::size_t> best{0, count / 2};
  std::vector<double> rests(count);
  for (int axis = 0; axis < 3; ++axis) {
    SortAlong(axis, geoms);
    Eigen::AlignedBox3d box;
    for (std::size_t i = count - 1; i > 0; --i)
      rests[i] = volume(box.extend(geoms[i].box)) * static_cast<double>(count - i);
    box.setEmpty();
    for (std::size_t i = 1; i < count; ++i) {
      const double cost = volume(box.extend(geoms[i - 1].box)) * static_cast<double>(i) + rests[i];
      if (cost >= least) continue;
      least = cost;
      best = {axis, i};
    }
  }
  SortAlong(best.first, geoms);
  return best.second;
}

/// A subtree of n geoms takes the 2n - 1 nodes from `node` on. Nodes are counted from `root`.
// NOLINTNEXTLINE(misc-no-recursion)
void WriteSubtree(std::span<BoundedGeom> geoms, int root, int node, int depth, mjModel& model) {
  const std::ptrdiff_t at = root + node;
  const Eigen::AlignedBox3d box = BoxAround(geoms);
  Vec6::Map(model.bvh_aabb + 6 * at) << box.center(), 0.5 * box.sizes();
  model.bvh_depth[at] = depth;
  model.bvh_nodeid[at] = geoms.size() == 1 ? geoms.front().geom : -1;
  int* children = model.bvh_child + 2 * at;
  children[0] = children[1] = -1;
  if (geoms.size() == 1) return;
  const std::size_t first = SplitByVolume(geoms);
  children[0] = node + 1;
  children[1] = node + 2 * static_cast<int>(first);
  WriteSubtree(geoms.first(first), root, children[0], depth + 1, model);
  WriteSubtree(geoms.subspan(first), root, children[1], depth + 1, model);
}

}  // namespace

void RebuildHierarchies(mjModel& model) {
  for (int body = 1; body < model.nbody; ++body) {
    const int root = model.body_bvhadr[body];
    if (root < 0) continue;
    std::vector<BoundedGeom> geoms;
    for (const int geom : std::span(model.bvh_nodeid + root, model.body_bvhnum[body])) {
      if (geom < 0) continue;
      if (model.geom_type[geom] == mjGEOM_MESH || model.geom_type[geom] == mjGEOM_CAPSULE)
        geoms.push_back(BoundGeom(model, geom));
    }
    if (2 * std::ssize(geoms) - 1 == model.body_bvhnum[body])
      WriteSubtree(geoms, root, 0, 0, model);
  }
}

}  // namespace thew::physics
