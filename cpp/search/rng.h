// Random numbers for practice and for pursuit. They are the same with any compiler.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/noise.h"

namespace thew::search {

class Rng {
 public:
  explicit Rng(Noise noise) : noise_(noise) {}

  double Between(double low, double high) {
    return low + 0.5 * (high - low) * (1.0 + noise_.At(rolls_++));
  }
  bool Chance(double share) { return Between(0.0, 1.0) < share; }
  int Below(int count) { return std::min(static_cast<int>(Between(0.0, count)), count - 1); }

  /// By Marsaglia's polar method, which gives two at a time.
  double Normal() {
    if ((has_spare_ = !has_spare_); !has_spare_) return spare_;
    for (;;) {
      const double x = noise_.At(rolls_++);
      const double y = noise_.At(rolls_++);
      const double square = x * x + y * y;
      if (square >= 1.0 || square == 0.0) continue;
      const double scale = std::sqrt(-2.0 * std::log(square) / square);
      spare_ = scale * y;
      return scale * x;
    }
  }

 private:
  Noise noise_;
  std::int64_t rolls_ = 0;
  double spare_ = 0.0;
  bool has_spare_ = false;
};

}  // namespace thew::search
