// From keys, buttons and sticks to actions. It knows no device: an input is a name and a value.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thew::viewer {

/// Those before `kPause` are held, and become intents. The rest are commands to the viewer.
enum class Action : std::uint8_t {
  kForward,
  kBackward,
  kLeft,
  kRight,
  kTurnLeft,
  kTurnRight,
  kHurry,
  kCrouch,
  kJump,
  kFly,
  kLimp,
  kEvade,
  kRoll,
  kGo,
  kLook,
  kReachLeft,
  kReachRight,
  kSwing,
  kThrust,
  kGuard,
  kPress,
  kLineHigh,
  kLineLow,
  kLineLeft,
  kLineRight,
  kPause,
  kStepBack,
  kStepOn,
  kSlower,
  kFaster,
  kRewind,
  kContinue,
  kNextCamera,
  kNextCharacter,
  kPanels,
};

struct ActionInfo {
  std::string_view name;
  std::string_view help;
  std::array<std::string_view, 3> inputs;  ///< By default.
};

/// In the order of `Action`.
std::span<const ActionInfo> Actions();

/// Each action's inputs, by the action's name.
using Bindings = std::map<std::string, std::vector<std::string>>;

Bindings DefaultBindings();

/// Once an action has been let go of, for any reason, only a new press brings it back.
class Controls {
 public:
  explicit Controls(Bindings bindings) : bindings_(std::move(bindings)) {}

  /// Reports an input's value: 0 at rest, and up to 1.
  void Set(const std::string& input, double value);
  /// Forgets every input whose name starts with `device`. Any that is held when the device comes
  /// back has to return to rest before it counts.
  void Unplug(std::string_view device);
  /// Lets go of everything that is held.
  void ReleaseAll();
  /// Call on every frame. While it is not listening, nothing is held and presses are ignored.
  void Listen(bool listening, double elapsed);

  /// From 0 to 1. A tap that came and went since the last `ForgetTaps` still counts.
  [[nodiscard]] double Value(Action action) const;
  void ForgetTaps() { taps_.clear(); }
  /// The commands that were pressed since the last call.
  std::vector<Action> TakeCommands();

  [[nodiscard]] const Bindings& bindings() const { return bindings_; }
  /// Makes the next press an input of `action`, in place of any other's, and not an action itself.
  void Learn(Action action);
  [[nodiscard]] std::optional<Action> learning() const { return learning_; }
  void Unbind(Action action, const std::string& input);
  void Rebind(Bindings bindings);
  /// Whether the bindings have changed since the last call.
  bool TakeRebound() { return std::exchange(rebound_, false); }

 private:
  struct Input {
    double value = 0.0;
    bool spent = false;    ///< It was let go of, and counts for nothing until it is at rest.
    bool suspect = false;  ///< It was down when listening stopped, and may still be.
  };

  void Press(const std::string& input, double value);
  [[nodiscard]] std::span<const std::string> InputsOf(Action action) const;

  Bindings bindings_;
  std::map<std::string, Input> inputs_;
  std::map<std::string, double> taps_;
  std::vector<Action> commands_;
  std::optional<Action> learning_;
  bool listening_ = true;
  double listened_ = 0.0;
  bool rebound_ = false;
};

}  // namespace thew::viewer
