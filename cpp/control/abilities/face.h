// Turning the whole body to a target.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Face {
  static constexpr std::string_view kName = "Face";
  static constexpr std::string_view kHelp =
      "Point the chest at a target, stepping round as needed. It overrides `Move.turn`.";

  Target target;

  void Declare(IntentFields& fields) { fields.Aim(target); }
};

}  // namespace thew::control
