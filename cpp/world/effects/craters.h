// Ground that gives way.
#pragma once

#include "world/tick_context.h"

namespace thew::world {

/// Makes a crater wherever a character has pressed the terrain harder than its surface bears.
/// @pre The character's `strain` is up to date.
void BreakGround(const TickContext& context, int index);

}  // namespace thew::world
