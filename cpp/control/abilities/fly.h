// Shares a body between the ground and the air, from taking off to touching down.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Fly {
  static constexpr std::string_view kName = "Fly";
  static constexpr std::string_view kHelp =
      "Take off and fly: `forward` over the ground and `climb` in m/s, `turn` in rad/s to the "
      "left.\n\nWith none of them it hovers. Releasing it lands, as does a descent that reaches "
      "the ground.";

  double forward = 0.0;
  double climb = 0.0;
  double turn = 0.0;

  void Declare(IntentFields& fields) {
    fields.Number("forward", forward, "m/s");
    fields.Number("climb", climb, "m/s");
    fields.TurnRate("turn", turn);
  }
};

}  // namespace thew::control
