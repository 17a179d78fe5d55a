// Ties that break, and triggers that are entered.
#pragma once

#include "world/tick_context.h"

namespace thew::world {

/// After a tick: breaks each tie whose mean force was over its limit.
void BreakTies(const TickContext& context);

/// After a group's physics step, which ends at `time`: tells of all that has entered or left one of
/// its triggers.
void WatchTriggers(const TickContext& context, const physics::Members& members, double time,
                   std::vector<TriggerOverlap>& inside);

}  // namespace thew::world
