#include "control/abilities/assist.h"

#include "control/ability.h"

namespace thew {
namespace {

struct AssistAbility {
  using Intents = std::tuple<Assist>;
};

}  // namespace

Ability DescribeAssist() { return AbilityOf<AssistAbility>(); }

}  // namespace thew
