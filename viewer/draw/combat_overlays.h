// Overlays for a fight.
#pragma once

#include "draw/canvas.h"

namespace thew::viewer {

/// The fan that the outer half of each weapon has lately swept, where it moved fast.
void DrawSweeps(const Canvas& canvas);
/// A burst where it last struck or was struck, whose size follows the energy.
void DrawHits(const Canvas& canvas);
/// From what is held, through the arms and the trunk, to the feet. Thickness follows the force.
void DrawForcePath(const Canvas& canvas);
/// Where each candidate of the last search has the head, with a bar for each term that costs it.
void DrawCandidates(const Canvas& canvas);

}  // namespace thew::viewer
