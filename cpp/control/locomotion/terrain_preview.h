// What the ground ahead holds for a body that is on its way.
#pragma once

#include <limits>

#include "control/context.h"

namespace thew::control {

struct TerrainPreview {
  static constexpr double kFar = std::numeric_limits<double>::infinity();

  double grade = 0.0;      ///< The steepest rise or fall, for each metre.
  double ledge = 0.0;      ///< The highest step up or down that can be walked, m.
  double climb = 0.0;      ///< The highest step up that lies ahead, m.
  double tread = kFar;     ///< The distance between two such steps, m.
  double wall = kFar;      ///< How far off there is something that cannot be climbed, m.
  double headroom = kFar;  ///< The least, m.
};

/// Looks along a velocity, further for a faster one.
TerrainPreview LookAhead(const Context& context, const sense::Balance& balance,
                         const Vec2& velocity);

/// The interval of distances along `along` from a sole's centre at `place` within which the sole
/// would lie on even ground: the one nearest to `place`, or all distances if there is none.
/// @param level The height from which the foot comes, m.
Vec2 Foothold(const Context& context, const Vec2& place, double yaw, const Vec2& along,
              double level);

/// The ground for a foot that comes from `level`: the highest within a step's height of that.
physics::Spot Treadable(const Context& context, const Vec2& place, double level);

}  // namespace thew::control
