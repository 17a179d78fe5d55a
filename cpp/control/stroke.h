// A stroke from the intent that starts it to its end, and its aim at a target that moves.
#pragma once

#include "control/fencing.h"

namespace thew {

/// Starts the stroke that `Attack` asks for, bends it to its target, or ends it.
void FollowAttack(const Context& context, Fencing& fencing);

/// How long the stroke is expected to take over the rest of its path, s.
double TimeToGo(const Context& context, const Chest& chest, const Stroke& stroke);

/// The target in the chest's frame, when the stroke will get there.
Vec3 Foreseen(const Context& context, const Chest& chest, const Stroke& stroke);

/// The stroke's path to where its target will be when it arrives. @pre It is not a throw.
StrokePath PathOf(const Context& context, const Chest& chest, const Stroke& stroke);

/// From the hand to the place on its weapon that meets the target of such an attack, m.
double StrikingLength(const Held& held, Attack::Kind kind);

/// Ends the stroke. If it has been loosed, the weapon follows through.
void EndStroke(const Context& context, Fencing& fencing);

}  // namespace thew
