// One solid piece of the terrain, and where a vertical line meets it.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/plane.h"
#include "physics/terrain/mesh.h"

namespace thew::physics {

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

/// The triangle of a height field that is over a place. As in MuJoCo, each cell is split from its
/// corner of least x and y to the opposite one.
template <class Height>
Plane FieldPlane(const Eigen::AlignedBox2d& outline, const Eigen::Vector2i& cells,
                 const Vec2& place, const Height& height) {
  const Vec2 spacing = outline.sizes().cwiseQuotient(cells.cast<double>());
  const Vec2 in_cells = (place - outline.min()).cwiseQuotient(spacing);
  const Vec2 cell = in_cells.array().floor().max(0.0).min(cells.array().cast<double>() - 1.0);
  const int x = static_cast<int>(cell.x());
  const int y = static_cast<int>(cell.y());
  const double low = height(x, y);
  const double high = height(x + 1, y + 1);
  const Vec2 within = in_cells - cell;
  const Vec2 change = within.x() >= within.y()
                          ? Vec2(height(x + 1, y) - low, high - height(x + 1, y))
                          : Vec2(high - height(x, y + 1), height(x, y + 1) - low);
  return {{place.x(), place.y(), low + change.dot(within)}, change.cwiseQuotient(spacing)};
}

struct Solid {
  enum class Kind : std::uint8_t { kBox, kField, kMesh, kPrimitive };
  static constexpr int kMostTriangles = 4000;
  static constexpr int kMostHeights = 1 << 20;
  static constexpr double kLeastHeadroom = 0.6;  ///< m. Nobody starts under anything lower.

  Kind kind = Kind::kBox;
  int surface = 0;
  bool seen = true;   ///< Whether characters notice it before they touch it.
  bool lent = false;  ///< Whether it is a geom of an attached model, which brings it along.
  Route route;

  Vec3 origin = Vec3::Zero();  ///< A box's centre, or the zero of a field's or mesh's own frame.
  double yaw = 0.0;
  Vec3 half_size = Vec3::Zero();  ///< Of a box; and in x and y, of a field.
  Matrix heights;                 ///< A field's, with a row for each x and a column for each y.
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  int primitive = 0;             ///< MuJoCo's type of geom, whose size is `half_size`.
  Mat3 tilt = Mat3::Identity();  ///< Its axes.
};

/// A solid, prepared for many questions.
class IndexedSolid {
 public:
  /// @throws std::invalid_argument.
  explicit IndexedSolid(Solid solid);

  [[nodiscard]] const Solid& solid() const { return solid_; }
  [[nodiscard]] const TriangleMesh& mesh() const { return mesh_; }
  void SetSurface(int surface) { solid_.surface = surface; }
  /// As a piece of a terrain that has no attached model.
  void Adopt() { solid_.lent = false; }

  [[nodiscard]] Crossing Cross(const Vec3& point, double time) const;

  /// Whether it is a height field, or an open mesh that faces up: a skin that stands for ground.
  [[nodiscard]] bool is_sheet() const {
    return solid_.kind == Solid::Kind::kField ||
           (solid_.kind == Solid::Kind::kMesh && mesh_.pose == TriangleMesh::WeaponPose::kSheet);
  }
  // These are of a sheet, and in the world's frame.
  [[nodiscard]] std::vector<Vec3> Vertices() const;
  [[nodiscard]] std::vector<std::array<Vec2, 2>> Rim() const;
  [[nodiscard]] bool Covers(const Vec2& place) const;
  /// The level of a field's underside, in its own frame.
  [[nodiscard]] double field_base() const { return field_base_; }

 private:
  static constexpr int kCells = 24;  ///< Along each side of a mesh's grid of triangles.

  void IndexTriangles();
  [[nodiscard]] Eigen::Vector2i CellOf(const Vec2& place) const;
  [[nodiscard]] const std::vector<int>& TrianglesNear(const Vec2& place) const;
  [[nodiscard]] bool IsOver(const Triangle& triangle, const Vec2& place) const;
  [[nodiscard]] Crossing CrossField(const Vec3& point) const;
  [[nodiscard]] Crossing CrossMesh(const Vec3& point) const;
  [[nodiscard]] Crossing CrossShell(const Vec3& point) const;
  [[nodiscard]] Crossing CrossPrimitive(const Vec3& point) const;

  Solid solid_;
  Mat3 rotation_;
  Eigen::AlignedBox2d outline_;  ///< In its own frame.
  double field_base_ = 0.0;
  TriangleMesh mesh_;
  std::vector<std::vector<int>> cells_;
};

}  // namespace thew::physics
