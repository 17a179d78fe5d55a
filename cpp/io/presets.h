// Builds, controllers, surfaces, materials, weapons and armour: a preset or a file, then changes.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/reader.h"
#include "sim/definitions.h"

namespace thew::io {

struct Preset {
  std::string label;
  Value values;  ///< All of them, so that it depends on no other.

  /// As a run holds it. `ReadPreset` takes this too.
  [[nodiscard]] Value Stored() const { return {{"label", label}, {"values", values}}; }
};

/// @param kind "build", "controller", "surface", "material", "weapon" or "armour".
Names PresetNames(std::string_view kind);

/// @param given A preset's name, a file's, a stored preset, or a table that may start from one of
///   those as its `preset`.
Preset ReadPreset(std::string_view kind, const Value& given, const Reader& reader);

// From the values of a preset.

/// Equal builds mostly share one.
std::shared_ptr<const body::Body> BodyOf(const Value& build);
/// The reverse.
Preset BuildOf(const body::Body& body);
control::GainSet GainSetOf(const Value& controller);
sim::SurfaceDef SurfaceOf(const Preset& surface);

/// Every build has the names of the first, and one with wings those of the second.
const body::Body& HumanBody();
const body::Body& WingedBody();

}  // namespace thew::io
