#include "control/armament.h"

#include "control/clearance.h"
#include "control/handling.h"

namespace thew {

void Armament::Plan(const Context& context, double footing, double heading,
                    const Carriage& carriage, Fencing& fencing, Objectives& objectives) {
  const Holdings& held = context.percept.held;
  drive_ = {.share = fencing.engaged *
                     std::lerp(1.0, context.gains.charge_gain_share, carriage.running)};
  busy_ = {};
  double strayed = 0.0;
  for (const int side : {kLeft, kRight}) {
    const bool attacks = fencing.Attacks(side);
    const bool strikes = fencing.Strikes(side);
    const bool free =
        held[side].leads() && footing > 0.0 && (attacks || !context.percept.sightings.reach[side]);
    const bool throws = attacks && fencing.stroke->kind == Attack::Kind::kThrow;
    busy_[side] = free && (throws || held[side].hilt != nullptr);
    if (busy_[side]) {
      const Chest chest = ChestFor(context, heading, carriage, side);
      if (throws) {
        PlanThrow(context, chest, footing, fencing, drive_, objectives);
      } else if (held[side].shields()) {
        PlanShield(context, chest, footing, side, fencing, objectives);
      } else {
        courses_[side] = PlanWielding(context, chest, footing, side, fencing, drive_, objectives);
      }
    } else if (attacks) {
      // A body that is down ends its attack undone.
      fencing.stroke.reset();
      fencing.spent = true;
    }
    if (const auto& path = objectives.paths[side]) {
      strayed = std::max(strayed, (path->goal.origin - path->point).norm());
    } else if (fencing.wieldings[side].placed) {
      fencing.wieldings[side] = {};
    }
    if (held[side].wields() && footing > 0.0) {
      PlanWeaponClearance(context, side, strikes, objectives);
    }
  }
  // A run has little balance to spare.
  const double spared = std::lerp(1.0, context.gains.charge_trunk_share, carriage.running);
  for (Vec2* part : {&drive_.angles, &drive_.rates, &drive_.accelerations}) *part *= spared;
  for (const int side : {kLeft, kRight}) {
    if (held[side].helps && held[1 - side].wields() &&
        (held[side].role == Hand::Role::kHelps || busy_[1 - side])) {
      PlanHelp(context, footing, side, objectives);
      busy_[side] = footing > 0.0;
    }
    if (!busy_[side]) continue;
    SlackenArm(context, side, strayed, objectives);
    PlanArmClearance(context, side, objectives);
  }
}

void Armament::Advance(const Context& context, const Objectives& objectives, const WholeBody& solve,
                       Fencing& fencing) const {
  for (const int side : {kLeft, kRight}) {
    if (const auto& path = objectives.paths[side]) {
      AdvanceWielding(context, courses_[side], solve.Push(context, *path, side), side, fencing);
    }
  }
}

}  // namespace thew
