// How what the AI or assistance chooses is joined to a character's own intents.
#pragma once

#include "control/intents.h"

namespace thew::world {

/// A choice fills in only what `own` leaves free, down to each part of a `Move`.
control::Intents WithDelegated(control::Intents own, const control::Intents& delegated);

}  // namespace thew::world
