// From the contacts of props, and between characters, to hits and wounds.
#pragma once

#include "world/tick_context.h"

namespace thew {

/// Adds the contacts of a group's physics step, which began at `time`, to that group's meetings.
void NoteMeetings(const Present& present, std::span<const Contact> contacts, double time,
                  double step, std::vector<Meeting>& meetings);

/// After a tick: tells of each impact that is over, wounds whom it struck, and names the binds.
void TellImpacts(const Present& present);

}  // namespace thew
