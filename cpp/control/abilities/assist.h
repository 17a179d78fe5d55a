// Handing some choices over. `search/ai/` makes them.
#pragma once

#include "control/intents.h"

namespace thew::control {

struct Assist {
  static constexpr std::string_view kName = "Assist";
  static constexpr std::string_view kHelp =
      "Hand over some choices. An intent of one's own overrides the one that is chosen for it.";

  bool facing = false;
  bool range = false;
  bool guard = false;
  bool posture = false;
  bool aim = false;
  bool evasion = false;

  void Declare(IntentFields& fields) {
    fields.Flag("facing", facing);
    fields.Flag("range", range);
    fields.Flag("guard", guard);
    fields.Flag("posture", posture);
    fields.Flag("aim", aim);
    fields.Flag("evasion", evasion);
  }
};

}  // namespace thew::control
