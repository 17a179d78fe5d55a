// Opening a hand. The world sees to it, so it works under any controller.
#pragma once

#include "body/body.h"
#include "control/intents.h"

namespace thew::control {

struct Drop {
  static constexpr std::string_view kName = "Drop";
  static constexpr std::string_view kHelp =
      "Open one hand. If the other is on the same hilt, it takes over.";

  int hand = kRight;

  void Declare(IntentFields& fields) { fields.Hand(hand, false); }
};

}  // namespace thew::control
