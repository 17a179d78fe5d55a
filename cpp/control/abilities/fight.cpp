#include "control/abilities/fight.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct FightAbility {
  using Intents = std::tuple<Fight>;
  using Gains = FightGains;

  static void Request(const Fight&, Requests& requests) { requests.rises = true; }
};

}  // namespace

Ability DescribeFight() { return AbilityOf<FightAbility>(); }

}  // namespace thew::control
