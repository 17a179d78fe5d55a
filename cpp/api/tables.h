// The structs of `thew.h`, as the tables that `io/` reads.
#pragma once

#include "io/presets.h"
#include "thew/thew.h"

namespace thew::game {

/// It reads TOML with toml++, and warns on the standard error.
io::Reader GameReader();
std::string ReadFile(const std::filesystem::path& path, std::size_t most_bytes);

/// Null for one that is empty.
io::Value TableOf(const Preset& preset);

sim::CharacterDef DefinitionOf(const CharacterDef& character);
sim::PropDef DefinitionOf(const PropDef& prop, const physics::Terrain& terrain);

struct ReadScene {
  sim::SceneDef scene;
  std::string key;  ///< The same for equal settings.
};

ReadScene DefinitionOf(const Setting& setting);

}  // namespace thew::game
