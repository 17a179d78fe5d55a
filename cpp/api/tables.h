// The structs of `thew.h`, as the tables that `io/` reads.
#pragma once

#include "io/presets.h"
#include "thew/thew.h"

namespace thew::game {

/// It reads TOML with toml++, and warns on the standard error.
io::Reader GameReader();

/// Null for one that is empty.
io::Value TableOf(const Preset& preset);

thew::CharacterDef DefinitionOf(const CharacterDef& character);
thew::PropDef DefinitionOf(const PropDef& prop, const Terrain& terrain);

struct ReadScene {
  SceneDef scene;
  std::string key;  ///< The same for equal settings.
};

ReadScene DefinitionOf(const Setting& setting);

}  // namespace thew::game
