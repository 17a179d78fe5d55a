#include "control/abilities/reach.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct ReachAbility {
  using Intents = std::tuple<Reach>;

  static void Request(const Context& context, const Reach& reach, Requests& requests) {
    requests.hands[reach.hand] = Locate(context, reach.target);
    requests.glances_to_seek |= !requests.hands[reach.hand];
  }
};

}  // namespace

Ability DescribeReach() { return AbilityOf<ReachAbility>(); }

}  // namespace thew::control
