// Letting every muscle go. The world sees to it, and the controller does not run.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Limp {
  static constexpr std::string_view kName = "Limp";
  static constexpr std::string_view kHelp =
      "No excitation and no joint stiffness. It overrides everything else.";
};

}  // namespace thew::control
