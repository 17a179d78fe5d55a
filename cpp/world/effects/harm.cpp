#include "world/effects/harm.h"

#include <algorithm>

#include "world/scene.h"

namespace thew::world {
namespace {

constexpr double kStrainLag = 0.02;  ///< s. A load has to last about this long to count in full.

// The body weights that a link bears unhurt. Twice as many leave it all but useless.
constexpr double kLinkTolerance = 6.0;
constexpr double kHeadTolerance = 4.0;
constexpr double kWorstBlow = 0.9;

/// What a blow does to the human. `harmless` J do nothing, and each `scale` J more leave 1/e.
struct Frailty {
  double harmless;
  double scale;
};
constexpr Frailty kPointBlow{1.0, 25.0};
constexpr Frailty kEdgeBlow{2.0, 55.0};
constexpr Frailty kBluntBlow{20.0, 250.0};
constexpr Frailty kBluntBlowToHead{8.0, 60.0};
constexpr double kHeadFrailty = 2.0;

// The injuries at which a body loses consciousness.
constexpr double kStunningHead = 0.6;
constexpr double kStunningTrunk = 0.85;

/// The force of a link's own contacts; in a leg, with those of the links below it.
Vec3 ForceThrough(const body::Body& body, const sense::ContactSensors& sensors, int link) {
  int count = 1;
  for (const body::Leg& leg : body.legs) {
    if (link >= leg.thigh && link <= leg.toes) count = leg.toes - link + 1;
  }
  return (sensors.ground_force.middleRows(link, count) + sensors.touch.block(link, 3, count, 3))
      .colwise()
      .sum();
}

}  // namespace

void Harm(const body::Body& body, const sense::Percept& percept, Matrix& strain,
          body::MuscleState& muscles, EventWriter& writer) {
  const sense::ContactSensors& sensors = percept.sensors;
  const double share = LagShare(kTick, kStrainLag);
  for (int link = 0; link < strain.rows(); ++link) {
    const double load = ForceThrough(body, sensors, link).norm() / (body.bare_mass * kEarthGravity);
    double& lagged = strain(link, 0);
    double& peak = strain(link, 1);
    lagged = std::max(lagged + share * (load - lagged) - 1e-9, 0.0);
    const double tolerance = link == body.head ? kHeadTolerance : kLinkTolerance;
    if (lagged > tolerance) {
      peak = std::max(peak, lagged);
    } else if (peak > 0.0) {
      const double blow = std::min(peak / tolerance - 1.0, kWorstBlow);
      body::Injure(body, link, std::lerp(muscles.injury[link], 1.0, blow), muscles);
      writer.Add(Event::Kind::kInjury, link, percept.model.Centre(link), {muscles.injury[link]});
      peak = 0.0;
    }
  }
}

bool Wound(const body::Body& body, int link, const equipment::Blow& blow,
           body::MuscleState& muscles) {
  const bool frail = link == body.head || link == body.skeleton.links[body.head].parent;
  Frailty frailty = frail ? kBluntBlowToHead : kBluntBlow;
  if (blow.kind != equipment::Blow::Kind::kBlunt) {
    frailty = blow.kind == equipment::Blow::Kind::kEdge ? kEdgeBlow : kPointBlow;
    frailty.scale /= frail ? kHeadFrailty : 1.0;
  }
  const double excess =
      blow.energy / std::pow(body.bare_mass / body::Build().mass, 2.0 / 3.0) - frailty.harmless;
  if (excess <= 0.0) return false;
  body::Injure(body, link,
               std::lerp(muscles.injury[link], 1.0, -std::expm1(-excess / frailty.scale)), muscles);
  return true;
}

bool IsConscious(const body::Body& body, const body::MuscleState& muscles) {
  const std::vector<physics::Link>& links = body.skeleton.links;
  const Vector& injury = muscles.injury;
  return std::max(injury[body.head], injury[links[body.head].parent]) < kStunningHead &&
         std::max(injury[body.chest], injury[links[body.chest].parent]) < kStunningTrunk;
}

}  // namespace thew::world
