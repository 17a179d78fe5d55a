// Lets other Python threads run while the core works.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <exception>
#include <thread>

namespace thew::python {

/// A Python that is exiting ends any thread that asks for the GIL by unwinding it, which would
/// abort the process here. Such a thread calls this instead.
[[noreturn]] inline void SleepUntilExit() {
  for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

/// As pybind11's, but safe as Python exits.
class GilRelease {
 public:
  GilRelease() = default;
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  ~GilRelease() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      SleepUntilExit();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// What `work` returns. It runs with the GIL, whether or not this thread has released it.
template <class Work>
auto WithGil(const Work& work) {
  PyGILState_STATE before = PyGILState_LOCKED;
  try {
    before = PyGILState_Ensure();
    auto result = work();
    PyGILState_Release(before);
    return result;
  } catch (const std::exception&) {
    PyGILState_Release(before);
    throw;
  } catch (...) {
    SleepUntilExit();
  }
}

}  // namespace thew::python
