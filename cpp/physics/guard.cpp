#include "physics/guard.h"

#include <mujoco/mujoco.h>

#include <array>
#include <atomic>
#include <csetjmp>
#include <cstdio>

namespace thew::physics {
namespace {

struct Trap {
  std::jmp_buf jump;
  std::array<char, 1024> message;
  bool set;
  int hushes;
};

thread_local Trap trap{};
std::atomic<mjfLogHandler> previous_handler = nullptr;

/// The handler is process-wide, so anything from outside a guarded call goes to the previous one.
void HandleMessage(const mjLogMessage* message) {
  const bool fatal = message->level == mjLOG_ERROR;
  if (fatal && trap.set) {
    std::snprintf(trap.message.data(), trap.message.size(), "%s", message->subject);
    std::longjmp(trap.jump, 1);  // NOLINT(modernize-avoid-setjmp-longjmp): C frames lie between.
  }
  const mjfLogHandler handler = previous_handler.load();
  if (handler != nullptr && (fatal || trap.hushes == 0)) handler(message);
}

/// Puts a function before the callback in `kSlot`, which under a `QuietMujoco` calls `kUsual` in
/// its place.
template <auto& kSlot, auto kUsual, class Result, class... Arguments>
void Screen(Result (*callback)(Arguments...)) {
  static std::atomic<Result (*)(Arguments...)> theirs = nullptr;
  constexpr auto kScreen = +[](Arguments... arguments) -> Result {
    return trap.hushes > 0 ? kUsual(arguments...) : theirs.load()(arguments...);
  };
  if (callback == nullptr || callback == kScreen) return;
  theirs = callback;
  kSlot = kScreen;  // NOLINT(readability-redundant-parentheses): it sees some that are not there.
}

constexpr auto kNothing = [](auto...) {};
constexpr auto kZero = [](auto...) { return 0.0; };
constexpr auto kOne = [](auto...) { return 1.0; };
constexpr auto kByMasks = [](const mjModel* model, mjData*, int first, int second) -> int {
  return (model->geom_contype[first] & model->geom_conaffinity[second]) == 0 &&
         (model->geom_contype[second] & model->geom_conaffinity[first]) == 0;
};

}  // namespace

QuietMujoco::QuietMujoco() {
  [[maybe_unused]] static const bool installed = [] {
    previous_handler = mju_setLogHandler(HandleMessage);
    return true;
  }();
  Screen<mjcb_control, kNothing>(mjcb_control);
  Screen<mjcb_passive, kNothing>(mjcb_passive);
  Screen<mjcb_sensor, kNothing>(mjcb_sensor);
  Screen<mjcb_contactfilter, kByMasks>(mjcb_contactfilter);
  Screen<mjcb_act_dyn, kZero>(mjcb_act_dyn);
  Screen<mjcb_act_gain, kOne>(mjcb_act_gain);
  Screen<mjcb_act_bias, kZero>(mjcb_act_bias);
  ++trap.hushes;
}

QuietMujoco::~QuietMujoco() { --trap.hushes; }

const char* Guarded(void (*call)(const void*), const void* argument) {
  const QuietMujoco hush;
  if (setjmp(trap.jump) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
    trap.set = false;
    return trap.message.data();
  }
  trap.set = true;
  call(argument);
  trap.set = false;
  return nullptr;
}

}  // namespace thew::physics
