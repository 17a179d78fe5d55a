#include "sim/batch.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace thew {

void AdvanceAll(std::span<Errand> errands, int threads) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr unexpected;
  std::once_flag first_unexpected;
  const auto work = [&] {
    for (std::size_t i = next++; i < errands.size(); i = next++) {
      try {
        errands[i].simulation->Advance(errands[i].ticks);
      } catch (const SimulationError& error) {
        errands[i].failure = error.what();
      } catch (...) {
        std::call_once(first_unexpected, [&] { unexpected = std::current_exception(); });
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (int i = 1; i < std::min<std::ptrdiff_t>(threads, std::ssize(errands)); ++i) {
      try {
        helpers.emplace_back(work);
      } catch (const std::system_error&) {
        break;  // The threads that did start do it all.
      }
    }
    work();
  }
  if (unexpected) std::rethrow_exception(unexpected);
}

}  // namespace thew
