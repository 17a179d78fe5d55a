// Random numbers that are a function of their place in a stream, and so need no state.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/math.h"

namespace thew {

class Noise {
 public:
  explicit Noise(std::uint64_t seed) : key_(Mixed(seed)) {}

  /// Another stream, which is independent of this one.
  [[nodiscard]] Noise Branch(std::int64_t label) const {
    return Noise(key_ + static_cast<std::uint64_t>(label));
  }

  /// Even from -1 to 1.
  [[nodiscard]] double At(std::int64_t place) const {
    constexpr double kUnit = 0x1p-52;
    return static_cast<double>(Branch(place).key_ >> 11U) * kUnit - 1.0;
  }

  /// Goes smoothly through those, which stand at the whole numbers.
  [[nodiscard]] double Wander(double place) const {
    const double whole = std::floor(place);
    const auto index = static_cast<std::int64_t>(whole);
    return std::lerp(At(index), At(index + 1), SmoothStep(place - whole, 0.0, 1.0));
  }

  [[nodiscard]] Vec3 WanderInSpace(double place) const {
    return {Branch(-1).Wander(place), Branch(-2).Wander(place), Branch(-3).Wander(place)};
  }

 private:
  /// The output function of SplitMix64 (Steele, Lea and Flood 2014).
  static std::uint64_t Mixed(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
    return x ^ (x >> 31U);
  }

  std::uint64_t key_;
};

}  // namespace thew
