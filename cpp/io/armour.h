// Armour as a preset: a pattern, the suit that is made from it, and that suit's condition.
#pragma once

#include <memory>
#include <optional>

#include "io/presets.h"

namespace thew::io {

/// See `ReadPreset`.
void MergeArmour(const Value& base, const Value& changes, const Reader& reader, Value& values);

/// Itself if it is a suit, or else one that is made to measure.
Preset SuitFor(const Preset& armour, const Preset& build, const Reader& reader);

struct Dressed {
  std::shared_ptr<const body::Body> body;  ///< Equal ones mostly share one.
  std::optional<sim::SuitCondition> condition;
};

/// From the values of a suit and of a build.
Dressed DressedIn(const Value& suit, const Value& build, const Reader& reader);

}  // namespace thew::io
