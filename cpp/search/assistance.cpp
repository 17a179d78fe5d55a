// Assistance: each setting hands one choice over, and none reaches past the intents.
#include <utility>

#include "search/delegates.h"
#include "search/tactics.h"

namespace thew {
namespace {

constexpr double kMeantFor = 0.6;  ///< m from an opponent's chest, within which a point means it.

/// A cut at a character in general, or near one, becomes one at its head on the open side.
void Aim(const Percept& percept, const Opponent& opponent, Attack& attack) {
  const Track& foe = *opponent.track;
  const Target& target = attack.target;
  const bool near = target.character == Target::kPoint &&
                    (target.point - percept.vision.Place(foe, percept.terrain)).norm() < kMeantFor;
  if (!near && (target.character != foe.id || target.link != foe.link)) return;
  const bool cuts = attack.kind == Attack::Kind::kSwing;
  attack.target = opponent.Part(Opening(opponent, cuts ? foe.head : foe.link));
  if (cuts) attack.side = OpenSide(percept, opponent);
}

}  // namespace

Advice AdvisePlayer(const Brief& brief, const Assist& assist) {
  const Percept& percept = brief.percept;
  const Intents& own = brief.intents;
  Advice advice{.attack = own.attack};
  Intents& standing = advice.standing;
  if (assist.evasion) standing.evade = Evade{};
  if (assist.posture && !own.jump)
    standing.posture = own.posture == Posture{} ? brief.last.posture : own.posture;
  if (assist.guard) {
    if (const std::optional<double> line = ThreatenedLine(percept, brief.body, brief.gains))
      standing.guard = Guard{*line};
  }
  const std::optional<Opponent> opponent = FindOpponent(percept, brief.body, Fight::kNearest);
  if (!opponent) return advice;
  if (assist.facing) standing.face = opponent->Part(opponent->track->link);
  if (assist.range && !own.attack) {
    standing.move = KeepDistance(percept, brief.gains, *opponent,
                                 SafeDistance(brief.gains, *opponent, brief.length));
  }
  if (assist.aim && advice.attack && !std::exchange(advice.attack->aimed, true))
    Aim(percept, *opponent, *advice.attack);
  return advice;
}

}  // namespace thew
