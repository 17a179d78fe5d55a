#include "world/solvers.h"

#include <algorithm>

namespace thew::world {

void Solvers::Add(const body::Body& body, const body::Dynamics& model) {
  std::vector<control::WholeBody>& shapes = workers_[0];
  const auto found = std::ranges::find_if(
      shapes, [&](const control::WholeBody& solver) { return solver.Serves(body, model); });
  shape_of_.push_back(static_cast<int>(found - shapes.begin()));
  if (found == shapes.end()) shapes.emplace_back(body, model);
}

void Solvers::Worker(int workers) {
  while (std::ssize(workers_) < workers) workers_.push_back(workers_[0]);
}

}  // namespace thew::world
