// One solid piece of the terrain, and where a vertical line meets it.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "physics/math.h"

namespace thew {

/// A prescribed motion: a steady drift, plus a smooth trip out and back in each period.
struct Route {
  Vec3 velocity = Vec3::Zero();
  Vec3 travel = Vec3::Zero();
  double period = 1.0;

  [[nodiscard]] bool moves() const { return !velocity.isZero(0.0) || !travel.isZero(0.0); }
  [[nodiscard]] Vec3 OffsetAt(double time) const {
    return time * velocity + 0.5 * (1.0 - std::cos(Frequency() * time)) * travel;
  }
  [[nodiscard]] Vec3 VelocityAt(double time) const {
    return velocity + 0.5 * Frequency() * std::sin(Frequency() * time) * travel;
  }
  [[nodiscard]] Vec3 AccelerationAt(double time) const {
    return 0.5 * Square(Frequency()) * std::cos(Frequency() * time) * travel;
  }

 private:
  [[nodiscard]] double Frequency() const { return 2.0 * kPi / period; }
};

/// Where a vertical line through a point meets a solid.
struct Crossing {
  static constexpr double kNever = std::numeric_limits<double>::infinity();
  double floor = -kNever;  ///< The top that is below the point, or above it if it is inside.
  Vec3 normal = Vec3::UnitZ();
  double ceiling = kNever;  ///< The underside that is above it.
};

using Triangle = std::array<int, 3>;

struct Solid {
  enum class Kind : std::uint8_t { kBox, kField, kMesh };
  static constexpr int kMostTriangles = 4000;
  static constexpr int kMostHeights = 1 << 20;

  Kind kind = Kind::kBox;
  int surface = 0;
  bool seen = true;  ///< Whether characters notice it before they touch it.
  Route route;

  Vec3 origin = Vec3::Zero();  ///< A box's centre, or the zero of a field's or mesh's own frame.
  double yaw = 0.0;
  Vec3 half_size = Vec3::Zero();  ///< Of a box; and in x and y, of a field.
  Matrix heights;                 ///< A field's, with a row for each x and a column for each y.
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;  ///< Anticlockwise from outside.
};

/// A solid, prepared for many questions.
class IndexedSolid {
 public:
  /// @throws std::invalid_argument.
  explicit IndexedSolid(Solid solid);

  [[nodiscard]] const Solid& solid() const { return solid_; }
  [[nodiscard]] Crossing Cross(const Vec3& point, double time) const;

 private:
  static constexpr int kCells = 24;  ///< Along each side of a mesh's grid of triangles.

  void IndexTriangles();
  [[nodiscard]] Eigen::Vector2i CellOf(const Vec2& place) const;
  [[nodiscard]] Crossing CrossField(const Vec3& point) const;
  [[nodiscard]] Crossing CrossMesh(const Vec3& point) const;

  Solid solid_;
  Mat3 rotation_;
  Eigen::AlignedBox2d outline_;  ///< In its own frame.
  std::vector<std::vector<int>> cells_;
};

}  // namespace thew
