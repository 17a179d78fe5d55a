// A character's private world: itself, what it holds, and the terrain as it believes that to be.
// Nothing else is in it. All that a rollout has of others is what the character has seen of them.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "world/world.h"

namespace thew::search {

class PredictionModel {
 public:
  /// Follows what the character holds and believes. That allocates only if either has changed.
  /// @returns whether it had.
  bool Fit(const world::World& world, int index);
  /// Makes sure of this many worlds. Any of them gives the same results.
  void Open(const world::World& world, int index, int lanes);

  void Inherit(PredictionModel& old) {
    if (old.premises_ == premises_) std::swap(*this, old);
  }

  [[nodiscard]] const world::Scene& scene() const { return scene_; }
  [[nodiscard]] world::World& lane(int index) { return *lanes_[index]; }

  /// The present, as a state of the private scene. @pre `state` has that scene's shapes.
  void Capture(const world::World& world, int index, world::WorldState& state) const;

 private:
  struct Premises {
    const body::Body* body = nullptr;
    std::shared_ptr<const physics::Terrain> terrain;
    std::array<const physics::Rigid*, 2> rigids{};
    std::array<int, 2> ids{};
    /// For each surface, the steps by which its believed friction is above its apparent one.
    std::array<int, physics::Terrain::kMostSurfaces> surprises{};

    bool operator==(const Premises&) const = default;
  };

  Premises premises_;
  world::Scene scene_;
  std::vector<std::unique_ptr<world::World>> lanes_;
};

}  // namespace thew::search
