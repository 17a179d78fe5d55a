// The constants of a wing's lift and drag, for the world and for the planning model.
#pragma once

namespace thew::body::wing_laws {

inline constexpr double kMostLift = 1.5;
inline constexpr double kProfileDrag = 0.026;
inline constexpr double kSpanEfficiency = 0.85;
inline constexpr double kLatestStall = 0.31;  ///< rad.
inline constexpr double kStallWidth = 0.14;   ///< rad over which the flow leaves a wing.
inline constexpr double kBroadside = 1.3;     ///< The coefficient of a flat plate's normal force.
// The panels of a folded wing shelter each other, and together make one stubby plate.
inline constexpr double kFoldedArea = 0.4;
inline constexpr double kFoldedAspect = 1.5;

}  // namespace thew::body::wing_laws
