// All that is not a character: a plane of ground, patches of other surfaces in it, and solids.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "base/plane.h"
#include "physics/terrain/solid.h"
#include "physics/terrain/surface.h"

namespace thew::physics {

/// A rectangle of the ground, seen from above. A later one covers an earlier one.
struct GroundPatch {
  Eigen::AlignedBox2d outline;
  int surface = 0;
};

/// A hole in the ground under the whole of a sheet that goes below it, and below z = 0.
struct Pit {
  int solid = 0;
  std::vector<std::array<Vec2, 2>> rim;
  Eigen::AlignedBox2d bounds;
  double bottom = 0.0;  ///< Its level, which is under all of that solid.
};

/// The geoms of an attached model's world.
struct Scenery {
  std::vector<IndexedSolid> solids;
  std::vector<double> frictions;
};
using Sceneries = std::vector<std::shared_ptr<const Scenery>>;

/// The top of the terrain at one place.
struct Spot {
  Plane plane;
  int surface = 0;
  Vec3 velocity = Vec3::Zero();
  Vec3 acceleration = Vec3::Zero();
};

class Terrain {
 public:
  static constexpr int kMostSurfaces = 16;
  static constexpr int kMostPatches = 64;
  static constexpr int kMostSolids = 2000;

  /// The ground is of the first surface, passes through the origin and rises along +x.
  /// @throws std::invalid_argument that names the field at fault.
  explicit Terrain(std::vector<Surface> surfaces = {Surface{}}, double slope = 0.0,
                   std::vector<GroundPatch> patches = {}, std::vector<IndexedSolid> solids = {});

  /// With these in the place of any that it has. Their surfaces come after its own.
  [[nodiscard]] Terrain With(Sceneries sceneries) const;

  [[nodiscard]] const Sceneries& sceneries() const { return sceneries_; }
  [[nodiscard]] const Plane& ground() const { return ground_; }
  [[nodiscard]] const std::vector<Pit>& pits() const { return pits_; }
  [[nodiscard]] const std::vector<Surface>& surfaces() const { return surfaces_; }
  [[nodiscard]] double slope() const { return slope_; }
  [[nodiscard]] const std::vector<GroundPatch>& patches() const { return patches_; }
  [[nodiscard]] const std::vector<IndexedSolid>& solids() const { return solids_; }
  [[nodiscard]] bool moves() const { return moves_; }

  /// The ground's surface, whatever stands on it.
  [[nodiscard]] int SurfaceAt(const Vec2& place) const;
  /// The deepest that is there, or null.
  [[nodiscard]] const Pit* PitAt(const Vec2& place) const;
  /// The highest top below a point, or that of whatever the point is inside.
  /// @param all Whether to count the solids that are not `seen`.
  [[nodiscard]] Spot Floor(const Vec3& point, double time, bool all) const;
  /// The level of the lowest underside above a point. Infinite if there is none.
  [[nodiscard]] double Ceiling(const Vec3& point, double time, bool all) const;
  /// The lowest floor that has room over it, and is under no sheet.
  [[nodiscard]] Spot LowestFloor(const Vec2& place, double time) const;

 private:
  void DigPits();

  std::vector<Surface> surfaces_;
  double slope_;
  Plane ground_;
  std::vector<GroundPatch> patches_;
  std::vector<IndexedSolid> solids_;
  std::vector<Pit> pits_;
  Sceneries sceneries_;
  std::size_t own_surfaces_;
  bool moves_ = false;
};

}  // namespace thew::physics
