#include "control/abilities/perform.h"

#include <utility>

#include "control/ability.h"
#include "planning/skill.h"

namespace thew::control {
namespace {

struct PerformAbility {
  using Intents = std::tuple<Perform, Pursue>;
  using Gains = PursuitGains;

  struct Memory {
    std::uint64_t begun = 0;  ///< The id of the skill.
    void Visit(Archive& archive) {
      archive.Integer("begun", begun, std::uint64_t{0}, planning::Skill::kLargestId);
    }
  };

  static Status Request(const Context& context, const Plan& plan, const control::Intents& intents,
                        Memory& memory, Requests& requests) {
    const SkillOrder* order = intents.Find<Perform>();
    if (order == nullptr) order = intents.Find<Pursue>();
    const std::uint64_t begun = std::exchange(memory.begun, 0);
    if (order == nullptr) return Status::kRunning;
    const planning::Performance* performance =
        begun == order->skill->id() ? plan.driving.Of(*order->skill) : nullptr;
    if (performance != nullptr &&
        (performance->has_failed || performance->done_for >= planning::Cost::kDoneFor))
      return Status::kDone;

    const std::optional<Vec3> target =
        order->target ? Locate(context, *order->target) : std::nullopt;
    if (order->target && !target && performance == nullptr) {
      requests.turns_to_seek = true;
      return Status::kRunning;
    }
    memory.begun = order->skill->id();
    requests.drive = {.skill = order->skill,
                      .target = target,
                      .amount = order->amount,
                      .begins = performance == nullptr,
                      .is_searched = intents.Has<Pursue>()};
    return Status::kRunning;
  }
};

}  // namespace

Ability DescribePerform() { return AbilityOf<PerformAbility>(); }

}  // namespace thew::control
