#include "control/abilities/assist.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct AssistAbility {
  using Intents = std::tuple<Assist>;
};

}  // namespace

Ability DescribeAssist() { return AbilityOf<AssistAbility>(); }

}  // namespace thew::control
