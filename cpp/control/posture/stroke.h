// A stroke's path, and its aim at a target that moves.
#pragma once

#include "control/posture/wielding_state.h"

namespace thew::control {

/// How long the stroke is expected to take over the rest of its path, s.
double TimeToGo(const Context& context, const Chest& chest, const Stroke& stroke);

/// The target in the chest's frame, when the stroke will get there.
Vec3 Foreseen(const Context& context, const Chest& chest, const Stroke& stroke);

/// The stroke's path to where its target will be when it arrives. @pre It is not a throw.
StrokePath PathOf(const Context& context, const Chest& chest, const Stroke& stroke);

/// From the hand to the place on its weapon that meets the target of such an attack, m.
double StrikingLength(const equipment::Held& held, Stroke::Kind kind);

}  // namespace thew::control
