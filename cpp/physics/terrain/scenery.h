// The terrain's part of the MJCF.
#pragma once

#include "physics/mjcf/xml.h"
#include "physics/terrain/terrain.h"

namespace thew::physics {

void WriteAssets(Xml& xml, const Terrain& terrain);

/// The light, the ground and the solids that stay still.
void WriteFixedScenery(Xml& xml, const Terrain& terrain);

/// A body on three slides for each solid that moves. Its name begins with "/route", and its `user`
/// numbers are its `Route`.
void WriteMovingScenery(Xml& xml, const Terrain& terrain);

}  // namespace thew::physics
