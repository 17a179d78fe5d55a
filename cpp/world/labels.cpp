#include "world/labels.h"

#include <algorithm>

#include "control/balance.h"

namespace thew {
namespace {

// Shares of the hip height. A body has fallen when its hips or its head are below the first, and
// is up again when both are above the second.
constexpr double kFallenBelow = 0.4;
constexpr double kRisenAbove = 0.6;

constexpr double kLiftedShare = 0.01;  ///< Of the hip height: a sole this high is off the ground.
constexpr double kImpactKept = 0.98;   ///< From tick to tick: it fades in a fifth of a second.
constexpr double kBearingLoad = 0.1;   ///< Body weights.

double Lowness(const Body& body, const Percept& percept) {
  const Ground& ground = percept.ground;
  return std::min(ground.HeightOf(percept.model.origin()),
                  ground.HeightOf(percept.model.Centre(body.head))) /
         body.hip_height;
}

}  // namespace

Labels FirstLabels(const Body& body, const Percept& percept) {
  Labels labels(body);
  labels.fallen = Lowness(body, percept) < kFallenBelow;
  for (const int side : {kLeft, kRight}) {
    labels.feet[side].last_place = MeasureFoot(body, percept, side).sole;
  }
  return labels;
}

void ReadLabels(const Body& body, const Percept& percept, int id, double time, Labels& labels,
                std::vector<Event>& events) {
  const bool fallen = Lowness(body, percept) < (labels.fallen ? kRisenAbove : kFallenBelow);
  if (fallen && !labels.fallen) {
    events.push_back({.kind = Event::Kind::kFall,
                      .time = time,
                      .character = id,
                      .link = Body::kPelvis,
                      .vector = percept.model.com(),
                      .figure = percept.model.com_velocity().norm()});
  }
  labels.fallen = fallen;

  const Feeling& feeling = percept.feeling;
  for (int link = 0; link < body.skeleton.link_count(); ++link) {
    const double load =
        (feeling.ground_force.row(link) + feeling.touch.row(link).tail<3>()).norm() / body.weight();
    const double faded = kImpactKept * labels.impact[link];
    labels.impact[link] = std::max(faded > 1e-6 ? faded : 0.0, load - labels.load[link]);
    labels.load[link] = load;
  }

  for (const int side : {kLeft, kRight}) {
    const Foot foot = MeasureFoot(body, percept, side);
    Labels::Footing& footing = labels.feet[side];
    footing.lifted |= foot.clearance > kLiftedShare * body.hip_height;
    if (foot.load < kBearingLoad) continue;
    if (footing.lifted && !fallen) {
      events.push_back({.kind = Event::Kind::kStep,
                        .time = time,
                        .character = id,
                        .link = body.legs[side].foot,
                        .vector = percept.ground.PointAt(foot.place()),
                        .figure = (foot.sole - footing.last_place).head<2>().norm()});
    }
    footing = {.last_place = foot.sole, .lifted = false};
  }
}

}  // namespace thew
