// From the targets of intents to places, by what the character knows.
#pragma once

#include "control/context.h"
#include "control/intents.h"

namespace thew::control {

/// Empty if the character does not know of it. `Requests::turns_to_seek` then has it look round.
std::optional<Vec3> Locate(const Context& context, const Target& target);

/// Gives a character that seeks a target somewhere to look for it.
void LookRound(const Context& context, Requests& requests);

/// Asks to face a place, and to walk to make up `gap` if that is more than `slack`. Both are in m.
void Approach(const Context& context, const Vec3& place, double gap, double slack,
              Requests& requests);

/// The furthest that the feet go unasked, m.
inline constexpr double kLongestApproach = 2.5;

}  // namespace thew::control
