#include "control/abilities/roll.h"

#include <algorithm>
#include <cmath>

#include "control/ability.h"
#include "control/locomotion/floor.h"
#include "control/locomotion/rolling.h"

namespace thew::control {
namespace {

constexpr double kRollLean = 0.3;      ///< rad towards a roll sideways.
constexpr double kRollingSpeed = 6.0;  ///< rad/s of a joint's goal.
constexpr double kOwedFor = 0.1;       ///< s in which the floor's skill takes over.

struct RollAbility {
  using Intents = std::tuple<Roll>;

  struct Memory {
    std::optional<RollPlan> roll;
    std::optional<AxisValues> goals;  ///< The angle that each axis is drawn to, once it dives.
    double owed = 0.0;                ///< s. After a roll it gets up unasked.

    void Visit(Archive& archive) {
      archive.Group("roll", roll);
      archive.Field("goals", goals);
      archive.Field("owed", owed);
    }
  };

  /// Keeps it low, drives it off its feet, and then takes their support away.
  static void Dive(const Context& context, Memory& memory, Requests& requests) {
    const Gains& gains = context.gains;
    const Vec2& aim = memory.roll->aim;
    requests.priority = Priority::kUrgent;
    requests.velocity = Vec2::Zero();
    requests.turn = 0.0;
    requests.stays_down = true;
    requests.freedom = 1.0;
    requests.posture = {1.0, gains.roll_lean, kRollLean * aim.y()};
    requests.drift = gains.roll_speed * memory.roll->way;
    requests.regimes[kDodge] = 1.0;
    requests.regimes[kRollAside] = aim.x() < 0.0 ? 1.0 : Square(aim.y());
    requests.regimes[kRollBack] = Square(std::min(aim.x(), 0.0));
    if (!memory.goals && memory.roll->elapsed <= gains.roll_crouch_time) return;
    const Vector& angles = context.percept.joints.angles();
    if (!memory.goals) memory.goals.emplace(AxisValues::Zero()).head(angles.size()) = angles;
    requests.support = 0.0;
    requests.grounded = 1.0;
  }

  static Status Request(const Context& context, const Plan& plan, const control::Intents& intents,
                        Memory& memory, Requests& requests) {
    const Roll* asked = intents.Find<Roll>();
    if (plan.requests.air().carried == 1.0) memory = {};
    if (plan.requests.air().carried == 1.0 || (asked == nullptr && memory.owed == 0.0))
      return Status::kRunning;
    requests.rises = true;
    if (asked != nullptr) {
      const Vec2 direction = asked->direction.head<2>();
      if (!memory.roll || memory.roll->asked != direction)
        memory.roll = BeginRoll(context, plan.pace.heading, direction);
      memory.owed = kOwedFor;
      if (FollowRoll(context, *memory.roll)) {
        Dive(context, memory, requests);
        return Status::kRunning;
      }
    }
    const bool is_up = !plan.driving.performance && context.support() == 1.0;
    memory = {.owed = is_up ? std::max(memory.owed - context.dt, 0.0) : kOwedFor};
    return Status::kDone;
  }

  static void AddTasks(const Context& context, Memory& memory, TaskList& tasks) {
    if (!memory.roll || !memory.goals) return;
    Limbs limbs(context.body);
    PlanRoll(context, *memory.roll, limbs);
    FollowLimbs(context, limbs, kRollingSpeed / context.time, *memory.goals, tasks);
  }
};

}  // namespace

Ability DescribeRoll() { return AbilityOf<RollAbility>(); }

}  // namespace thew::control
