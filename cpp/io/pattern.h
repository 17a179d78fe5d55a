// Reads the tables of an armour pattern. `docs/armour.md` gives the format.
#pragma once

#include "equipment/armour/pattern.h"
#include "io/reader.h"

namespace thew::io {

inline constexpr std::size_t kMostPlates = 200;

/// Leaves the `plates`, `mail` and `motions` of an armour's values in their standard form.
equipment::Pattern ReadPattern(Value& armour, const Reader& reader);

}  // namespace thew::io
