// Ties that break, and triggers that are entered.
#pragma once

#include "world/present.h"

namespace thew {

/// After a tick: breaks each tie whose mean force was over its limit.
void BreakTies(const Present& present);

/// After a physics step that ends at `time`: tells of all that has entered or left a trigger.
void WatchTriggers(const Present& present, double time);

}  // namespace thew
