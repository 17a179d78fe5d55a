#include "world/scene.h"

#include <algorithm>
#include <array>
#include <set>

namespace thew::world {
namespace {

constexpr double kStrongestWind = 100.0;  ///< m/s.

template <class Part>
int PositionOf(const std::vector<Part>& parts, int id) {
  const auto found = std::ranges::find(parts, id, &Part::id);
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

}  // namespace

std::span<const Parameter<Environment>> ParametersOf(std::type_identity<Environment>) {
  static constexpr auto kTable = std::to_array<Parameter<Environment>>({
      {"slope", &Environment::slope, "rad", -0.8, 0.8, "The ground rises along +x at this angle."},
      {"gravity", &Environment::gravity, "m/s²", 0.0, 50.0, "Downward."},
      {"air_density", &Environment::air_density, "kg/m³", 0.0, 20.0,
       "At 0 there is no drag and no wind."},
      {"gusts", &Environment::gusts, "m/s", 0.0, 30.0,
       "The most that the wind leaves its mean along x or y, and half that in z. `seed` sets how."},
      {"contact_memory", &Environment::contact_memory, "MiB", 0.01, 4096.0,
       "Room for contacts and their solver. Only what is used becomes resident."},
  });
  return kTable;
}

int Scene::Find(int id) const { return PositionOf(characters, id); }
int Scene::FindProp(int id) const { return PositionOf(props, id); }
int Scene::FindJoint(int id) const { return PositionOf(joints, id); }

void Scene::LendScenery() {
  physics::Sceneries sceneries;
  for (const Prop& prop : props) {
    const auto& attachment = prop.rigid->attachment;
    if (attachment && !attachment->scenery->solids.empty())
      sceneries.push_back(attachment->scenery);
  }
  if (sceneries != environment.terrain->sceneries())
    environment.terrain =
        std::make_shared<physics::Terrain>(environment.terrain->With(std::move(sceneries)));
}

void Scene::Check() const {
  CheckParameters(environment, "scene");
  Require(environment.wind.norm() <= kStrongestWind, "scene: wind must be at most ", kStrongestWind,
          " m/s");
  Require(environment.terrain && environment.terrain->slope() == environment.slope,
          "scene: the terrain must have the scene's slope");
  std::set<int> ids;
  std::set<std::string> names;
  const auto enrol = [&](const char* kind, int id, const std::string& name) {
    Require(id >= 0 && ids.insert(id).second, kind, " \"", name, "\" needs an id of its own");
    Require(names.insert(name).second, "there is already a ", kind, " named \"", name, "\"");
  };
  for (const Character& character : characters) {
    Require(character.body != nullptr, "character \"", character.name, "\" has no body");
    enrol("character", character.id, character.name);
  }
  for (const Prop& prop : props) {
    Require(prop.rigid != nullptr, "prop \"", prop.name, "\" has no body");
    enrol("prop", prop.id, prop.name);
  }
  for (const Joint& joint : joints) {
    enrol("joint", joint.id, joint.name);
    bool yields = false;
    for (const int end : joint.tie.props) {
      if (end == physics::Tie::kWorld) continue;
      const int index = FindProp(end);
      Require(index >= 0 && !props[index].rigid->pieces.empty(), "joint \"", joint.name,
              "\" must end on props of this scene, or on the world");
      yields |= props[index].rigid->mobility == physics::Rigid::Mobility::kDynamic;
    }
    Require(yields && joint.tie.props[0] != joint.tie.props[1], "joint \"", joint.name,
            "\" needs two different ends, and a dynamic prop at one of them");
  }
}

}  // namespace thew::world
