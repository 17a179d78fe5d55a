#include "physics/terrain.h"

#include <algorithm>
#include <utility>

namespace thew {

Terrain::Terrain(std::vector<Surface> surfaces, double slope, std::vector<GroundPatch> patches,
                 std::vector<IndexedSolid> solids)
    : surfaces_(std::move(surfaces)),
      slope_(slope),
      ground_{.rise = {std::tan(slope), 0.0}},
      patches_(std::move(patches)),
      solids_(std::move(solids)) {
  for (const IndexedSolid& each : solids_) moves_ |= each.solid().route.moves();
  const auto check_count = [](std::size_t count, std::size_t most, const char* what) {
    Require(count <= most, "a scene holds at most ", most, " ", what, ", not ", count);
  };
  check_count(surfaces_.size(), kMostSurfaces, "different surfaces");
  check_count(patches_.size(), kMostPatches, "patches");
  check_count(solids_.size(), kMostSolids, "solids");
  const auto check_surface = [&](int index) {
    Require(index >= 0 && index < std::ssize(surfaces_), "there is no surface ", index);
  };
  check_surface(0);
  Require(std::abs(slope) < 1.0, "the slope must be below 1 rad, not ", slope);
  for (const Surface& surface : surfaces_) CheckParameters(surface, "surface");
  for (const IndexedSolid& each : solids_) check_surface(each.solid().surface);
  for (const GroundPatch& patch : patches_) {
    check_surface(patch.surface);
    Require(patch.outline.sizes().allFinite() && patch.outline.sizes().minCoeff() > 0.0,
            "a patch needs a size above zero");
  }
}

int Terrain::SurfaceAt(const Vec2& place) const {
  int surface = 0;
  for (const GroundPatch& patch : patches_) {
    if (patch.outline.contains(place)) surface = patch.surface;
  }
  return surface;
}

Spot Terrain::Floor(const Vec3& point, double time, bool all) const {
  const Vec2 place = point.head<2>();
  Spot spot{.plane = {.point = ground_.PointAt(place), .rise = ground_.rise},
            .surface = SurfaceAt(place)};
  for (const IndexedSolid& each : solids_) {
    const Solid& solid = each.solid();
    if (!solid.seen && !all) continue;
    const Crossing crossing = each.Cross(point, time);
    if (!(crossing.floor > spot.plane.point.z())) continue;
    spot = {.plane = Plane::Through({place.x(), place.y(), crossing.floor}, crossing.normal),
            .surface = solid.surface};
    if (solid.route.moves()) {
      spot.velocity = solid.route.VelocityAt(time);
      spot.acceleration = solid.route.AccelerationAt(time);
    }
  }
  return spot;
}

double Terrain::Ceiling(const Vec3& point, double time, bool all) const {
  double ceiling = Crossing::kNever;
  for (const IndexedSolid& each : solids_) {
    if (all || each.solid().seen) ceiling = std::min(ceiling, each.Cross(point, time).ceiling);
  }
  return ceiling;
}

}  // namespace thew
