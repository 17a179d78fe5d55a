// Where and when a step should land, and where the standing foot should press until then.
#pragma once

#include "control/locomotion/footstep.h"
#include "control/locomotion/gait.h"

namespace thew::control {

struct Placement {
  double duration = 0.0;  ///< s from lifting to landing.
  Vec2 place = Vec2::Zero();
  double yaw = 0.0;
  Vec2 pressure = Vec2::Zero();
  bool crosses = false;
  bool is_as_asked = false;
  double departure = 0.0;  ///< m from the gait, but for what the terrain forces.
  double cost = 0.0;       ///< m². Zero for the undisturbed walk.
};

/// The least departure from the gait, in pressure, place and time together, that lands with the
/// capture point where the following steps need it.
/// @param sole The standing foot's patch. @param capture The point that the feet must get under.
Placement PlaceStep(const Context& context, const sense::Balance& balance, const Pace& pace,
                    const Gait& gait, const ContactPatch& sole, const Footstep& step,
                    const Vec2& capture);

}  // namespace thew::control
