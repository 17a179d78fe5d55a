// From the contacts of props, and between characters, to hits and wounds.
#pragma once

#include "world/tick_context.h"

namespace thew::world {

/// Adds the contacts of a group's physics step, which began at `time`, to that group's meetings.
void NotePairs(const TickContext& context, std::span<const physics::Contact> contacts, double time,
               double step, std::vector<ContactPair>& pairs);

/// After a tick: tells of each impact that is over, wounds whom it struck, and names the binds.
void TellImpacts(const TickContext& context);

}  // namespace thew::world
