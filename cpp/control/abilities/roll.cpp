#include "control/abilities/roll.h"

#include <algorithm>
#include <cmath>

#include "control/ability.h"
#include "control/threat.h"
#include "planning/body_params.h"
#include "planning/skill.h"

namespace thew::control {
namespace {

constexpr double kLongest = 3.0;  ///< s, after which the floor's skill has to finish it.
constexpr double kOwedFor = 0.1;  ///< s in which that takes over.

/// Across the line of the first threat, to the side that it is not on. With none, forward.
Vec2 OpenWay(const Context& context, double heading) {
  const Threats threats(context.percept, context.body, context.gains);
  const CollisionProxy proxy(context.body, context.percept.model);
  const Vec2 com = context.percept.model.com().head<2>();
  Vec2 way = Rotate(heading, Vec2::UnitX());
  double soonest = Threats::kHorizon;
  for (const Threat& threat : threats.all()) {
    const std::optional<Passing> passing = FirstPassing(threat, proxy, context.gains.evade_margin);
    const Vec2 line = com - threat.pivot.head<2>();
    if (!passing || passing->time >= soonest || line.norm() < 1e-3) continue;
    soonest = passing->time;
    way = Rotate(Cross(line, passing->point.head<2>() - com) > 0.0 ? -0.5 * kPi : 0.5 * kPi,
                 line.normalized());
  }
  return way;
}

struct RollAbility {
  using Intents = std::tuple<Roll>;

  struct Memory {
    std::optional<Vec2> direction;  ///< Of the roll that is under way.
    double owed = 0.0;              ///< s. After a roll it gets up unasked.

    void Visit(Archive& archive) {
      archive.Field("direction", direction);
      archive.Field("owed", owed);
    }
  };

  static Status Request(const Context& context, const Plan& plan, const control::Intents& intents,
                        Memory& memory, Requests& requests) {
    const Roll* asked = intents.Find<Roll>();
    if (plan.requests.air().carried == 1.0) memory = {};
    if (plan.requests.air().carried == 1.0 || (asked == nullptr && memory.owed == 0.0))
      return Status::kRunning;
    requests.rises = true;
    if (asked != nullptr) {
      const planning::Skill& skill = *planning::Shipped().roll;
      const Vec2 direction = asked->direction.head<2>();
      const planning::Performance* performance =
          memory.direction == direction ? plan.driving.Held(skill) : nullptr;
      if (performance == nullptr ||
          (performance->done_for == 0.0 &&
           performance->ticks * planning::kTick * planning::TempoIn(context.percept.gravity) <
               kLongest * context.time)) {
        memory = {direction, kOwedFor};
        requests.priority = Priority::kUrgent;
        requests.drive = {.skill = &skill, .begins = performance == nullptr, .needs_arms = true};
        if (performance != nullptr) return Status::kRunning;
        const double heading = plan.pace.heading;
        const Vec2 way =
            direction.isZero(0.0) ? OpenWay(context, heading) : Rotate(heading, direction);
        requests.drive->target = context.percept.model.origin() + Vec3(way.x(), way.y(), 0.0);
        return Status::kRunning;
      }
    }
    const bool is_up = !plan.driving.performance && context.support() == 1.0;
    memory = {.owed = is_up ? std::max(memory.owed - context.dt, 0.0) : kOwedFor};
    return Status::kDone;
  }
};

}  // namespace

Ability DescribeRoll() { return AbilityOf<RollAbility>(); }

}  // namespace thew::control
