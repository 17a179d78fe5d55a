// The ground as convex pieces, for when patches lie in it or pits are dug in it.
#pragma once

#include <vector>

#include "physics/terrain/terrain.h"

namespace thew::physics {

/// A box, or with vertices their hull.
struct Tile {
  int surface = 0;
  Vec3 centre = Vec3::Zero();
  Quat rotation = Quat::Identity();
  Vec3 half_size = Vec3::Zero();
  std::vector<Vec3> vertices;  ///< From the centre.
};

/// They meet edge to edge, so that a patch lies flush and has nothing firmer under it, and reach as
/// far as anything can go. There are none if one plane will do. The first is a box.
std::vector<Tile> TilesOf(const Terrain& terrain);

}  // namespace thew::physics
