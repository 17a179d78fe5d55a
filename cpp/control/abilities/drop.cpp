#include "control/abilities/drop.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct DropAbility {
  using Intents = std::tuple<Drop>;
};

}  // namespace

Ability DescribeDrop() { return AbilityOf<DropAbility>(); }

}  // namespace thew::control
