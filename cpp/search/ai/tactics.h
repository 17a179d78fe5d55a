// Judgements about an opponent, which the AI and assistance share. All come from the percept.
#pragma once

#include <optional>

#include "control/abilities/move.h"
#include "control/context.h"
#include "search/search_gains.h"

namespace thew::search {

struct Opponent {
  const sense::Track* track = nullptr;
  const sense::Track* weapon = nullptr;  ///< Null if it is seen to have none.
  Vec2 way = Vec2::Zero();               ///< From chest to chest, level.
  double closing = 0.0;                  ///< m/s.

  [[nodiscard]] control::Target Part(int link) const {
    return {.character = track->id, .link = link};
  }
};

bool IsDown(const sense::Percept& percept, const sense::Track& character);

/// The character with that id; or for `kNoCharacter`, the nearest that is on its feet.
std::optional<Opponent> FindOpponent(const sense::Percept& percept, const body::Body& body, int id);

/// The time until a cut or a thrust is expected, s. With none it is `Threats::kHorizon`.
double Respite(const sense::Percept& percept, const body::Body& body, const SearchGains& gains);

/// The line on which a cut is expected, if one is.
std::optional<double> ThreatenedLine(const sense::Percept& percept, const body::Body& body,
                                     const SearchGains& gains);

/// The side for a cut that is furthest from whatever the opponent holds.
double OpenSide(const sense::Percept& percept, const Opponent& opponent);

/// The link to aim at in place of `wanted`, if armour covers that and another is seen to be open.
int Opening(const Opponent& opponent, int wanted);

/// The distance from its chest at which it would best strike another's. Zero if it has no weapon.
double StrikingRange(const sense::Percept& percept, const SearchGains& gains);

/// The distance to keep from an opponent that it does not mean to strike, m.
double SafeDistance(const SearchGains& gains, const Opponent& opponent, double length);

/// The velocity, in its own frame, that takes it to a distance from the opponent.
control::Move KeepDistance(const sense::Percept& percept, const SearchGains& gains,
                           const Opponent& opponent, double distance);

}  // namespace thew::search
