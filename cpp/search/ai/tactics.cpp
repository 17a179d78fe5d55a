#include "search/ai/tactics.h"

#include <algorithm>
#include <cmath>

#include "control/posture/stroke.h"
#include "control/threat.h"

namespace thew::search {
namespace {

constexpr double kDownBelow = 0.45;    ///< Of its stature: the height of a character's head.
constexpr double kOpenAngle = 0.9;     ///< rad from above.
constexpr double kRangeRate = 2.0;     ///< 1/s.
constexpr double kHandAhead = 0.3;     ///< m from an opponent's chest.
constexpr double kCloseEnough = 0.12;  ///< m.

}  // namespace

bool IsDown(const sense::Percept& percept, const sense::Track& character) {
  const Vec3 head = character.centre + character.parts.row(character.head).transpose();
  return percept.terrain.Floor(head).plane.HeightOf(head) < kDownBelow * character.size;
}

std::optional<Opponent> FindOpponent(const sense::Percept& percept, const body::Body& body,
                                     int id) {
  std::optional<Opponent> found;
  const sense::Vision& vision = percept.vision;
  for (const sense::Track& track : vision.tracks()) {
    if (track.kind != sense::Track::Kind::kCharacter) continue;
    if (id == control::kNoCharacter ? IsDown(percept, track) : track.id != id) continue;
    const Vec2 way =
        (vision.Place(track, percept.terrain) - percept.model.Centre(body.chest)).head<2>();
    if (found && found->way.norm() <= way.norm()) continue;
    found = {
        .track = &track,
        .weapon = vision.WeaponOf(track.id),
        .way = way,
        .closing = way.normalized().dot((percept.model.com_velocity() - track.drift).head<2>())};
  }
  return found;
}

double Respite(const sense::Percept& percept, const body::Body& body, const SearchGains& gains) {
  const control::Threats threats(percept, body, gains);
  double respite = control::Threats::kHorizon;
  for (const control::Threat& threat : threats.all()) {
    const double reach = threat.arm.to.norm() + threat.slide.norm() + gains.fight_alarm;
    if (threat.length > 0.0 && (threat.pivot - percept.model.Centre(body.chest)).norm() < reach)
      respite = std::min(respite, threat.due);
  }
  return respite;
}

std::optional<double> ThreatenedLine(const sense::Percept& percept, const body::Body& body,
                                     const SearchGains& gains) {
  const control::Threats threats(percept, body, gains);
  const control::Threat* soonest = nullptr;
  for (const control::Threat& threat : threats.all()) {
    const double distance = (threat.pivot - percept.model.Centre(body.chest)).norm();
    if (threat.length == 0.0 || threat.turn.isZero(0.0) ||
        distance > threat.arm.to.norm() + gains.fight_alarm)
      continue;
    if (soonest == nullptr || threat.due < soonest->due) soonest = &threat;
  }
  if (soonest == nullptr) return std::nullopt;
  const Vec3 from = Turn(-percept.facing(), Vec3::UnitZ()) * soonest->arm.to;
  return std::atan2(from.y(), std::max(from.z(), 0.0));
}

double OpenSide(const sense::Percept& percept, const Opponent& opponent) {
  double leftward = 0.0;
  for (const sense::Track& held : percept.vision.tracks()) {
    if (held.holder != opponent.track->id) continue;
    const Vec3 out = held.centre + held.Along(0.5) - opponent.track->centre;
    leftward += (held.kind == sense::Track::Kind::kShield ? 3.0 : 1.0) *
                Cross(opponent.way.normalized(), out.head<2>());
  }
  // A cut from the weapon's own side is the quicker, so it is preferred.
  const double own = percept.held[kRight].wields() ? -1.0 : 1.0;
  return kOpenAngle * (own * leftward > 0.15 ? -own : own);
}

int Opening(const Opponent& opponent, int wanted) {
  constexpr double kMailCost = 0.6;  // m further that it would go for bare skin.
  const sense::Track& foe = *opponent.track;
  int best = wanted;
  double least = 1.0;
  for (int link = 0; link < foe.parts.rows(); ++link) {
    const sense::Track::Cover cover = foe.CoverOf(link);
    if (cover != sense::Track::Cover::kSkin && cover != sense::Track::Cover::kMail) continue;
    const double cost = (foe.parts.row(link) - foe.parts.row(wanted)).norm() +
                        (cover == sense::Track::Cover::kMail ? kMailCost : 0.0);
    if (cost >= least) continue;
    least = cost;
    best = link;
  }
  return best;
}

double StrikingRange(const sense::Percept& percept, const SearchGains& gains) {
  double range = 0.0;
  for (const equipment::Held& held : percept.held) {
    if (!held.wields()) continue;
    range = std::max(
        range, control::StrikingLength(held, control::Stroke::Kind::kSwing) + gains.fight_range);
  }
  return range;
}

double SafeDistance(const SearchGains& gains, const Opponent& opponent, double length) {
  const sense::Track* weapon = opponent.weapon;
  return gains.fight_caution + (weapon != nullptr ? weapon->size + kHandAhead * length : 0.0);
}

control::Move KeepDistance(const sense::Percept& percept, const SearchGains& gains,
                           const Opponent& opponent, double distance) {
  const double gap = opponent.way.norm() - distance;
  if (std::abs(gap) < kCloseEnough) return {};
  const double speed = std::clamp(kRangeRate * gap, -0.7 * gains.fight_pace, gains.fight_pace);
  const Vec2 way = Rotate(-percept.facing(), opponent.way.normalized());
  return {.forward = speed * std::max(way.x(), 0.0)};
}

}  // namespace thew::search
