// Where a tick's time goes. It is off until asked for, and nothing reads it back into the state.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

namespace thew {

/// Sums over physics steps and whole-body solves.
struct Effort {
  std::int64_t steps = 0;
  std::int64_t contacts = 0;
  std::int64_t constraints = 0;  ///< Rows.
  std::int64_t iterations = 0;   ///< Of the constraint solver, over all its islands.
  std::int64_t solves = 0;
  std::int64_t pivots = 0;  ///< Active sets that those solves tried.
  double deepest = 0.0;     ///< The largest overlap, m.

  void Add(const Effort& other) {
    steps += other.steps;
    contacts += other.contacts;
    constraints += other.constraints;
    iterations += other.iterations;
    solves += other.solves;
    pivots += other.pivots;
    deepest = std::max(deepest, other.deepest);
  }
};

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

  /// Books the time since the last call to all stages, in the proportions that `parts` spent in
  /// them, and takes over their counts. `Of` gives each part's profile.
  template <class Parts, class Of>
  void Absorb(Parts& parts, const Of& of) {
    if (!measuring_) return;
    std::array<double, kStageCount> shares{};
    double total = 1e-12;
    for (auto& part : parts) {
      Profile& profile = std::invoke(of, part);
      const std::array<double, kStageCount> seconds = profile.Take(true);
      for (int i = 0; i < kStageCount; ++i) {
        shares[i] += seconds[i];
        total += seconds[i];
      }
      effort_.Add(profile.TakeEffort());
    }
    const Clock::time_point now = Clock::now();
    const double elapsed = std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    for (int i = 0; i < kStageCount; ++i) seconds_[i] += elapsed * shares[i] / total;
  }
  /// Starts afresh as a part of another.
  void Begin(const Profile& whole) {
    measuring_ = whole.measuring_;
    Begin();
  }

  void Count(const Effort& effort) {
    if (measuring_) effort_.Add(effort);
  }
  /// What has been counted since the last call.
  Effort TakeEffort() { return std::exchange(effort_, {}); }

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
  Effort effort_;
};

}  // namespace thew
