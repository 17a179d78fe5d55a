// How finely a world is stepped and controlled. A tick has the same length in every tier.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "world/scene.h"

namespace thew::world {

enum class Quality : std::uint8_t { kHigh, kMedium, kLow };

inline constexpr std::array<std::string_view, 3> kQualityNames{"high", "medium", "low"};

/// Physics steps in each tick.
constexpr int StepsPerTick(Quality quality) { return quality == Quality::kHigh ? kSubsteps : 1; }

/// Ticks from one run of a controller to the next.
constexpr int TicksPerControl(Quality quality) { return quality == Quality::kLow ? 2 : 1; }

}  // namespace thew::world
