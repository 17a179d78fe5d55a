// Walking and running at a velocity.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Move {
  static constexpr std::string_view kName = "Move";
  static constexpr std::string_view kHelp =
      "A velocity in the character's own frame, m/s. `turn` is rad/s, positive to the left.";

  double forward = 0.0;
  double left = 0.0;
  double turn = 0.0;

  [[nodiscard]] bool travels() const { return forward != 0.0 || left != 0.0; }

  void Declare(IntentFields& fields) {
    fields.Number("forward", forward, "m/s");
    fields.Number("left", left, "m/s");
    fields.TurnRate("turn", turn);
  }
};

}  // namespace thew::control
