// The cost of control, against MuJoCo alone going through the same motion.
#pragma once

#include "search/reduced_model.h"
#include "world/world.h"

namespace thew::sim {

struct Cost {
  /// Seconds of processor time for whole ticks, or by the clock if threads share them.
  double controlled = 0.0;
  double bare = 0.0;        ///< For `mj_step` alone, replaying their torques and any lift.
  double divergence = 0.0;  ///< Largest difference between the two final poses.
};

/// Times the next `ticks` both ways, alternately, and keeps the least of `repeats` for each.
/// @pre No push is under way or waiting: the replay has only torques.
Cost MeasureCost(const world::World& start, int ticks, int repeats, ThreadPool& pool);

/// The reduced model's times, s, for what one character faces now. Each is the least of `repeats`.
struct ReducedModelCost {
  double rollouts = 0.0;  ///< Of `kLanes` dodges, with their scores.
  double whole = 0.0;     ///< A search by it, with its setting up, its drawing and its sorting.
  search::Lanes scores{};
};

ReducedModelCost MeasureReducedModel(const world::World& world, int index, int repeats);

}  // namespace thew::sim
