// Putting a hand at a target.
#pragma once

#include "body/body.h"
#include "control/intents.h"

namespace thew::control {

struct Reach {
  static constexpr std::string_view kName = "Reach";
  static constexpr std::string_view kHelp =
      R"(Put the "left" or "right" hand at a target. Each hand holds a `Reach` of its own.)";

  int hand = kRight;
  Target target;

  void Declare(IntentFields& fields) {
    fields.Hand(hand);
    fields.Aim(target);
  }
};

}  // namespace thew::control
