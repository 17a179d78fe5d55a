// Reads the setting of a scene, and its characters.
#pragma once

#include "io/reader.h"
#include "sim/definitions.h"

namespace thew::io {

// Each leaves its table in its standard form, which depends on no preset or file.

/// With nothing in it but its `ground`, its `wind`, its `seed` and its parameters.
sim::SceneDef ReadSetting(Value& setting, const Reader& reader);

/// The arguments of Python's `Scene.add_character`.
Names CharacterKeys();
/// Its `armour` becomes a suit, and `tailored` says whether that was made for it.
sim::CharacterDef ReadCharacter(Value& character, const Reader& reader);

}  // namespace thew::io
