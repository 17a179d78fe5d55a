// The bind. The body leans on what it feels, and the feet move only when the arms are at either
// end of their travel.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Press {
  static constexpr std::string_view kName = "Press";
  static constexpr std::string_view kHelp =
      "Cross blades with the nearest character, and lean in. It overrides `Guard`.";
  static constexpr std::array<std::string_view, 3> kEnds{"Swing", "Thrust", "Throw"};

  double effort = 1.0;

  void Declare(IntentFields& fields) { fields.Share("effort", effort); }
};

}  // namespace thew::control
