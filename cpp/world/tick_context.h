// A world in the middle of a tick, as the parts that deal with props are given it.
#pragma once

#include <optional>
#include <vector>

#include "physics/engines.h"
#include "world/state.h"

namespace thew::world {

/// A character's position in the scene, and one of its hands.
struct Holder {
  int character = 0;
  int side = 0;
};

/// The hand that leads a prop, which is given by its id.
inline std::optional<Holder> HolderOf(const WorldState& state, int prop) {
  for (int i = 0; i < std::ssize(state.characters); ++i) {
    for (const int side : {kRight, kLeft}) {
      const equipment::Hand& hand = state.characters[i].hands[side];
      if (hand.role == equipment::Hand::Role::kLeads && hand.prop == prop) return Holder{i, side};
    }
  }
  return std::nullopt;
}

/// A prop's own frame. The engine's has its origin at the centre of mass.
inline Frame FrameOfProp(const Scene& scene, const physics::Engines& engines, int index) {
  Frame frame = engines.FrameOf({.prop = index});
  frame.origin -= frame.rotation * scene.props[index].rigid->com;
  return frame;
}

struct TickContext {
  const Scene& scene;
  const physics::Engines& engines;
  WorldState& state;
  std::vector<Event>& events;

  [[nodiscard]] Party PartyOf(const physics::LinkId& id) const {
    if (id.shed_by >= 0) return {.link = 1 + id.link, .part = Party::kFallenPlate};
    if (id.is_ground()) return {.part = Party::kTerrain};
    return {.id = id.prop >= 0 ? scene.props[id.prop].id : scene.characters[id.tree].id,
            .link = id.link};
  }

  /// Tells of something that happens now to a character's link.
  void Tell(Event::Kind kind, int character, int link, const Vec3& vector,
            const Event::Figures& figures = {}, const std::array<Party, 2>& parties = {}) const {
    events.push_back({.kind = kind,
                      .time = state.time(),
                      .character = scene.characters[character].id,
                      .link = link,
                      .vector = vector,
                      .figures = figures,
                      .parties = parties});
  }
};

}  // namespace thew::world
