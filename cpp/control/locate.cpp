#include "control/locate.h"

#include <cmath>

namespace thew {
namespace {

constexpr double kStrongOfBlade = 0.2;  ///< Of the way from the hand to the point.
constexpr double kLookingRound = 1.7;   ///< rad to the side.
constexpr double kLookingRate = 2.0;    ///< rad/s of its phase, from one side to the other.

/// Empty if the character does not know of it.
std::optional<Vec3> Locate(const Percept& percept, const Body& body, const Target& target) {
  if (target.character == Target::kPoint) return target.point;
  if (target.character == percept.id) {
    if (target.link >= body.skeleton.link_count()) return std::nullopt;
    return percept.model.Centre(target.link);
  }
  const Track* track = percept.vision.Find(target.character, target.link);
  if (track == nullptr) return std::nullopt;
  Vec3 place = percept.vision.Place(*track, percept.terrain);
  if (track->kind == Track::Kind::kCharacter) place += track->parts.row(target.link);
  return place;
}

std::optional<Vec3> LocateGrip(const Percept& percept, const Target& target) {
  const Track* track = percept.vision.Find(target.character);
  if (track == nullptr) return std::nullopt;
  return percept.vision.Place(*track, percept.terrain) + track->Along(0.0);
}

std::optional<Foe> NearestFoe(const Percept& percept, const Body& body) {
  const Vision& vision = percept.vision;
  const Track* track = vision.NearestCharacter(percept.model.Centre(body.chest));
  if (track == nullptr) return std::nullopt;
  const Vec3 chest = vision.Place(*track, percept.terrain);
  Foe foe{chest, chest};
  for (const Track& held : vision.tracks()) {
    if (held.holder != track->id || held.kind == Track::Kind::kProp) continue;
    foe.strong = vision.Place(held, percept.terrain) + held.Along(kStrongOfBlade);
    if (held.kind == Track::Kind::kWeapon) break;
  }
  return foe;
}

}  // namespace

Sightings LocateAll(const Percept& percept, const Body& body, const Intents& intents,
                    double patience) {
  const auto locate = [&](const std::optional<Target>& target) {
    return target ? Locate(percept, body, *target) : std::nullopt;
  };
  Sightings seen{.face = locate(intents.face),
                 .look = locate(intents.look),
                 .attack = intents.attack ? locate(intents.attack->target) : std::nullopt,
                 .foe = intents.press ? NearestFoe(percept, body) : std::nullopt};
  bool turns = (intents.face && !seen.face) || (intents.attack && !seen.attack);
  bool glances = intents.look && !seen.look;
  for (const int side : {kLeft, kRight}) {
    seen.reach[side] = locate(intents.reach[side]);
    glances |= intents.reach[side] && !seen.reach[side];
    const std::optional<Target>& grab = intents.grab[side];
    if (!grab) continue;
    seen.grab[side] = LocateGrip(percept, *grab);
    turns |= !seen.grab[side];
    const Track* track = percept.vision.Find(grab->character);
    if (!intents.look && track != nullptr && track->holder != percept.id)
      seen.look = seen.grab[side];
  }
  seen.lost = turns || glances;

  const double searched = percept.vision.searched() - patience;
  if (!seen.lost || searched < 0.0) return seen;
  const auto aside = [&](double angle) -> Vec3 {
    const double yaw = percept.facing() + angle;
    return percept.model.Centre(body.head) + 3.0 * Vec3(std::cos(yaw), std::sin(yaw), -0.2);
  };
  if (turns && !seen.face) seen.face = aside(0.5 * kLookingRound);
  if (!seen.look)
    seen.look = aside(kLookingRound * (turns ? 0.5 : std::sin(kLookingRate * searched)));
  return seen;
}

}  // namespace thew
