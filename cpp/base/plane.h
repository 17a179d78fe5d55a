// A plane that can be stood on: it has a height at every horizontal place.
#pragma once

#include "base/archive.h"
#include "base/math.h"

namespace thew {

struct Plane {
  Vec3 point = Vec3::Zero();
  Vec2 rise = Vec2::Zero();  ///< Metres up for each metre along x and along y.

  /// @pre `normal` points upward.
  static Plane Through(const Vec3& point, const Vec3& normal) {
    return {.point = point, .rise = -normal.head<2>() / normal.z()};
  }

  [[nodiscard]] Vec3 normal() const { return Vec3(-rise.x(), -rise.y(), 1.0).normalized(); }
  [[nodiscard]] double LevelAt(const Vec2& place) const {
    return point.z() + rise.dot(place - point.head<2>());
  }
  [[nodiscard]] Vec3 PointAt(const Vec2& place) const {
    return {place.x(), place.y(), LevelAt(place)};
  }
  /// Vertical distance from the plane up to `to`, m.
  [[nodiscard]] double HeightOf(const Vec3& to) const { return to.z() - LevelAt(to.head<2>()); }
  /// A horizontal velocity or acceleration, with the vertical part that follows the plane.
  [[nodiscard]] Vec3 Along(const Vec2& v) const { return {v.x(), v.y(), rise.dot(v)}; }

  /// The frame that lies flat on it with its x axis along the heading `yaw`.
  [[nodiscard]] Mat3 Frame(double yaw) const {
    Mat3 frame;
    frame.col(0) = Along({std::cos(yaw), std::sin(yaw)}).normalized();
    frame.col(2) = normal();
    frame.col(1) = frame.col(2).cross(frame.col(0));
    return frame;
  }

  void Visit(Archive& archive) {
    archive.Field("point", point);
    archive.Field("rise", rise);
  }
};

}  // namespace thew
