#include "control/abilities/move.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct MoveAbility {
  using Intents = std::tuple<Move>;

  static void Request(const Move& move, Requests& requests) {
    if (move.travels()) requests.velocity = {move.forward, move.left};
    if (move.turn != 0.0) requests.turn = move.turn;
    requests.rises = move.travels() || move.turn != 0.0;
  }
};

}  // namespace

Ability DescribeMove() { return AbilityOf<MoveAbility>(); }

}  // namespace thew::control
