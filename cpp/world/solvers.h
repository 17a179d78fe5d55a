// The whole-body solvers of a world. Characters of one shape take turns with one on each thread,
// so that its matrices stay in the cache.
#pragma once

#include <vector>

#include "control/solve/whole_body.h"

namespace thew::world {

class Solvers {
 public:
  /// For the next character. @pre No seat has been added.
  void Add(const body::Body& body, const body::Dynamics& model);
  /// Makes sure of this many seats of a `ThreadPool`. There is always one.
  void Worker(int workers);
  [[nodiscard]] control::WholeBody& For(int worker, int character) {
    return workers_[worker][shape_of_[character]];
  }

 private:
  std::vector<int> shape_of_;
  std::vector<std::vector<control::WholeBody>> workers_{1};  ///< Each has one for each shape.
};

}  // namespace thew::world
