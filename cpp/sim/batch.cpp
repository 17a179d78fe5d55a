#include "sim/batch.h"

#include <algorithm>

namespace thew::sim {

void AdvanceAll(std::span<Job> jobs, int threads) {
  const auto count = static_cast<int>(jobs.size());
  ThreadPool(std::max(std::min(threads, count), 1)).Run(count, [&](int i) {
    try {
      jobs[i].simulation->Advance(jobs[i].ticks);
    } catch (const SimulationError& error) {
      jobs[i].failure = error.what();
    }
  });
}

}  // namespace thew::sim
