// Reads props, attached models and joints. `docs/props.md` lists their fields.
#pragma once

#include <string>

#include "io/reader.h"
#include "sim/definitions.h"

namespace thew::io {

/// For something in a scene, whose name events and queries give beside those of the ground.
std::string SceneName(const Value& name, std::string_view what);

Names PropKeys();
Names JointKeys();

// Each leaves `fields` in their standard form, which depends on no preset, file or scene.

/// @param terrain Gives the floor for a position that has no height.
sim::PropDef ReadProp(const Value& name, Value& fields, const physics::Terrain& terrain,
                      const Reader& reader);
/// `fields` has the text of its `mjcf`, and its place.
sim::PropDef ReadModel(const Value& name, Value& fields);
/// @param scene Has its ends.
sim::JointDef ReadJoint(const Value& name, Value& fields, const sim::SceneDef& scene);

/// A weapon or a shield that starts in a hand. @param weapon The values of its preset.
sim::PropDef EquipmentOf(const std::string& name, const Value& weapon);

}  // namespace thew::io
