// Opens what earlier releases stored. `docs/files.md` says what becomes of each part.
#pragma once

#include "control/gains.h"
#include "io/reader.h"
#include "world/flat_state.h"

namespace thew::io {

/// A table of gains, with those of format 1 turned into their successors. One that has none is
/// dropped, with a warning if it had been changed.
/// @param others The values of the gains that the table does not give.
/// @throws UnknownName, with the successor, if it is a program that gives one of format 1.
Value MigrateGains(const Value& gains, const Reader& reader, const control::GainSet& others = {});

/// A state with its intents and gains as this release holds them.
world::FlatState MigrateState(const world::FlatState& state, const Reader& reader);

}  // namespace thew::io
