// A small convex polygon that needs no heap.
#pragma once

#include <array>
#include <span>

#include "base/math.h"

namespace thew::control {

class Polygon {
 public:
  static constexpr int kMostCorners = 16;

  Polygon() = default;
  /// The convex hull of at most `kMostCorners` points.
  explicit Polygon(std::span<const Vec2> points);

  /// Anticlockwise.
  [[nodiscard]] std::span<const Vec2> corners() const { return std::span(corners_).first(count_); }
  [[nodiscard]] bool empty() const { return count_ == 0; }

  /// `point` if it is inside or the polygon is empty; otherwise the nearest point of the rim.
  [[nodiscard]] Vec2 Nearest(const Vec2& point) const;
  /// Distance from `point` to the rim, negative inside. Infinite if the polygon is empty.
  [[nodiscard]] double SignedDistance(const Vec2& point) const;

 private:
  [[nodiscard]] Vec2 NearestOnRim(const Vec2& point) const;
  [[nodiscard]] bool Contains(const Vec2& point) const;

  std::array<Vec2, kMostCorners> corners_;
  int count_ = 0;
};

}  // namespace thew::control
