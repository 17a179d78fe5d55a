// The air, which is the same everywhere.
#pragma once

#include "base/noise.h"

namespace thew::physics {

/// At one instant.
struct Air {
  double density = 0.0;      ///< kg/m³.
  Vec3 wind = Vec3::Zero();  ///< m/s.
};

struct Weather {
  Air mean;
  double gusts =
      0.0;  ///< The most that the wind leaves its mean along x or y, m/s. Half that in z.
  std::uint64_t seed = 0;

  [[nodiscard]] Air At(double time) const {
    constexpr std::int64_t kStream = -100;  // Characters have those from zero up.
    if (gusts == 0.0) return mean;
    const Noise noise = Noise(seed).Branch(kStream);
    const Vec3 gust = 0.75 * noise.Branch(0).WanderInSpace(0.6 * time) +
                      0.25 * noise.Branch(1).WanderInSpace(2.5 * time);
    return {mean.density, mean.wind + gusts * gust.cwiseProduct(Vec3(1.0, 1.0, 0.5))};
  }
};

}  // namespace thew::physics
