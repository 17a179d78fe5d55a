#include "world/delegation.h"

#include "control/abilities/face.h"
#include "control/abilities/move.h"
#include "control/abilities/posture.h"

namespace thew::world {

control::Intents WithDelegated(control::Intents own, const control::Intents& delegated) {
  auto move = own.Get<control::Move>();
  const bool steers = move.turn != 0.0 && !own.Has<control::Face>();
  for (const auto part : {&control::Move::forward, &control::Move::left, &control::Move::turn}) {
    if (move.*part == 0.0) move.*part = delegated.Get<control::Move>().*part;
  }
  own.Set(move);
  if (own.Get<control::Posture>() == control::Posture{}) own.Clear<control::Posture>();
  own.FillFrom(delegated);
  if (steers) own.Clear<control::Face>();
  return own;
}

}  // namespace thew::world
