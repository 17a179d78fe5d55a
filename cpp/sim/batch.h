// Advances many simulations at once.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "sim/simulation.h"

namespace thew::sim {

struct Job {
  Simulation* simulation = nullptr;
  int ticks = 0;
  std::optional<std::string> failure;  ///< Set to the message of a `SimulationError`.
};

/// Does each errand on one of `threads` threads, of which the caller's is one. The results do not
/// depend on which. No thread outlives the call, so a process may fork between calls.
/// @pre No simulation is in two errands.
void AdvanceAll(std::span<Job> jobs, int threads);

}  // namespace thew::sim
