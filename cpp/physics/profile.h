// Where a tick's time goes. It is off until asked for, and nothing reads it back into the state.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <utility>

namespace thew {

class Profile {
 public:
  enum Stage : std::uint8_t { kPlan, kSolve, kMuscles, kPhysics, kContacts, kSense, kStageCount };
  static constexpr std::array<std::string_view, kStageCount> kNames{
      "perceive and plan", "whole-body solve", "muscles", "physics", "contacts", "sense and audit"};

  void Begin() {
    if (measuring_) last_ = Clock::now();
  }

  /// Books the time since the last call to `stage`.
  void End(Stage stage) {
    if (!measuring_) return;
    const Clock::time_point now = Clock::now();
    seconds_[stage] += std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }

  /// The seconds booked since the last call. `measure` says whether to go on.
  std::array<double, kStageCount> Take(bool measure) {
    measuring_ = measure;
    return std::exchange(seconds_, {});
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool measuring_ = false;
  Clock::time_point last_;
  std::array<double, kStageCount> seconds_{};
};

}  // namespace thew
