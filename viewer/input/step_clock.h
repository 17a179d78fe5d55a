// Turns elapsed time into whole ticks.
#pragma once

#include <algorithm>
#include <cmath>

namespace thew::viewer {

/// Equal elapsed time gives equal ticks however it is cut into frames. A frame longer than
/// `kLongestFrame` counts as that, so a machine that falls behind slows down and does not spiral.
class StepClock {
 public:
  static constexpr double kLongestFrame = 0.25;

  explicit StepClock(int ticks_per_second) : ticks_per_second_(ticks_per_second) {}

  /// @param speed Simulated seconds for each real one.
  int Advance(double elapsed, double speed) {
    constexpr double kRounding = 1e-6;  // Ticks. Thirty thirtieths must make a whole second.
    owed_ += (elapsed > 0.0 ? std::min(elapsed, kLongestFrame) : 0.0) * speed * ticks_per_second_;
    const double ticks = std::floor(owed_ + kRounding);
    owed_ -= ticks;
    return static_cast<int>(ticks);
  }

 private:
  int ticks_per_second_;
  double owed_ = 0.0;
};

}  // namespace thew::viewer
