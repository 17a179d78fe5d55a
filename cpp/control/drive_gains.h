// The gains of practised movement.
#pragma once

#include "base/gain.h"

namespace thew::control {

struct DriveGains {
  static constexpr std::string_view kTopic = "Skills";

  // clang-format off
  double skill_lag = Gain("skill_lag", 0.035, "s", 0.02, 0.2, "How late the joints follow a skill's choices. Skills are practised with 0.03 to 0.045.");
  double handback_time = Gain("handback_time", 0.15, "s", 0.02, 1.0, "How long a skill takes to hand the joints back to the solve.");
  // clang-format on
};

}  // namespace thew::control
