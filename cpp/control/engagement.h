// What attacks, binds and grabs ask of the rest of the body, as the intents that a user could give.
#pragma once

#include "control/fencing.h"
#include "control/pace.h"
#include "control/trunk.h"

namespace thew {

/// Whether any of this is needed. If not, `Engage` would change nothing.
bool IsEngaged(const Percept& percept, const Intents& intents, const Fencing& fencing);

/// Starts, follows, looses or drops the stroke, and adds the footwork and the reaches that the
/// intents imply. A `Move`, `Face` or `Reach` that is asked for is left as it is.
/// @param friction That which it believes to be underfoot.
void Engage(const Context& context, const Pace& pace, const Carriage& carriage, double friction,
            Fencing& fencing, Intents& intents, Sightings& sightings);

}  // namespace thew
