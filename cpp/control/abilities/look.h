// Turning the head to a target.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Look {
  static constexpr std::string_view kName = "Look";
  static constexpr std::string_view kHelp = "Point the head at a target.";

  Target target;

  void Declare(IntentFields& fields) { fields.Aim(target); }
};

}  // namespace thew::control
