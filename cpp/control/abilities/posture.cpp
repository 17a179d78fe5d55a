#include "control/abilities/posture.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct PostureAbility {
  using Intents = std::tuple<Posture>;

  static void Request(const Posture& posture, Requests& requests) {
    requests.posture = {posture.crouch, posture.lean_forward, posture.lean_left, posture.twist};
  }
};

}  // namespace

Ability DescribePosture() { return AbilityOf<PostureAbility>(); }

}  // namespace thew::control
