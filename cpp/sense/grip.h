// What a character believes of each surface's friction: first its look, then what its feet find.
#pragma once

#include "sense/foot.h"

namespace thew::sense {

struct Grip {
  /// For each surface, the friction that was felt less that which it looks to have.
  Eigen::Matrix<double, physics::Terrain::kMostSurfaces, 1> surprise =
      Eigen::Matrix<double, physics::Terrain::kMostSurfaces, 1>::Zero();

  [[nodiscard]] double Friction(const TerrainQuery& terrain, int surface) const {
    return std::max(terrain.ApparentFriction(surface) + surprise[surface], 0.01);
  }
  /// A foot that slides shows the friction, and one that holds shows that it is no less.
  /// @param lag Of the belief, s.
  void Learn(const TerrainQuery& terrain, const Foot& foot, double dt, double lag, Tread& tread);

  void Visit(Archive& archive) { archive.Field("surprise", surprise); }
};

}  // namespace thew::sense
