// Assistance: each setting hands one choice over, and none reaches past the intents.
#include <utility>

#include "control/abilities/jump.h"
#include "search/ai/delegates.h"
#include "search/ai/tactics.h"

namespace thew::search {
namespace {

constexpr double kMeantFor = 0.6;  ///< m from an opponent's chest, within which a point means it.

/// A cut at a character in general, or near one, becomes one at its head on the open side.
void Aim(const sense::Percept& percept, const Opponent& opponent, control::Attack& attack) {
  const sense::Track& foe = *opponent.track;
  const control::Target& target = attack.target;
  const bool near = target.character == control::Target::kPoint &&
                    (target.point - percept.vision.Place(foe, percept.terrain)).norm() < kMeantFor;
  if (!near && (target.character != foe.id || target.link != foe.link)) return;
  const bool cuts = attack.kind == control::Stroke::Kind::kSwing;
  attack.target = opponent.Part(Opening(opponent, cuts ? foe.head : foe.link));
  if (cuts) attack.side = OpenSide(percept, opponent);
}

}  // namespace

Advice AdvisePlayer(const AgentView& view, const control::Assist& assist) {
  const sense::Percept& percept = view.percept;
  const control::Intents& own = view.intents;
  Advice advice{.attack = control::AttackOf(own)};
  control::Intents& standing = advice.standing;
  if (assist.evasion) standing.Set(control::Evade{});
  if (assist.posture && !own.Has<control::Jump>())
    standing.Set((own.Get<control::Posture>() == control::Posture{} ? view.last : own)
                     .Get<control::Posture>());
  if (assist.guard) {
    if (const std::optional<double> line = ThreatenedLine(percept, view.body, view.gains))
      standing.Set(control::Guard{*line});
  }
  const std::optional<Opponent> opponent = FindOpponent(percept, view.body, control::kNoCharacter);
  if (!opponent) return advice;
  if (assist.facing) standing.Set(control::Face{opponent->Part(opponent->track->link)});
  if (assist.range && !advice.attack) {
    standing.Set(KeepDistance(percept, view.gains, *opponent,
                              SafeDistance(view.gains, *opponent, view.length)));
  }
  if (assist.aim && advice.attack && !std::exchange(advice.attack->aimed, true))
    Aim(percept, *opponent, *advice.attack);
  return advice;
}

}  // namespace thew::search
