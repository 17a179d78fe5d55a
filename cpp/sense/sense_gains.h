// The gains of sight and of the measures of balance.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::sense {

struct SenseGains {
  static constexpr std::string_view kTopic = "Sensing";

  // clang-format off
  double anticipation = Gain("anticipation", 0.126, "s", 0.0, 0.3, "How much longer a hard push is expected to last, which brings a step forward.");
  double sight_delay = Gain("sight_delay", 0.18, "s", 0.18, 0.4, "How long what is seen takes to reach the controller.");
  double sight_noise = Gain("sight_noise", 0.003, "rad", 0.0, 0.1, "The largest error in a seen place, for each metre of distance.");
  double motion_noise = Gain("motion_noise", 0.03, "", 0.0, 0.5, "The largest error in a seen velocity, as a share of it.");

  double feel_lag = PrivateGain("feel_lag", 0.0182, "s", 0.005, 0.5, "Lag of the estimate of outside forces.");
  double lean_lag = PrivateGain("lean_lag", 0.35, "s", 0.05, 2.0, "Lag, applied twice, with which the body leans into a steady outside force.");
  double spin_share = PrivateGain("spin_share", 1.0, "", 0.0, 1.0, "Share of the angular momentum that counts towards the capture point.");
  double grip_lag = PrivateGain("grip_lag", 0.12, "s", 0.01, 1.0, "Lag with which the felt friction is believed.");

  double press_heel = PrivateGain("press_heel", 0.13, "m", 0.0, 0.3, "How far back the feet's pressure goes before the body has to lean.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kUrgent, "spin_share", Variant::kTimes, 0.672},
      {kDodge, "spin_share", Variant::kTimes, 0.741},
  });
  // clang-format on
};

}  // namespace thew::sense
