// Which things are stepped together, and which not at all. Both follow from the state alone.
#pragma once

#include <vector>

#include "physics/engines.h"
#include "world/state.h"

namespace thew::world {

/// Whether a scene is stepped in groups. With fewer than three characters, compiling a model at
/// each meeting would cost more than it saved. An attached model can reach anything.
bool IsDivisible(const Scene& scene);

/// The groups that the state names, joined wherever a hand or a joint links two of them. The props
/// that are near no character make one group.
std::vector<physics::Members> GroupsOf(const Scene& scene, const WorldState& state);

/// Makes the state name exactly these groups.
void NameGroups(const Scene& scene, std::span<const physics::Members> groups, WorldState& state);

inline constexpr int kTicksPerParting = 120;

/// Sorts things by how near they are. Working space only.
class Grouper {
 public:
  explicit Grouper(const Scene& scene);

  /// Renumbers the state's groups if things of two could touch in the next tick, or with `parts`
  /// in any case. @pre Every engine is `Bound`. @returns whether the groups have changed.
  bool Regroup(const Scene& scene, const physics::Engines& engines, bool parts, WorldState& state);

 private:
  std::vector<physics::Box> boxes_;  ///< For each character and then each prop, as the rest are.
  std::vector<int> groups_;
  std::vector<int> order_;
  std::vector<int> leaders_;
};

/// Whether it is limp and unpushed, and has lain still for a second.
bool IsAtRest(const body::Body& body, const CharacterState& character);

/// Whether all of a group's characters and props are at rest.
bool IsAsleep(const Scene& scene, const WorldState& state, const physics::Members& members);

/// Counts a tick towards that, or starts again.
void NoteStillness(const Scene& scene, const physics::Members& members, WorldState& state);

}  // namespace thew::world
