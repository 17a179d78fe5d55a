// How what the AI or assistance chooses is joined to a character's own intents.
#pragma once

#include "control/intents.h"

namespace thew {

/// A choice fills in only what `own` leaves free, down to each part of a `Move`.
Intents WithDelegated(Intents own, const Intents& delegated);

}  // namespace thew
