// From MJCF to a compiled model, and views of MuJoCo's arrays. Only for the physics layer.
#pragma once

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>

#include "physics/guard.h"
#include "physics/model.h"

namespace thew::physics {

using SpecPointer = std::unique_ptr<mjSpec, void (*)(mjSpec*)>;
using ModelPointer = std::unique_ptr<mjModel, void (*)(mjModel*)>;

[[noreturn]] void ThrowRefusal(const char* cause);

// Each throws SimulationError with MuJoCo's reason.
SpecPointer Parse(const std::string& mjcf);
ModelPointer Compile(mjSpec& spec);

struct Compiled {
  std::string mjcf;  ///< Of the whole. It is exact unless something is attached.
  ModelPointer model;
};
/// Compiles a model with its attached ones. While a result lives, another request for the same
/// model shares it, so a world that gains a character need not compile the others again.
std::shared_ptr<const Compiled> Compile(const Model& model);

/// How MuJoCo lists a pair of bodies that do not collide.
inline int SignatureOf(int first, int second) {
  return (std::min(first, second) << 16) + std::max(first, second);
}

using RowMat3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

inline Eigen::Map<const Vec3> Vec3At(const double* array, std::ptrdiff_t index) {
  return Eigen::Map<const Vec3>(array + 3 * index);
}

inline Eigen::Map<const RowMat3> Mat3At(const double* array, std::ptrdiff_t index) {
  return Eigen::Map<const RowMat3>(array + 9 * index);
}

inline Mat3 RotationAt(const double* quaternions, std::ptrdiff_t index) {
  const double* wxyz = quaternions + 4 * index;
  return Quat(wxyz[0], wxyz[1], wxyz[2], wxyz[3]).toRotationMatrix();
}

/// A view of these elements of an array.
inline auto Gathered(const double* array, const std::vector<int>& indices) {
  return Eigen::VectorXi::Map(indices.data(), std::ssize(indices)).unaryExpr([array](int index) {
    return array[index];
  });
}

inline Vec3 SpinOf(const mjData& data, std::ptrdiff_t body) { return Vec3At(data.cvel, 2 * body); }

/// Of the point of a body that is now at a world position.
inline Vec3 VelocityOf(const mjModel& model, const mjData& data, std::ptrdiff_t body,
                       const Vec3& point) {
  return Vec3At(data.cvel, 2 * body + 1) +
         SpinOf(data, body).cross(point - Vec3At(data.subtree_com, model.body_rootid[body]));
}

/// From a point to the box that bounds a geom, or to a plane. Zero or less inside.
inline double DistanceToBounds(const mjModel& model, const mjData& data, std::ptrdiff_t geom,
                               const Vec3& point) {
  const Vec3 own =
      Mat3At(data.geom_xmat, geom).transpose() * (point - Vec3At(data.geom_xpos, geom));
  if (model.geom_type[geom] == mjGEOM_PLANE) return own.z();
  const Vec3 beyond =
      (own - Vec3At(model.geom_aabb, 2 * geom)).cwiseAbs() - Vec3At(model.geom_aabb, 2 * geom + 1);
  return beyond.cwiseMax(0.0).norm();
}

}  // namespace thew::physics
