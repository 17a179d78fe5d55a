// From the contacts of props, and between characters, to hits and wounds.
#pragma once

#include "world/present.h"

namespace thew {

/// Adds the contacts of a physics step that began at `time` to the state's meetings.
void NoteMeetings(const Present& present, double time, double step);

/// After a tick: tells of each impact that is over, wounds whom it struck, and names the binds.
void TellImpacts(const Present& present);

}  // namespace thew
