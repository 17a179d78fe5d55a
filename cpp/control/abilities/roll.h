// A roll is a practised skill, whose cost is in `controllers/floor.py`.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Roll {
  static constexpr std::string_view kName = "Roll";
  static constexpr std::string_view kHelp =
      "Go down, turn over once along the ground, and get up. It is a single act.\n\nThe direction "
      "is as in `Evade`, but level. With none, it leaves the line of a threat.";

  Vec3 direction = Vec3::Zero();

  void Declare(IntentFields& fields) { fields.LevelDirection(direction); }
};

}  // namespace thew::control
