// Taking hold, keeping hold and letting go.
#pragma once

#include <array>

#include "world/tick_context.h"

namespace thew::world {

/// After a tick: the grips tire and slip, hands open and close, and the intents for one act end.
/// @param wrenches The mean that each hand put on its prop.
/// @param finished The acts that the controller has just done, if it ran.
void WorkHands(const TickContext& context, int index, const std::array<Vec6, 2>& wrenches,
               const control::Intents* finished);

/// Where a palm should go to take hold of a prop.
Vec3 GrabbingPlace(const Scene& scene, const physics::Engines& engines, int prop);

equipment::Holdings HoldingsOf(const Scene& scene, const body::Body& body,
                               const std::array<equipment::Hand, 2>& hands);

/// A hand as the engine takes it.
physics::Hold HoldOf(const Scene& scene, const body::Body& body, int side,
                     const equipment::Hand& hand);

}  // namespace thew::world
