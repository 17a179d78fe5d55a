// Walking up to a prop and bringing a hand to it. The world closes the hand.
#pragma once

#include "body/body.h"
#include "control/intents.h"

namespace thew::control {

struct Grab {
  static constexpr std::string_view kName = "Grab";
  static constexpr std::string_view kHelp =
      "Take hold of a dynamic prop or a weapon, by its name. It ends with an event.";
  static constexpr bool kLapses = true;

  int hand = kRight;
  Target target;

  void Declare(IntentFields& fields) {
    fields.Hand(hand);
    fields.Prop(target);
  }
};

}  // namespace thew::control
