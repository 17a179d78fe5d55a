// What a policy is told of its body, and what its actions move.
#pragma once

#include <string>
#include <vector>

#include "planning/cost.h"

namespace thew::planning {

/// Numbers that a mirror keeps, and those that it negates.
using Observations = std::array<std::vector<Node>, 2>;

/// The body's own, which do not depend on where it is or which way it faces.
Observations BodyObservations(Formula& formula);
/// The cost's cues. Unless it is symmetric, also the time, the place, the inputs and the memory, as
/// far as it depends on them.
Observations TaskObservations(Cost& cost);

/// An aim of the reflex is its joint's rest angle, plus each of its wires' `gain` times an action.
struct Wire {
  static constexpr int kAlways = -1;  ///< An action that is always 1.

  int action = kAlways;  ///< A mirror keeps the first half of them, and negates the second.
  std::string joint;     ///< A body may lack it, as most lack those of wings.
  double gain = 0.0;     ///< rad.
};

std::vector<Wire> StandardWires();

}  // namespace thew::planning
