#include "control/locate.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kLookingRound = 1.7;  ///< rad to the side.
constexpr double kLookingRate = 2.0;   ///< rad/s of its phase, from one side to the other.
constexpr double kSecondLook = 0.1;    ///< s that it waits beyond its delay, before it looks round.
constexpr double kApproachSpeed = 1.2;  ///< m/s.
constexpr double kApproachRate = 2.0;   ///< 1/s.

}  // namespace

std::optional<Vec3> Locate(const Context& context, const Target& target) {
  const sense::Percept& percept = context.percept;
  if (target.character == Target::kPoint) return target.point;
  if (target.character == percept.id) {
    if (target.link >= context.body.skeleton.link_count()) return std::nullopt;
    return percept.model.Centre(target.link);
  }
  const sense::Track* track = percept.vision.Find(target.character, target.link);
  if (track == nullptr) return std::nullopt;
  Vec3 place = percept.vision.Place(*track, percept.terrain);
  if (track->kind == sense::Track::Kind::kCharacter) place += track->parts.row(target.link);
  return place;
}

void LookRound(const Context& context, Requests& requests) {
  const sense::Percept& percept = context.percept;
  // What it has seen may still be on its way.
  const double searched = percept.vision.searched() - (context.gains.sight_delay + kSecondLook);
  if (!requests.seeks() || searched < 0.0) return;
  const auto aside = [&](double angle) -> Vec3 {
    const double yaw = percept.facing() + angle;
    return percept.model.Centre(context.body.head) + 3.0 * Vec3(std::cos(yaw), std::sin(yaw), -0.2);
  };
  const bool turns = requests.turns_to_seek;
  if (turns && !requests.face && !requests.drive) requests.face = aside(0.5 * kLookingRound);
  if (!requests.gaze)
    requests.gaze = aside(kLookingRound * (turns ? 0.5 : std::sin(kLookingRate * searched)));
}

void Approach(const Context& context, const Vec3& place, double gap, double slack,
              Requests& requests) {
  requests.face = place;
  if (std::abs(gap) <= slack) return;
  const Vec2 way =
      Rotate(-context.percept.facing(), (place - context.percept.model.com()).head<2>());
  const double top = kApproachSpeed * context.time;
  const double ahead = std::max(way.normalized().x(), 0.0);
  requests.velocity = {ahead * std::clamp(kApproachRate / context.time * gap, -0.5 * top, top),
                       0.0};
}

}  // namespace thew::control
