// The shapes of each segment, which are both drawn and collided.
#pragma once

#include <vector>

#include "body/anthropometry.h"
#include "physics/model.h"

namespace thew::body {

/// Paired segments are the left ones. Segments that are not joined stay clear of each other at
/// rest, so no pair has to be left out of collision.
struct SegmentShapes {
  SegmentShapes(const Build& build, const Proportions& sizes);

  std::vector<physics::Shape> hip, spine_lower, spine_upper, neck, head;
  std::vector<physics::Shape> shoulder, upper_arm, lower_arm, hand;
  std::vector<physics::Shape> thigh, shin, foot, toes;
};

}  // namespace thew::body
