#include "sense/grip.h"

#include <algorithm>

namespace thew::sense {
namespace {

constexpr double kTellingLoad = 0.15;   ///< Body weights.
constexpr double kSkidding = 0.06;      ///< m/s.
constexpr double kTwistLever = 0.08;    ///< m.
constexpr double kTellingSlide = 0.03;  ///< s.
constexpr double kMostFriction = 1.0;  ///< More shear than this is from an edge, and not from grip.

}  // namespace

void Grip::Learn(const TerrainQuery& terrain, const Foot& foot, double dt, double lag,
                 Tread& tread) {
  // A foot that twists, or is only settling, slides under less shear than the ground can give.
  const bool slides = foot.slip > kSkidding + kTwistLever * foot.spin.norm();
  tread.sliding = slides && foot.load > kTellingLoad ? tread.sliding + dt : 0.0;
  if (foot.load < kTellingLoad) return;
  const double error =
      std::min(foot.shear / foot.load, kMostFriction) - Friction(terrain, foot.spot.surface);
  if (error > 0.0 || tread.sliding > kTellingSlide)
    surprise[foot.spot.surface] += LagShare(dt, lag) * error;
}

}  // namespace thew::sense
