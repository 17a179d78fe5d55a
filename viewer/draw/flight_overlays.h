// The overlays of flight.
#pragma once

#include "draw/canvas.h"

namespace thew::viewer {

void DrawAirflow(const Canvas& canvas);
void DrawLift(const Canvas& canvas);
void DrawDarkfire(const Canvas& canvas);

/// These are part of the terrain, and so are always drawn.
void DrawCraters(const Canvas& canvas);

}  // namespace thew::viewer
