// The gains of foreseeing a threat.
#pragma once

#include "base/gain.h"
#include "base/variant.h"

namespace thew::control {

struct ThreatGains {
  static constexpr std::string_view kTopic = "Reading threats";

  // clang-format off
  double reading_lead = PrivateGain("reading_lead", 0.2, "s", 0.0, 0.5, "How far ahead it follows a weapon's motion, to tell a wind-up.");
  double reading_angle = PrivateGain("reading_angle", 1.5, "rad", 0.8, 2.2, "How far from itself a point has to be drawn for a cut to be expected.");
  double reading_time = PrivateGain("reading_time", 0.22, "s", 0.1, 0.5, "How long that cut is expected to take.");

  double evade_margin = PrivateGain("evade_margin", 0.177, "m", 0.0, 0.3, "How near a threat has to be expected to come.");

  static constexpr auto kVariants = std::to_array<Variant>({
      {kArmed, "evade_margin", Variant::kTimes, 0.1},
  });
  // clang-format on
};

}  // namespace thew::control
