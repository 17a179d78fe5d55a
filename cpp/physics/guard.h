// Turns MuJoCo's fatal errors, which would end the process, into return values.
#pragma once

namespace thew::physics {

/// While one lives, what its thread asks of MuJoCo gives no warning, which would be printed and put
/// in a file, and calls none of the process-wide callbacks that other code has set.
class QuietMujoco {
 public:
  QuietMujoco();
  QuietMujoco(const QuietMujoco&) = delete;
  QuietMujoco& operator=(const QuietMujoco&) = delete;
  ~QuietMujoco();
};

/// Runs `call` under a `QuietMujoco`. Warnings are still counted in their mjData.
/// @returns null, or the text of a fatal error, after which that data must be reset.
/// @pre `call` holds no object with a destructor: an error leaves it by `longjmp`.
const char* Guarded(void (*call)(const void*), const void* argument);

/// The same for a lambda.
template <class Call>
const char* Guarded(const Call& call) {
  return Guarded([](const void* erased) { (*static_cast<const Call*>(erased))(); }, &call);
}

}  // namespace thew::physics
