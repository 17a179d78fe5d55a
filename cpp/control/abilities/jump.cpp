#include "control/abilities/jump.h"

#include "control/ability.h"

namespace thew::control {
namespace {

struct JumpAbility {
  using Intents = std::tuple<Jump>;

  static void Request(const Jump& jump, Requests& requests) { requests.jump = jump.effort; }

  static Status Conclude(const Plan& plan, const Jump&) {
    return plan.steering.has_jumped ? Status::kDone : Status::kRunning;
  }
};

}  // namespace

Ability DescribeJump() { return AbilityOf<JumpAbility>(); }

}  // namespace thew::control
