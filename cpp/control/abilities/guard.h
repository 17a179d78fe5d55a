// Covering a line, with a weapon, a shield or the bare hands.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Guard {
  static constexpr std::string_view kName = "Guard";
  static constexpr std::string_view kHelp =
      "Cover a `line`, which is a side of one's own as in `Swing`. It calls back an attack.";
  static constexpr std::array<std::string_view, 3> kEnds{"Swing", "Thrust", "Throw"};

  double line = 0.0;

  void Declare(IntentFields& fields) { fields.Side("line", line); }
};

}  // namespace thew::control
