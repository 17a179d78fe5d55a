// The terrain as it looks. It gives no true friction, and leaves out what goes unnoticed.
#pragma once

#include "physics/terrain/terrain.h"

namespace thew::sense {

class TerrainQuery {
 public:
  /// @param all Whether nothing goes unnoticed. That is for labels, and never for a controller.
  TerrainQuery(const physics::Terrain& terrain, double time, bool all = false)
      : terrain_(&terrain), time_(time), all_(all) {}

  /// The highest top below a point, or that of whatever the point is inside.
  [[nodiscard]] physics::Spot Floor(const Vec3& point) const {
    return terrain_->Floor(point, time_, all_);
  }
  [[nodiscard]] double Ceiling(const Vec3& point) const {
    return terrain_->Ceiling(point, time_, all_);
  }
  /// Whether there is only the ground's plane to see.
  [[nodiscard]] bool open() const {
    return std::ranges::none_of(
        terrain_->solids(), [&](const physics::IndexedSolid& s) { return all_ || s.solid().seen; });
  }

  [[nodiscard]] double ApparentFriction(int surface) const {
    return terrain_->surfaces()[surface].apparent_friction;
  }
  [[nodiscard]] double ApparentBearing(int surface) const {
    return terrain_->surfaces()[surface].apparent_bearing;
  }
  [[nodiscard]] double Softness(int surface) const {
    return terrain_->surfaces()[surface].softness;
  }
  [[nodiscard]] double Sink(int surface) const { return terrain_->surfaces()[surface].sink; }

 private:
  const physics::Terrain* terrain_;
  double time_;
  bool all_;
};

}  // namespace thew::sense
