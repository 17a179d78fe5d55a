// Questions about what is where, answered with names.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "world/world.h"

namespace thew::sim {

struct NamedHit {
  std::string name;
  Vec3 point;
  Vec3 normal;
  double distance;
  std::optional<std::string> plate;  ///< The one on that segment, if the ray met one.
};

/// The height of the highest top under a point, seen or not.
double LevelUnder(const physics::Terrain& terrain, const Vec3& point, double time);

// `ignore` holds names. A character's stands for all its segments and its equipment.

/// The first solid thing on a ray. @throws std::invalid_argument.
std::optional<NamedHit> CastRay(const world::World& world, const Vec3& origin, const Vec3& towards,
                                double distance, std::span<const std::string> ignore);

/// The segments and props that touch a sphere, and "terrain" if that does.
std::vector<std::string> NamesInSphere(const world::World& world, const Vec3& centre, double radius,
                                       std::span<const std::string> ignore);

}  // namespace thew::sim
