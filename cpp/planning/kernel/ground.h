// The ground under a point, in each lane.
#pragma once

#include "planning/kernel.h"
#include "planning/kernel/kinematics.h"

namespace thew::planning::THEW_WIDTH {

class Ground {
 public:
  struct Spot {
    Real level;
    Vector normal;
    Real friction;
  };

  Ground(const Pack& pack, const Surroundings<Real>& around)
      : maps_(pack.maps), around_(around), normal_(NormalOf(around.rise_x, around.rise_y)) {
    Real mapped = 0.0;
    for (int lane = 0; lane < kWidth; ++lane) {
      mapped[lane] = maps_[lane] != nullptr ? 1.0F : 0.0F;
      highest_[lane] = maps_[lane] != nullptr ? maps_[lane]->highest : 0.0F;
    }
    mapped_ = mapped > 0.0;
    has_maps_ = Any(mapped_);
  }

  [[nodiscard]] THEW_INLINE Spot Under(const Vector& point) const {
    const Spot plane{PlaneLevel(point), normal_, around_.friction};
    return has_maps_ ? Mapped(point, plane) : plane;
  }

  /// No part of the ground is nearer to a point than this.
  [[nodiscard]] THEW_INLINE Real LeastDistance(const Vector& point) const {
    return Select(mapped_, point.z - highest_, (point.z - PlaneLevel(point)) * normal_.z);
  }

  [[nodiscard]] THEW_INLINE Mask is_mapped() const { return mapped_; }
  [[nodiscard]] THEW_INLINE const Vector& plane_normal() const { return normal_; }

 private:
  static Vector NormalOf(Real rise_x, Real rise_y) {
    return 1.0 / Sqrt(1.0 + rise_x * rise_x + rise_y * rise_y) * Vector{-rise_x, -rise_y, 1.0};
  }

  [[nodiscard]] THEW_INLINE Real PlaneLevel(const Vector& point) const {
    return around_.level + around_.rise_x * point.x + around_.rise_y * point.y;
  }

  /// Between the four nearest heights. Beyond its edge, a map goes on level.
  [[nodiscard]] Spot Mapped(const Vector& point, const Spot& plane) const {
    constexpr int kSide = HeightMap::kSide;
    Real over = 1.0;
    for (int lane = 0; lane < kWidth; ++lane) {
      if (maps_[lane] != nullptr) over[lane] = 1.0F / maps_[lane]->spacing;
    }
    const auto within = [&](Real x) { return Select(x > 0.0, Min(over * x, kSide - 1.001), 0.0); };
    Real x = within(point.x);
    Real y = within(point.y);
    std::array<Real, 4> corners{};
    Real friction = plane.friction;
    for (int lane = 0; lane < kWidth; ++lane) {
      if (maps_[lane] == nullptr) continue;
      const int row = static_cast<int>(x[lane]);
      const int column = static_cast<int>(y[lane]);
      const int cell = row * kSide + column;
      x[lane] -= static_cast<float>(row);
      y[lane] -= static_cast<float>(column);
      for (int k = 0; k < 4; ++k)
        corners[k][lane] = maps_[lane]->heights[cell + k / 2 * kSide + k % 2];
      friction[lane] = maps_[lane]->frictions[cell];
    }
    const Real near = corners[0] + y * (corners[1] - corners[0]);
    const Real far = corners[2] + y * (corners[3] - corners[2]);
    const Real across =
        (corners[1] - corners[0]) + x * (corners[3] - corners[2] - corners[1] + corners[0]);
    return {Select(mapped_, near + x * (far - near), plane.level),
            Select(mapped_, NormalOf(over * (far - near), over * across), plane.normal), friction};
  }

  const HeightMap* const* maps_;
  const Surroundings<Real>& around_;
  Vector normal_;
  Mask mapped_{};
  Real highest_{};
  bool has_maps_ = false;
};

}  // namespace thew::planning::THEW_WIDTH
