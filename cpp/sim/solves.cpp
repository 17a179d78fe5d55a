#include "sim/solves.h"

#include <algorithm>
#include <chrono>
#include <limits>

namespace thew::sim {
namespace {

/// The least time of a solve from `guess`. It leaves the answer in `work`.
double TimeSolve(const control::PosedQp& posed, const Vector& guess, int repeats,
                 control::PosedQp& work) {
  using Clock = std::chrono::steady_clock;
  double least = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < repeats; ++repeat) {
    work = posed;
    work.sides = guess;
    const Clock::time_point begin = Clock::now();
    work.qp.Solve(work.size, work.sides);
    least = std::min(least, std::chrono::duration<double>(Clock::now() - begin).count());
  }
  return least;
}

SolvedQp Measured(control::PosedQp& posed, int repeats) {
  const int size = posed.size;
  control::PosedQp work = posed;
  SolvedQp solved;
  solved.cold = TimeSolve(posed, Vector::Zero(posed.sides.size()), repeats, work);
  solved.warm = TimeSolve(posed, posed.sides, repeats, work);
  solved.solution = work.qp.solution().head(size);

  solved.gradient = posed.qp.gradient().head(size);
  solved.hessian.setZero(size, size);
  for (int i = 0; i < size; ++i) {
    const std::span<const int> lineage = posed.qp.Lineage(i);
    for (std::size_t k = 0; k < lineage.size(); ++k)
      solved.hessian(i, lineage[k]) = solved.hessian(lineage[k], i) = posed.qp.Hessian(i)[k];
  }

  const std::span<const control::TreeQp::Row> rows = posed.qp.rows();
  const auto count = std::ranges::count_if(rows, [](const auto& row) { return row.count > 0; });
  solved.rows.setZero(count, size);
  solved.bounds.resize(count, 3);
  solved.guess.resize(count);
  solved.sides.resize(count);
  for (int i = 0, at = 0; i < std::ssize(rows); ++i) {
    const control::TreeQp::Row& row = rows[i];
    if (row.count == 0) continue;
    solved.rows.row(at).segment(row.first, row.count) =
        posed.qp.coefficients().row(i).segment(row.first, row.count);
    solved.bounds.row(at) << row.lower, row.upper, row.compliance;
    solved.guess[at] = posed.sides[i];
    solved.sides[at++] = work.sides[i];
  }
  return solved;
}

}  // namespace

std::vector<SolvedQp> MeasureSolves(const world::World& start, int index, int ticks, int stride,
                                    int repeats) {
  Require(ticks > 0 && stride > 0 && repeats > 0, "there is nothing to time");
  std::vector<control::PosedQp> posed;
  world::World world(start.scene(), start.state());
  std::vector<SolvedQp> solved;
  for (int tick = 0; tick < ticks; ++tick) {
    world.TapSolves(index, tick % stride == 0 ? &posed : nullptr);
    world.Tick();
    for (control::PosedQp& each : posed) solved.push_back(Measured(each, repeats));
    posed.clear();
  }
  return solved;
}

}  // namespace thew::sim
