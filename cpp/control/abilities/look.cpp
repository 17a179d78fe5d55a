#include "control/abilities/look.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct LookAbility {
  using Intents = std::tuple<Look>;

  static void Request(const Context& context, const Look& look, Requests& requests) {
    requests.gaze = Locate(context, look.target);
    requests.glances_to_seek = !requests.gaze;
  }
};

}  // namespace

Ability DescribeLook() { return AbilityOf<LookAbility>(); }

}  // namespace thew::control
