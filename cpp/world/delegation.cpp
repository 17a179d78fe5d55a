#include "world/delegation.h"

#include "control/abilities/face.h"
#include "control/abilities/move.h"
#include "control/abilities/posture.h"

namespace thew {

Intents WithDelegated(Intents own, const Intents& delegated) {
  Move move = own.Get<Move>();
  const bool steers = move.turn != 0.0 && !own.Has<Face>();
  for (const auto part : {&Move::forward, &Move::left, &Move::turn}) {
    if (move.*part == 0.0) move.*part = delegated.Get<Move>().*part;
  }
  own.Set(move);
  if (own.Get<Posture>() == Posture{}) own.Clear<Posture>();
  own.FillFrom(delegated);
  if (steers) own.Clear<Face>();
  return own;
}

}  // namespace thew
