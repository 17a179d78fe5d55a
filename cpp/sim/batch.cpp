#include "sim/batch.h"

#include <algorithm>

namespace thew {

void AdvanceAll(std::span<Errand> errands, int threads) {
  const auto count = static_cast<int>(errands.size());
  Crew(std::max(std::min(threads, count), 1)).Run(count, [&](int i) {
    try {
      errands[i].simulation->Advance(errands[i].ticks);
    } catch (const SimulationError& error) {
      errands[i].failure = error.what();
    }
  });
}

}  // namespace thew
