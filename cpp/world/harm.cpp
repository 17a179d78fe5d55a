#include "world/harm.h"

#include <algorithm>

#include "world/scene.h"

namespace thew {
namespace {

constexpr double kStrainLag = 0.02;  ///< s. A load has to last about this long to count in full.

// The body weights that a link bears unhurt. Twice as many leave it all but useless.
constexpr double kTolerance = 6.0;
constexpr double kHeadTolerance = 4.0;
constexpr double kWorstBlow = 0.9;

/// The force of a link's own contacts; in a leg, with those of the links below it.
Vec3 ForceThrough(const Body& body, const Feeling& feeling, int link) {
  int count = 1;
  for (const Leg& leg : body.legs) {
    if (link >= leg.thigh && link <= leg.toes) count = leg.toes - link + 1;
  }
  return (feeling.ground_force.middleRows(link, count) + feeling.touch.block(link, 3, count, 3))
      .colwise()
      .sum();
}

}  // namespace

void Harm(const Body& body, const Percept& percept, Matrix& strain, MuscleState& muscles,
          Chronicle& chronicle) {
  const Feeling& feeling = percept.feeling;
  const double share = LagShare(kTick, kStrainLag);
  for (int link = 0; link < strain.rows(); ++link) {
    const double load = ForceThrough(body, feeling, link).norm() / body.weight();
    double& lagged = strain(link, 0);
    double& peak = strain(link, 1);
    lagged = std::max(lagged + share * (load - lagged) - 1e-9, 0.0);
    const double tolerance = link == body.head ? kHeadTolerance : kTolerance;
    if (lagged > tolerance) {
      peak = std::max(peak, lagged);
    } else if (peak > 0.0) {
      const double blow = std::min(peak / tolerance - 1.0, kWorstBlow);
      Injure(body, link, std::lerp(muscles.injury[link], 1.0, blow), muscles);
      chronicle.Add(Event::Kind::kInjury, link, percept.model.Centre(link), {muscles.injury[link]});
      peak = 0.0;
    }
  }
}

}  // namespace thew
