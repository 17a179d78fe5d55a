// One jump.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Jump {
  static constexpr std::string_view kName = "Jump";
  static constexpr std::string_view kHelp =
      "One jump, from a stand or a run, with `effort` from 0 to 1. It is released at take-off.";

  double effort = 1.0;

  void Declare(IntentFields& fields) { fields.Share("effort", effort); }
};

}  // namespace thew::control
