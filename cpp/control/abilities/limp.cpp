#include "control/abilities/limp.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct LimpAbility {
  using Intents = std::tuple<Limp>;
};

}  // namespace

Ability DescribeLimp() { return AbilityOf<LimpAbility>(); }

}  // namespace thew::control
