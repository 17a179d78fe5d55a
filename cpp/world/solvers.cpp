#include "world/solvers.h"

#include <algorithm>

namespace thew {

void Solvers::Add(const Body& body, const Dynamics& model) {
  std::vector<WholeBody>& shapes = workers_[0];
  const auto found = std::ranges::find_if(
      shapes, [&](const WholeBody& solver) { return solver.Serves(body, model); });
  shape_of_.push_back(static_cast<int>(found - shapes.begin()));
  if (found == shapes.end()) shapes.emplace_back(body, model);
}

void Solvers::Worker(int workers) {
  while (std::ssize(workers_) < workers) workers_.push_back(workers_[0]);
}

}  // namespace thew
