#include "control/posture/weapons.h"

#include "control/posture/clearance.h"
#include "control/posture/handling.h"

namespace thew::control {
namespace {

constexpr double kEngaging = 0.05;  ///< s.
constexpr double kRelaxing = 0.5;

void Engage(const Context& context, WeaponPlan& weapons) {
  const Requests& requests = context.requests;
  if (requests.follow_through) FollowThrough(context, *requests.follow_through, weapons);
  const bool follows = std::ranges::any_of(weapons.wieldings, &Wielding::following);
  const bool busy = requests.stroke || follows || requests.wards;
  const double change = context.dt / (busy ? kEngaging : -kRelaxing) / context.time;
  weapons.engaged = std::clamp(weapons.engaged + change, 0.0, 1.0);
  if (!requests.press) weapons.yielded = 0.0;
}

}  // namespace

void PlanWeapons(const Context& context, double holding, double heading, const TrunkPlan& trunk,
                 WeaponPlan& weapons, Tasks& tasks) {
  const equipment::Holdings& held = context.percept.held;
  const Requests& requests = context.requests;
  TrunkDrive& drive = weapons.drive;
  std::array<bool, 2>& busy = weapons.busy;
  Engage(context, weapons);
  weapons.holding = holding;
  drive = {.share =
               weapons.engaged * std::lerp(1.0, context.gains.charge_gain_share, trunk.running)};
  busy = {};
  double strayed = 0.0;
  for (const int side : {kLeft, kRight}) {
    const bool attacks = requests.Attacks(side);
    const bool strikes = requests.Strikes(side);
    const bool free = held[side].leads() && holding > 0.0 && (attacks || !requests.hands[side]);
    const bool throws = attacks && requests.stroke->kind == Stroke::Kind::kThrow;
    busy[side] = free && (throws || held[side].hilt != nullptr);
    if (busy[side] && throws) {
      drive.angles.y() += requests.wind_up;
    } else if (busy[side] && (attacks || !requests.free_weapons[side])) {
      const Chest chest = ChestFor(context, heading, trunk, side);
      if (held[side].shields()) {
        PlanShield(context, chest, holding, side, weapons, tasks);
      } else {
        weapons.courses[side] = PlanWielding(context, chest, holding, side, weapons, tasks);
      }
    }
    if (const auto& path = tasks.paths[side]) {
      strayed = std::max(strayed, (path->goal.origin - path->point).norm());
    } else if (weapons.wieldings[side].placed) {
      weapons.wieldings[side] = {};
    }
    if (held[side].wields() && holding > 0.0) {
      PlanWeaponClearance(context, side, strikes, tasks);
    }
  }
  // A run has little balance to spare.
  const double spared = std::lerp(1.0, context.gains.charge_trunk_share, trunk.running);
  for (Vec2* part : {&drive.angles, &drive.rates, &drive.accelerations}) *part *= spared;
  for (const int side : {kLeft, kRight}) {
    if (held[side].helps && held[1 - side].wields() &&
        (held[side].role == equipment::Hand::Role::kHelps || busy[1 - side])) {
      PlanHelp(context, holding, side, tasks);
      busy[side] = holding > 0.0;
    }
    if (!busy[side]) continue;
    SlackenArm(context, side, strayed, tasks);
    PlanArmClearance(context, side, tasks);
  }
}

void AdvanceWeapons(const Context& context, const Tasks& tasks, const WholeBody& solve,
                    WeaponPlan& weapons) {
  for (const int side : {kLeft, kRight}) {
    if (const auto& path = tasks.paths[side]) {
      AdvanceWielding(context, solve.Push(context, *path, side), side, weapons);
    }
  }
}

}  // namespace thew::control
