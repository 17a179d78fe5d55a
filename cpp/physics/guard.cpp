#include "physics/guard.h"

#include <mujoco/mujoco.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <cstdio>

namespace thew {
namespace {

struct Trap {
  std::jmp_buf jump;
  std::array<char, 1024> message;
  bool set;
};

thread_local Trap trap{};
std::atomic<mjfLogHandler> previous_handler = nullptr;

/// The handler is process-wide, so anything from outside a guarded call goes to the previous one.
void HandleMessage(const mjLogMessage* message) {
  if (!trap.set) {
    if (const mjfLogHandler handler = previous_handler.load()) handler(message);
  } else if (message->level == mjLOG_ERROR) {
    std::snprintf(trap.message.data(), trap.message.size(), "%s", message->subject);
    std::longjmp(trap.jump, 1);  // NOLINT(modernize-avoid-setjmp-longjmp): C frames lie between.
  }
}

}  // namespace

const char* Guarded(void (*call)(const void*), const void* argument) {
  [[maybe_unused]] static const bool installed = [] {
    previous_handler = mju_setLogHandler(HandleMessage);
    return true;
  }();
  if (setjmp(trap.jump) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
    trap.set = false;
    return trap.message.data();
  }
  trap.set = true;
  call(argument);
  trap.set = false;
  return nullptr;
}

}  // namespace thew
