// The overlays of armour.
#pragma once

#include "draw/canvas.h"

namespace thew::viewer {

void DrawCoverage(const Canvas& canvas);
void DrawClearances(const Canvas& canvas);
void DrawStrapLoads(const Canvas& canvas);
void DrawDamage(const Canvas& canvas);

}  // namespace thew::viewer
