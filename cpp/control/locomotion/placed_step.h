// A step whose place is given. Only the pressure and the timing are then free to keep the balance.
#pragma once

#include "control/locomotion/placement.h"

namespace thew::control {

/// The nearest to `asked` that the leg can reach, from where the other foot stands.
Vec2 ReachablePlace(const Context& context, const Gait& gait, const FootPlacement& asked);

/// How long its swing should take, s.
double SwingTimeOf(const Context& context, const Gait& gait, const FootPlacement& asked);

/// The pressure and the timing that land it with the capture point well between the feet, so that
/// the body can either stop there or go on. Its cost is the square of the miss.
/// @param sole The standing foot's patch.
Placement PlaceAsAsked(const Context& context, const Pace& pace, const Gait& gait,
                       const ContactPatch& sole, const Footstep& step);

/// The time before the foot of such a step lifts, or that of a leg that is to be free.
struct WeightShift {
  Vec2 pressure;
  bool is_ready;  ///< Whether the standing foot could see the step through by itself.
};

WeightShift ShiftWeight(const Context& context, const Gait& gait, const Polygon& support,
                        const ContactPatch& sole, const Footstep& step);

}  // namespace thew::control
