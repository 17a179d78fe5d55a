// The cost of control, against MuJoCo alone going through the same motion.
#pragma once

#include "world/world.h"

namespace thew {

struct Cost {
  double controlled = 0.0;  ///< Seconds of processor time for whole ticks.
  double bare = 0.0;        ///< For `mj_step` alone, replaying their joint torques.
  double divergence = 0.0;  ///< Largest difference between the two final poses.
};

/// Times the next `ticks` both ways, alternately, and keeps the least of `repeats` for each.
/// @pre No push is under way or waiting: the replay has only torques.
Cost MeasureCost(const World& start, int ticks, int repeats);

}  // namespace thew
