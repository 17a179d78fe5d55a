// Whole-body programs from a real motion, in the form that other solvers take, with our own times.
#pragma once

#include <vector>

#include "world/world.h"

namespace thew::sim {

struct SolvedQp {
  Matrix hessian;
  Vector gradient;
  Matrix rows;
  Matrix bounds;  ///< For each row: lower, upper and compliance.
  Vector guess;   ///< For each row, its side in the solve before.
  Vector sides;   ///< And in this one.
  Vector solution;
  double warm = 0.0;  ///< Seconds that the solve takes from `guess`.
  double cold = 0.0;  ///< With no guess.
};

/// The program of one character in every `stride` of the next `ticks`, unless it is limp then.
/// Each time is the least of `repeats`.
std::vector<SolvedQp> MeasureSolves(const world::World& start, int index, int ticks, int stride,
                                    int repeats);

}  // namespace thew::sim
