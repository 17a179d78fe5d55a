#include "control/posture/weapons.h"

#include "control/posture/clearance.h"
#include "control/posture/handling.h"

namespace thew {
namespace {

constexpr double kEngaging = 0.05;  ///< s.
constexpr double kRelaxing = 0.5;

void Engage(const Context& context, Fencing& fencing) {
  const Requests& requests = context.requests;
  if (requests.follow_through) FollowThrough(context, *requests.follow_through, fencing);
  const bool follows = std::ranges::any_of(fencing.wieldings, &Wielding::following);
  const bool busy = requests.stroke || follows || requests.wards;
  const double change = context.dt / (busy ? kEngaging : -kRelaxing) / context.time;
  fencing.engaged = std::clamp(fencing.engaged + change, 0.0, 1.0);
  if (!requests.press) fencing.yielded = 0.0;
}

}  // namespace

void PlanWeapons(const Context& context, double holding, double heading, const Carriage& carriage,
                 Fencing& fencing, Objectives& objectives) {
  const Holdings& held = context.percept.held;
  const Requests& requests = context.requests;
  TrunkDrive& drive = fencing.drive;
  std::array<bool, 2>& busy = fencing.busy;
  Engage(context, fencing);
  fencing.holding = holding;
  drive = {.share =
               fencing.engaged * std::lerp(1.0, context.gains.charge_gain_share, carriage.running)};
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
      const Chest chest = ChestFor(context, heading, carriage, side);
      if (held[side].shields()) {
        PlanShield(context, chest, holding, side, fencing, objectives);
      } else {
        fencing.courses[side] = PlanWielding(context, chest, holding, side, fencing, objectives);
      }
    }
    if (const auto& path = objectives.paths[side]) {
      strayed = std::max(strayed, (path->goal.origin - path->point).norm());
    } else if (fencing.wieldings[side].placed) {
      fencing.wieldings[side] = {};
    }
    if (held[side].wields() && holding > 0.0) {
      PlanWeaponClearance(context, side, strikes, objectives);
    }
  }
  // A run has little balance to spare.
  const double spared = std::lerp(1.0, context.gains.charge_trunk_share, carriage.running);
  for (Vec2* part : {&drive.angles, &drive.rates, &drive.accelerations}) *part *= spared;
  for (const int side : {kLeft, kRight}) {
    if (held[side].helps && held[1 - side].wields() &&
        (held[side].role == Hand::Role::kHelps || busy[1 - side])) {
      PlanHelp(context, holding, side, objectives);
      busy[side] = holding > 0.0;
    }
    if (!busy[side]) continue;
    SlackenArm(context, side, strayed, objectives);
    PlanArmClearance(context, side, objectives);
  }
}

void AdvanceWeapons(const Context& context, const Objectives& objectives, const WholeBody& solve,
                    Fencing& fencing) {
  for (const int side : {kLeft, kRight}) {
    if (const auto& path = objectives.paths[side]) {
      AdvanceWielding(context, solve.Push(context, *path, side), side, fencing);
    }
  }
}

}  // namespace thew
