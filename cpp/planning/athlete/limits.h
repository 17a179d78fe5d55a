// The commands that the athlete has practised. A controller asks it for no others.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "base/math.h"
#include "planning/athlete/layout.h"

namespace thew::planning::athlete {

using Range = std::array<double, 2>;

inline constexpr double kDeepestCrouch = 0.95;
inline constexpr Range kLeansForward{-0.3, 0.9};  ///< rad.
inline constexpr Range kLeansLeft{-0.4, 0.4};
inline constexpr Range kTwists{-0.7, 0.7};
inline constexpr Range kJumps{0.1, 0.45};  ///< m.
inline constexpr double kOverJump = 1.25;  ///< The height that it aims at, over that of its flight.
inline constexpr Range kGravities{1.5, 16.0};  ///< m/s².
inline constexpr Style<Range> kStyleRanges{.step_width = {-0.08, 0.17},
                                           .clearance = {-0.013, 0.18},
                                           .cadence = {-0.2, 0.4},
                                           .run_speed = {-0.7, 0.7},
                                           .arm_swing = {-0.35, 0.65}};

/// The speed that is worth asking for on ground of this friction, m/s. It bounds a turn too, rad/s.
inline double FastestOn(double friction, double gravity) {
  constexpr double kFlatOut = 8.0;
  const double heaviness = gravity / kEarthGravity;
  return std::min(kFlatOut, 0.3 + 45.0 * Square(friction)) *
         std::min(std::sqrt(heaviness), 1.0 / heaviness);
}

}  // namespace thew::planning::athlete
