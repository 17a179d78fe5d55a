// Reads the pieces of a terrain. `docs/terrain.md` describes each.
#pragma once

#include "io/reader.h"
#include "sim/definitions.h"

namespace thew::io {

/// Leaves `piece`, a table with a `kind`, in its standard form.
sim::TerrainDef ReadTerrain(Value& piece, const Reader& reader);

}  // namespace thew::io
