#include "control/abilities/perform.h"

#include <numeric>

#include "control/ability.h"
#include "planning/body_params.h"
#include "planning/skill.h"

namespace thew::control {
namespace {

constexpr double kUsualDuration = 10.0;  ///< s, for one that has not been practised for any.

bool IsOverdue(const SkillOrder& order, const planning::Performance& performance, double gravity) {
  const planning::SkillSpec& spec = order.skill->spec();
  const double seconds = performance.ticks * planning::kTick;
  // One that has just met its aim is left to hold it.
  if (performance.done_for > 0.0) return false;
  if (order.duration) return seconds >= *order.duration;
  return spec.cost.done &&
         seconds * planning::TempoIn(gravity) >= spec.duration.value_or(kUsualDuration);
}

struct PerformAbility {
  using Intents = std::tuple<Perform, Pursue>;
  using Gains = PursuitGains;

  static Status Request(const Context& context, const Plan& plan, const control::Intents& intents,
                        Requests& requests) {
    const SkillOrder* order = intents.Find<Perform>();
    if (order == nullptr) order = intents.Find<Pursue>();
    if (order == nullptr) return Status::kRunning;
    const planning::Performance* performance = plan.driving.Held(*order->skill);
    if (performance != nullptr && (performance->has_failed || performance->is_done() ||
                                   IsOverdue(*order, *performance, context.percept.gravity)))
      return Status::kDone;

    const std::optional<Vec3> target =
        order->target ? Locate(context, *order->target) : std::nullopt;
    if (order->target && !target && performance == nullptr) {
      requests.turns_to_seek = true;
      return Status::kRunning;
    }
    const auto [least, most] = order->skill->spec().cost.inputs[planning::Cost::kAmount];
    requests.drive = {.skill = order->skill,
                      .target = target,
                      .amount = order->amount.value_or(std::midpoint(least, most)),
                      .begins = performance == nullptr,
                      .is_searched = intents.Has<Pursue>()};
    return Status::kRunning;
  }
};

}  // namespace

Ability DescribePerform() { return AbilityOf<PerformAbility>(); }

}  // namespace thew::control
