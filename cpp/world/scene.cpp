#include "world/scene.h"

#include <algorithm>
#include <array>

namespace thew {
namespace {

constexpr double kStrongestWind = 100.0;  ///< m/s.

}  // namespace

template <>
std::span<const Parameter<Environment>> Parameters<Environment>() {
  static constexpr auto kTable = std::to_array<Parameter<Environment>>({
      {"slope", &Environment::slope, "rad", -0.8, 0.8, "The ground rises along +x at this angle."},
      {"gravity", &Environment::gravity, "m/s²", 0.0, 50.0, "Downward."},
      {"air_density", &Environment::air_density, "kg/m³", 0.0, 20.0,
       "At 0 there is no drag and no wind."},
      {"contact_memory", &Environment::contact_memory, "MiB", 0.01, 4096.0,
       "Room for contacts and their solver. Only what is used becomes resident."},
  });
  return kTable;
}

int Scene::Find(int id) const {
  const auto found = std::ranges::find(characters, id, &Character::id);
  return found == characters.end() ? -1 : static_cast<int>(found - characters.begin());
}

void Scene::Check() const {
  CheckParameters(environment, "scene");
  Require(environment.wind.norm() <= kStrongestWind, "scene: wind must be at most ", kStrongestWind,
          " m/s");
  Require(environment.terrain && environment.terrain->slope() == environment.slope,
          "scene: the terrain must have the scene's slope");
  for (const Character& character : characters) {
    Require(character.body != nullptr, "character \"", character.name, "\" has no body");
    Require(character.id >= 0 && std::ranges::count(characters, character.id, &Character::id) == 1,
            "character \"", character.name, "\" needs an id of its own");
    Require(std::ranges::count(characters, character.name, &Character::name) == 1,
            "there is already a character named \"", character.name, "\"");
  }
}

}  // namespace thew
