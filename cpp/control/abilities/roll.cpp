#include "control/abilities/roll.h"

#include <algorithm>
#include <cmath>

#include "control/ability.h"
#include "control/locomotion/floor.h"
#include "control/locomotion/rising.h"
#include "control/locomotion/rolling.h"

namespace thew::control {
namespace {

constexpr double kLostBalance = 0.3;
constexpr double kAtRest = 0.4;        ///< m/s below which a fall is over.
constexpr double kSquatting = 0.65;    ///< Of the hip height: low enough to put the hands down.
constexpr double kHandOver = 0.1;      ///< s.
constexpr double kRollLean = 0.3;      ///< rad towards a roll sideways.
constexpr double kRollingSpeed = 6.0;  ///< rad/s of a joint's goal.

struct Floor {
  AxisValues goals = AxisValues::Zero();  ///< The angle that each axis is drawn to.
  double share = 0.0;                     ///< Becomes `Requests::grounded`.
  double low = 0.0;  ///< 1 on the floor, and fading once the feet have taken over.
  Rising rising;
  std::optional<RollPlan> rolling;
  bool owed = false;  ///< Whether a roll has taken it down, so that it gets up unasked.

  void Visit(Archive& archive) {
    archive.Field("goals", goals);
    archive.Field("share", share);
    archive.Field("low", low);
    archive.Group("rising", rising);
    archive.Group("roll", rolling);
    archive.Field("owed", owed);
  }
};

/// @returns whether this tick has ended a roll.
bool Follow(const Context& context, const Roll* roll, double heading, Floor& floor) {
  std::optional<RollPlan>& rolling = floor.rolling;
  if (roll == nullptr) {
    rolling.reset();
  } else if (!rolling || rolling->asked != roll->direction.head<2>()) {
    rolling = BeginRoll(context, heading, roll->direction.head<2>());
  }
  if (!rolling) return false;
  const bool spent = !FollowRoll(context, *rolling);
  floor.owed = true;
  floor.low = 1.0;
  floor.rising = {.over = SideSign(rolling->lead())};
  if (spent) rolling.reset();
  return spent;
}

/// Keeps a body that is rolling or rising low and in its place.
void KeepLow(const Gains& gains, const Floor& floor, Requests& requests) {
  requests.velocity = Vec2::Zero();
  requests.turn = 0.0;
  requests.stays_down = true;
  requests.freedom = floor.low;
  requests.posture = {floor.low * gains.handover_crouch, floor.low * gains.handover_lean};
  if (!floor.rolling) return;
  const Vec2& aim = floor.rolling->aim;
  requests.posture = {1.0, gains.roll_lean, kRollLean * aim.y()};
  requests.regimes[kDodge] = 1.0;
  requests.regimes[kRollAside] = aim.x() < 0.0 ? 1.0 : Square(aim.y());
  requests.regimes[kRollBack] = Square(std::min(aim.x(), 0.0));
}

/// Takes the support from a body that dives or needs its hands, and gives it back when it can
/// stand.
void ShareWithFloor(const Context& context, const Plan& plan, Floor& floor, Requests& requests) {
  const sense::Balance& balance = context.balance;
  const bool falls = balance.balance_weight < kLostBalance;
  if (!falls && floor.low == 0.0) return;
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const Vector& angles = context.percept.joints.angles();
  if (floor.share == 0.0) floor.goals.head(angles.size()) = angles;
  if (const std::optional<RollPlan>& rolling = floor.rolling) {
    requests.drift = gains.roll_speed * rolling->way;
    if (floor.share > 0.0 || rolling->elapsed > gains.roll_crouch_time) {
      floor.share = 1.0;
      requests.support = 0.0;
    }
    return;
  }

  const double hips = balance.ground.HeightOf(model.origin()) / context.body.hip_height;
  const bool tips = floor.low > 0.0 && hips < kSquatting &&
                    Rotate(-plan.pace.heading, balance.capture_point - balance.middle()).x() >
                        gains.handover_lost;
  // A fall is left to the arms that catch it.
  const bool lies =
      floor.low > 0.0 || (balance.capturability < kLostBalance &&
                          (model.com_velocity() - balance.carried).norm() < kAtRest * context.time);
  if ((plan.requests.rises || floor.owed) && lies && (falls || tips)) {
    const Lie lie = FeelLie(context);
    floor.share = floor.low = 1.0;
    requests.handover = {.heading = std::atan2(lie.forward.y(), lie.forward.x()),
                         .posture = TrunkPose{1.0, std::min(lie.pitch, 1.3)}};
    requests.support = CanStand(context, balance, lie) ? balance.capturability : 0.0;
    requests.rooted = true;
    return;
  }
  requests.rooted = floor.low > 0.0 && !falls && hips < gains.handover_hips;
  floor.share = std::max(floor.share - context.dt / (kHandOver * context.time), 0.0);
  floor.low = std::max(floor.low - context.dt / gains.handover_time, requests.rooted ? 0.01 : 0.0);
  floor.owed &= floor.low > 0.0;
}

struct RollAbility {
  using Intents = std::tuple<Roll>;
  using Memory = Floor;

  static Status Request(const Context& context, const Plan& plan, const control::Intents& intents,
                        Floor& floor, Requests& requests) {
    if (plan.requests.air().carried == 1.0) {
      floor = {};
      return Status::kRunning;
    }
    requests.priority = Priority::kUrgent;
    const bool spent = Follow(context, intents.Find<Roll>(), plan.pace.heading, floor);
    if (floor.low > 0.0) KeepLow(context.gains, floor, requests);
    ShareWithFloor(context, plan, floor, requests);
    requests.grounded = floor.share;
    return spent ? Status::kDone : Status::kRunning;
  }

  static void AddTasks(const Context& context, Floor& floor, TaskList& tasks) {
    if (floor.share == 0.0) return;
    Limbs limbs(context.body);
    if (floor.rolling) {
      PlanRoll(context, *floor.rolling, limbs);
    } else {
      PlanRising(context, context.balance, floor.rising, limbs);
    }
    const double speed = floor.rolling ? kRollingSpeed / context.time : context.gains.lying_speed;
    FollowLimbs(context, limbs, speed, floor.goals, tasks);
  }
};

}  // namespace

Ability DescribeRoll() { return AbilityOf<RollAbility>(); }

}  // namespace thew::control
