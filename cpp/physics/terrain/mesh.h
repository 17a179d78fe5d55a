// A user's triangles, however they are wound, as the convex parts that MuJoCo can collide.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/math.h"

namespace thew::physics {

using Triangle = std::array<int, 3>;

/// The points that are behind all of some planes.
struct Polytope {
  struct Face {
    Vec3 normal;  ///< Outward, and of unit length.
    double offset;
  };
  std::vector<Face> faces;
  std::vector<Vec3> vertices;
};

struct TriangleMesh {
  enum class WeaponPose : std::uint8_t {
    kConvex,
    kClosed,
    kSheet,  ///< It is open, and faces up.
    kRoof,   ///< It is open, and faces down from high enough to walk under.
  };

  /// Joins equal vertices, drops triangles with no area, and winds the rest anticlockwise from
  /// outside.
  /// @param roof_height The least z of a sheet that is left facing down.
  TriangleMesh(const std::vector<Vec3>& given_vertices, const std::vector<Triangle>& given,
               double roof_height);
  TriangleMesh() = default;

  [[nodiscard]] bool is_open() const { return pose >= WeaponPose::kSheet; }
  [[nodiscard]] Vec3 Area(const Triangle& triangle) const;

  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  WeaponPose pose = WeaponPose::kConvex;
  std::vector<std::array<int, 2>> rim;  ///< The edges that have only one triangle.
  /// Unless it is convex: for each triangle a prism behind it, cut back so that it comes through
  /// no other.
  std::vector<Polytope> shell;
};

}  // namespace thew::physics
