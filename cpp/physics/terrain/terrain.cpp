#include "physics/terrain/terrain.h"

#include <algorithm>
#include <utility>

namespace thew::physics {

Terrain::Terrain(std::vector<Surface> surfaces, double slope, std::vector<GroundPatch> patches,
                 std::vector<IndexedSolid> solids)
    : surfaces_(std::move(surfaces)),
      slope_(slope),
      ground_{.rise = {std::tan(slope), 0.0}},
      patches_(std::move(patches)),
      solids_(std::move(solids)),
      own_surfaces_(surfaces_.size()) {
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
  DigPits();
}

void Terrain::DigPits() {
  constexpr double kShallowest = 1e-6;  // m.
  constexpr double kSpare = 0.3;        // Likewise, under a sheet's lowest point.
  pits_.clear();
  for (int i = 0; i < std::ssize(solids_); ++i) {
    if (!solids_[i].is_sheet()) continue;
    const std::vector<Vec3> vertices = solids_[i].Vertices();
    const auto is_under = [&](const Vec3& vertex) {
      return std::max(vertex.z(), ground_.HeightOf(vertex)) < -kShallowest;
    };
    if (std::ranges::none_of(vertices, is_under)) continue;
    Pit& pit = pits_.emplace_back(Pit{.solid = i, .rim = solids_[i].Rim()});
    for (const Vec3& vertex : vertices) {
      pit.bounds.extend(vertex.head<2>());
      pit.bottom =
          std::min({pit.bottom, vertex.z() - kSpare, ground_.LevelAt(vertex.head<2>()) - kSpare});
    }
  }
  std::ranges::sort(pits_, {}, &Pit::bottom);
}

Terrain Terrain::With(Sceneries sceneries) const {
  Terrain terrain = *this;
  std::erase_if(terrain.solids_, [](const IndexedSolid& each) { return each.solid().lent; });
  std::vector<Surface>& surfaces = terrain.surfaces_;
  surfaces.resize(own_surfaces_);
  for (const std::shared_ptr<const Scenery>& scenery : sceneries) {
    for (std::size_t i = 0; i < scenery->solids.size(); ++i) {
      const double friction = std::clamp(scenery->frictions[i], 0.01, 2.0);
      const auto unlike = [&](const Surface& each) { return std::abs(each.friction - friction); };
      const auto lent = std::span(surfaces).subspan(own_surfaces_);
      if (surfaces.size() < kMostSurfaces && std::ranges::all_of(lent, unlike))
        surfaces.push_back({.friction = friction, .apparent_friction = friction});
      const auto nearest = std::ranges::min_element(surfaces.rbegin(), surfaces.rend(), {}, unlike);
      terrain.solids_.push_back(scenery->solids[i]);
      terrain.solids_.back().SetSurface(static_cast<int>(surfaces.rend() - nearest) - 1);
    }
  }
  Require(terrain.solids_.size() <= kMostSolids, "a scene holds at most ", kMostSolids,
          " solids, with the geoms of its models' worlds");
  terrain.sceneries_ = std::move(sceneries);
  terrain.DigPits();
  return terrain;
}

const Pit* Terrain::PitAt(const Vec2& place) const {
  const auto found =
      std::ranges::find_if(pits_, [&](const Pit& pit) { return solids_[pit.solid].Covers(place); });
  return found == pits_.end() ? nullptr : &*found;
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
  const Pit* pit = pits_.empty() ? nullptr : PitAt(place);
  if (pit != nullptr && (all || solids_[pit->solid].solid().seen))
    spot = {.plane = {.point = {place.x(), place.y(), pit->bottom}}};
  for (const IndexedSolid& each : solids_) {
    const Solid& solid = each.solid();
    if (!solid.seen && !all) continue;
    const Crossing crossing = each.Cross(point, time);
    // A model's own floor takes the place of ground that it lies in.
    if (!(crossing.floor > spot.plane.point.z() - (solid.lent ? 1e-9 : 0.0))) continue;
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

Spot Terrain::LowestFloor(const Vec2& place, double time) const {
  constexpr double kHair = 1e-4;
  constexpr double kFar = 2e4;
  Vec3 point(place.x(), place.y(), -kFar);
  for (const IndexedSolid& each : solids_) {
    if (!each.is_sheet()) continue;
    point.z() = std::max(point.z(), each.Cross({place.x(), place.y(), kFar}, time).floor - kHair);
  }
  Spot spot;
  for (std::size_t tries = 0; tries <= 2 * solids_.size() + 1; ++tries) {
    spot = Floor(point, time, true);
    const double ceiling = Ceiling(point, time, true);
    if (spot.plane.point.z() > point.z()) {
      point.z() = spot.plane.point.z() + kHair;
    } else if (ceiling - point.z() < Solid::kLeastHeadroom) {
      point.z() = ceiling + kHair;
    } else {
      break;
    }
  }
  return spot;
}

}  // namespace thew::physics
