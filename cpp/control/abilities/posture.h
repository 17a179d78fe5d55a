// Crouching, leaning and twisting.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Posture {
  static constexpr std::string_view kName = "Posture";
  static constexpr std::string_view kHelp =
      "A stance: `crouch` from 0 to 1, and the chest's lean and twist in radians.";

  double crouch = 0.0;
  double lean_forward = 0.0;
  double lean_left = 0.0;
  double twist = 0.0;

  bool operator==(const Posture&) const = default;

  void Declare(IntentFields& fields) {
    constexpr double kHalfTurn = 3.15;
    fields.Share("crouch", crouch);
    fields.Number("lean_forward", lean_forward, "rad", -kHalfTurn, kHalfTurn);
    fields.Number("lean_left", lean_left, "rad", -kHalfTurn, kHalfTurn);
    fields.Number("twist", twist, "rad", -kHalfTurn, kHalfTurn);
  }
};

}  // namespace thew::control
