// Line segments and the capsules round them.
#pragma once

#include <array>

#include "base/math.h"

namespace thew {

struct Capsule {
  Vec3 from = Vec3::Zero();
  Vec3 to = Vec3::Zero();
  double radius = 0.0;
};

/// The point on each one's axis that is nearest to the other's.
inline std::array<Vec3, 2> NearestPoints(const Capsule& a, const Capsule& b) {
  constexpr double kTiny = 1e-12;
  const Vec3 u = a.to - a.from;
  const Vec3 v = b.to - b.from;
  const Vec3 w = b.from - a.from;
  const double uu = u.squaredNorm() + kTiny;
  const double vv = v.squaredNorm() + kTiny;
  const double uv = u.dot(v);
  const double uw = u.dot(w);
  const double vw = v.dot(w);
  const auto unit = [](double x) { return std::clamp(x, 0.0, 1.0); };
  const double first = unit((uw * vv - vw * uv) / std::max(uu * vv - uv * uv, kTiny * kTiny));
  const double t = unit((first * uv - vw) / vv);
  return {a.from + unit((t * uv + uw) / uu) * u, b.from + t * v};
}

/// Between the surfaces of two capsules. Negative if they overlap.
inline double GapBetween(const Capsule& a, const Capsule& b) {
  const auto [first, second] = NearestPoints(a, b);
  return (second - first).norm() - a.radius - b.radius;
}

/// Where a frame is in the world.
struct Frame {
  Vec3 origin = Vec3::Zero();
  Mat3 rotation = Mat3::Identity();

  [[nodiscard]] Vec3 operator*(const Vec3& local) const { return origin + rotation * local; }
  [[nodiscard]] Capsule operator*(const Capsule& local) const {
    return {*this * local.from, *this * local.to, local.radius};
  }
  [[nodiscard]] Frame operator*(const Frame& local) const {
    return {*this * local.origin, rotation * local.rotation};
  }
  [[nodiscard]] Vec3 Local(const Vec3& point) const {
    return rotation.transpose() * (point - origin);
  }
};

}  // namespace thew
