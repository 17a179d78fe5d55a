#include "input/controls.h"

#include <algorithm>

namespace thew::viewer {
namespace {

constexpr double kFirmPress = 0.5;
/// A key that is still down when the focus returns repeats within this many seconds, and the
/// window system reports its first repeat as a press.
constexpr double kRepeatTime = 0.3;

constexpr auto kActions = std::to_array<ActionInfo>({
    {"forward", "Walk forward", {"W", "Up", "Pad Left Stick Up"}},
    {"backward", "Walk backward", {"S", "Down", "Pad Left Stick Down"}},
    {"left", "Step left", {"Q", "Pad Left Stick Left"}},
    {"right", "Step right", {"E", "Pad Left Stick Right"}},
    {"turn_left", "Turn left", {"A", "Left", "Pad Right Stick Left"}},
    {"turn_right", "Turn right", {"D", "Right", "Pad Right Stick Right"}},
    {"hurry", "Run", {"Left Shift", "Pad A"}},
    {"crouch", "Crouch", {"C", "Pad Left Trigger"}},
    {"jump", "Jump", {"J", "Pad Right Bumper"}},
    {"fly", "Fly, while it is held. Jump climbs, and crouch descends", {"T", "Pad Right Stick Up"}},
    {"limp", "Go limp", {"X", "Pad B"}},
    {"evade", "Evade whatever is seen coming", {"Z"}},
    {"roll", "Roll the way that it is walking", {"Y"}},
    {"go", "Walk towards the pointer", {"Mouse Right"}},
    {"look", "Look at the pointer", {"L"}},
    {"reach_left", "Reach for the pointer, left hand", {"1"}},
    {"reach_right", "Reach for the pointer, right hand", {"2"}},
    {"swing", "Swing at the pointer", {"F", "Mouse 4", "Pad Right Trigger"}},
    {"thrust", "Thrust at the pointer", {"R", "Pad Right Thumb"}},
    {"guard", "Guard the pointer's side", {"G", "Mouse 5", "Pad Left Bumper"}},
    {"press", "Press in the bind", {"B", "Pad Left Thumb"}},
    {"line_high", "Swing from, or guard, above", {"I", "Pad Up"}},
    {"line_low", "The same, below", {"K", "Pad Down"}},
    {"line_left", "The same, the left", {"U", "Pad Left"}},
    {"line_right", "The same, the right", {"O", "Pad Right"}},
    {"pause", "Play or pause", {"Space", "Pad Start"}},
    {"step_back", "One frame back", {"Comma"}},
    {"step_on", "One frame on", {"Period"}},
    {"slower", "Half the speed", {"Minus"}},
    {"faster", "Twice the speed", {"Equal"}},
    {"rewind", "Rewind three seconds", {"Backspace", "Pad Back"}},
    {"continue", "Continue from here", {"Enter"}},
    {"next_camera", "Next camera", {"V", "Pad Y"}},
    {"next_character", "Next character", {"N", "Pad X"}},
    {"panels", "Show or hide the panels", {"H"}},
});
static_assert(kActions.size() == static_cast<std::size_t>(Action::kPanels) + 1);

std::string NameOf(Action action) {
  return std::string(kActions[static_cast<std::size_t>(action)].name);
}

}  // namespace

std::span<const ActionInfo> Actions() { return kActions; }

Bindings DefaultBindings() {
  Bindings bindings;
  for (const ActionInfo& action : kActions) {
    std::vector<std::string>& inputs = bindings[std::string(action.name)];
    for (const std::string_view input : action.inputs) {
      if (!input.empty()) inputs.emplace_back(input);
    }
  }
  return bindings;
}

void Controls::Set(const std::string& input, double value) {
  Input& state = inputs_[input];
  const double before = std::exchange(state.value, value);
  if (value <= 0.0) {
    state.spent = false;
  } else if (!listening_ || std::exchange(state.suspect, false)) {
    state.spent = true;
  } else if (!state.spent && before < kFirmPress && value >= kFirmPress) {
    Press(input, value);
  }
}

void Controls::Press(const std::string& input, double value) {
  if (const std::optional<Action> learner = std::exchange(learning_, std::nullopt)) {
    if (input != "Escape") {
      for (auto& [action, inputs] : bindings_) std::erase(inputs, input);
      bindings_[NameOf(*learner)].push_back(input);
      rebound_ = true;
    }
    ReleaseAll();
    return;
  }
  taps_[input] = value;
  for (auto i = static_cast<std::size_t>(Action::kPause); i < kActions.size(); ++i) {
    const auto command = static_cast<Action>(i);
    if (std::ranges::count(InputsOf(command), input) > 0) commands_.push_back(command);
  }
}

void Controls::Unplug(std::string_view device) {
  for (auto& [name, input] : inputs_) {
    if (!name.starts_with(device)) continue;
    input = {.spent = true};
    taps_.erase(name);
  }
}

void Controls::ReleaseAll() {
  for (auto& [name, input] : inputs_) input.spent |= input.value > 0.0;
  taps_.clear();
}

void Controls::Listen(bool listening, double elapsed) {
  if (!listening) {
    for (auto& [name, input] : inputs_) input.suspect |= input.value > 0.0;
    ReleaseAll();
    commands_.clear();
    learning_.reset();
  }
  listening_ = listening;
  listened_ = listening ? listened_ + elapsed : 0.0;
  if (listened_ > kRepeatTime) {
    for (auto& [name, input] : inputs_) input.suspect = false;
  }
}

double Controls::Value(Action action) const {
  double value = 0.0;
  for (const std::string& name : InputsOf(action)) {
    const auto input = inputs_.find(name);
    if (input == inputs_.end() || input->second.spent || learning_) continue;
    const auto tap = taps_.find(name);
    const bool tapped = input->second.value <= 0.0 && tap != taps_.end();
    value = std::max(value, tapped ? tap->second : input->second.value);
  }
  return value;
}

std::vector<Action> Controls::TakeCommands() { return std::exchange(commands_, {}); }

void Controls::Learn(Action action) {
  ReleaseAll();
  learning_ = action;
}

void Controls::Unbind(Action action, const std::string& input) {
  Bindings bindings = bindings_;
  std::erase(bindings[NameOf(action)], input);
  Rebind(std::move(bindings));
}

void Controls::Rebind(Bindings bindings) {
  ReleaseAll();
  bindings_ = std::move(bindings);
  rebound_ = true;
}

std::span<const std::string> Controls::InputsOf(Action action) const {
  const auto found = bindings_.find(NameOf(action));
  return found == bindings_.end() ? std::span<const std::string>() : found->second;
}

}  // namespace thew::viewer
