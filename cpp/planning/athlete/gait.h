// The athlete's networks, and their file. `docs/files.md` gives the format.
#pragma once

#include "planning/skill_file.h"

namespace thew::planning::athlete {

struct Gait {
  /// @throws std::invalid_argument that says what is wrong.
  static Gait In(const Tensors& tensors);
  [[nodiscard]] Tensors ToTensors() const;

  Network policy;
  /// Its first output is the mean reward to come, and its second the log odds of a fall.
  Network critic;
};

/// `controllers/athlete.py` has its cost.
const Gait& ShippedGait();

}  // namespace thew::planning::athlete
