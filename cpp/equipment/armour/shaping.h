// Shapes a pattern's plates to a body's flesh, before they are cut back for its motions. All is
// worked out for the left side, in the frame of the plate's segment.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "body/body.h"
#include "equipment/armour/pattern.h"

namespace thew::equipment {

/// Lines of points on the outer face, side by side and anticlockwise from outside.
using PlateLines = std::vector<std::vector<Vec3>>;

/// One link in another's frame, with every joint at zero.
Frame FrameAtZero(const physics::Skeleton& skeleton, int link, int seen_from);

/// @throws std::invalid_argument if there is no flesh to shape it to.
PlateLines ShapePlate(const body::Body& body, int link, int anchor, const PlatePattern& plate,
                      const body::SuitSpec& spec);

/// Of a plate that moves. @throws std::invalid_argument.
std::optional<Hinge> HingeOf(const physics::Skeleton& skeleton, int link, const PlatePattern& plate,
                             const PlateLines& lines);

}  // namespace thew::equipment
