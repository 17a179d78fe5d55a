// From the names that users give to the parts of a scene, and back.
#pragma once

#include <string>
#include <string_view>

#include "base/names.h"
#include "world/event.h"
#include "world/world.h"

namespace thew::sim {

/// Such as "bob/head", "ada/weapon", "post", "terrain" or "fallen plate". It refers to its scene.
struct BodyName {
  std::string_view owner;
  std::string_view part;  ///< A segment, or a body of an attached model. Otherwise empty.

  void WriteTo(std::string& text) const {
    text.assign(owner).append(part.empty() ? "" : "/").append(part);
  }
  [[nodiscard]] std::string text() const {
    std::string whole;
    WriteTo(whole);
    return whole;
  }
};

/// Of a link of a character, a prop or a joint. As in a `Party`, nobody is the terrain.
BodyName NameOf(const world::Scene& scene, int id, int link);
BodyName NameOf(const world::Scene& scene, const physics::LinkId& link);
/// A plate, a part of a prop, or a word such as "edge". See `Party`.
std::string_view PartName(const world::Scene& scene, int id, int part);

/// The id of a character, a prop or a joint. @throws UnknownName.
int IdNamed(const world::Scene& scene, std::string_view name);

// These throw `UnknownName` too, and allocate nothing for a name that is spelt exactly.
/// @returns its id.
int CharacterNamed(const world::Scene& scene, std::string_view name);
int SegmentNamed(const body::Body& body, std::string_view name);
/// A prop, a segment such as "bob/head", or a character's chest.
control::Target TargetNamed(const world::Scene& scene, std::string_view name);

/// One muscle, or both of a joint's.
std::vector<int> MusclesNamed(const body::Body& body, std::string_view name);

/// Points an objective at a segment, at "weapon" or "shield", or at a part of one of those as it is
/// held now, such as "weapon/tip". @pre Its `point` is from that.
void SetSubject(const world::World& world, int index, std::string_view name,
                control::Objective& objective);

}  // namespace thew::sim
