#include "world/solvers.h"

#include <algorithm>

namespace thew {

void Solvers::Add(const Body& body, const Dynamics& model) {
  std::vector<WholeBody>& shapes = seats_[0];
  const auto found = std::ranges::find_if(
      shapes, [&](const WholeBody& solver) { return solver.Serves(body, model); });
  shape_of_.push_back(static_cast<int>(found - shapes.begin()));
  if (found == shapes.end()) shapes.emplace_back(body, model);
}

void Solvers::Seat(int seats) {
  while (std::ssize(seats_) < seats) seats_.push_back(seats_[0]);
}

}  // namespace thew
