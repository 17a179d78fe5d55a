// The panel on the right: the selected segment's joints and muscles, and any channel to plot.
#pragma once

#include "app/desk.h"

namespace thew::viewer {

/// @pre A segment is selected.
void DrawInspector(Desk& desk, float height);

}  // namespace thew::viewer
