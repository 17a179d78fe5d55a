// From the targets of intents to places, by what the character knows.
#pragma once

#include "control/intents.h"
#include "sense/percept.h"

namespace thew {

/// In place of a target that it does not know, it is given somewhere to look for it.
/// @param patience s for which it waits before that, as what it has seen may still be on its way.
Sightings LocateAll(const Percept& percept, const Body& body, const Intents& intents,
                    double patience);

}  // namespace thew
