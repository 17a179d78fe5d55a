#include "control/intents.h"

#include <algorithm>

namespace thew {

bool Intents::Names(int id) const {
  const auto names = [&](const std::optional<Target>& target) {
    return target && target->character == id;
  };
  return names(face) || names(look) || std::ranges::any_of(reach, names) ||
         std::ranges::any_of(grab, names) || (attack && attack->target.character == id) ||
         (fight && fight->opponent == id);
}

void Intents::Forget(int id) {
  for (std::optional<Target>* target : {&face, &look, &reach.front(), &reach.back()}) {
    if (*target && (*target)->character == id) target->reset();
  }
  if (fight && fight->opponent == id) fight.reset();
}

void Intents::FillFrom(const Intents& others) {
  if (!face && move.turn == 0.0) face = others.face;
  if (move.forward == 0.0) move.forward = others.move.forward;
  if (move.left == 0.0) move.left = others.move.left;
  if (move.turn == 0.0) move.turn = others.move.turn;
  if (posture == Posture{}) posture = others.posture;
  if (!look) look = others.look;
  if (!guard) guard = others.guard;
  if (!evade) evade = others.evade;
}

}  // namespace thew
