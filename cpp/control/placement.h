// Where and when a step should land, and where the standing foot should press until then.
#pragma once

#include "control/gait.h"
#include "control/step.h"

namespace thew {

struct Placement {
  double duration = 0.0;  ///< s from lifting to landing.
  Vec2 place = Vec2::Zero();
  double yaw = 0.0;
  Vec2 pressure = Vec2::Zero();
  bool crosses = false;
  double departure = 0.0;  ///< m from the gait, but for what the terrain forces.
  double cost = 0.0;       ///< m². Zero for the undisturbed walk.
};

/// The least departure from the gait, in pressure, place and time together, that lands with the
/// capture point where the following steps need it.
/// @param sole The standing foot's patch.
Placement PlaceStep(const Context& context, const Balance& balance, const Pace& pace,
                    const Gait& gait, const Patch& sole, const Step& step);

}  // namespace thew
