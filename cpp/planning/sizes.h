// What a world of the planning model has room for.
#pragma once

namespace thew::planning {

inline constexpr int kMostLinks = 28;
inline constexpr int kMostAxes = 56;
inline constexpr int kMostMuscles = 2 * kMostAxes;
inline constexpr int kMostSegments = 30;
inline constexpr int kMostSpheres = 128;
/// For what it bears, each hand and forearm ends with so many spheres.
inline constexpr int kHeldSpheres = 4;
inline constexpr int kMostPairs = 128;
inline constexpr int kMostPanels = 6;
inline constexpr int kMostObstacles = 12;
inline constexpr int kMemorySize = 16;
inline constexpr int kMostInputs = 16;
inline constexpr int kActionCount = 32;
inline constexpr int kHalfActions = kActionCount / 2;  ///< See `Network`.
inline constexpr int kMostWants = 16;                  ///< Terms of a cost that are no manners.

}  // namespace thew::planning
