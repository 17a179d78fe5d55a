// What the athlete's episodes are like. `controllers/athlete.py` sets all of it.
#pragma once

#include <array>

#include "planning/athlete/layout.h"

namespace thew::search {

/// It may change from one iteration to the next. Each share is of the episodes, unless it says so.
struct AthleteConfig {
  std::array<double, planning::athlete::kTermCount> weights{};

  // The most that is asked or done.
  double top_speed = 3.0;  ///< m/s.
  double sidestep = 1.0;   ///< m/s, and backwards too.
  double turn = 1.0;       ///< rad/s.
  double push = 0.0;       ///< m/s.
  double roughness = 0.0;  ///< At 1, stairs are of 21 cm, ledges of 50 and slopes of 20°.

  // Shares.
  double slippery = 0.0;   ///< Of the level ground. Half of it is mud.
  double jumping = 0.0;    ///< Those with a jump every two seconds or so.
  double crouching = 0.0;  ///< Of the time.
  double leaning = 0.0;    ///< Of the time.
  double lending = 0.0;    ///< Of the time, for an empty hand.
  double styled = 0.0;     ///< For each part of the `Style`.
  /// For each of ice, another gravity, moving ground, a novice, and a weak leg.
  double unusual = 0.0;
  double retrying = 0.0;  ///< Of the falls: those that are tried again from a second before.

  double variety = 0.0;  ///< From 0 to 1: how much the bodies differ from their models.
  double life = 6.0;     ///< The mean length of an episode with no fall, s.
};

}  // namespace thew::search
