#include "control/abilities/guard.h"

#include <cmath>

#include "control/ability.h"

namespace thew::control {
namespace {

struct GuardAbility {
  using Intents = std::tuple<Guard>;

  static void Request(const Context& context, const Plan& plan, const Guard& guard,
                      Requests& requests) {
    const equipment::Holdings& held = context.percept.held;
    requests.priority = Priority::kFallback;
    requests.guard = guard.line;
    requests.wards = true;
    for (const int side : {kLeft, kRight}) {
      if (!held[side].idle() || held[1 - side].leads()) continue;
      // A bare hand goes in front of the head.
      const Vec3 ahead(0.3, 0.09 * SideSign(side) + 0.12 * std::sin(guard.line),
                       0.17 * std::cos(guard.line) - 0.12);
      requests.hands[side] = context.percept.model.Centre(context.body.head) +
                             context.length * (Turn(plan.pace.heading, Vec3::UnitZ()) * ahead);
    }
  }
};

}  // namespace

Ability DescribeGuard() { return AbilityOf<GuardAbility>(); }

}  // namespace thew::control
