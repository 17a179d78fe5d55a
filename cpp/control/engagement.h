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

/// The stroke's path to where its target will be when it arrives. @pre It is not a throw.
StrokePath PathOf(const Context& context, const Chest& chest, const Stroke& stroke);

/// From the hand to the place on its weapon that meets the target of such an attack, m.
double StrikingLength(const Held& held, Attack::Kind kind);

/// Ends the stroke. If it has been loosed, the weapon follows through.
void EndStroke(const Context& context, Fencing& fencing);

}  // namespace thew
