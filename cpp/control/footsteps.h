// The footstep plan: whether to step, with which foot, and where to press meanwhile.
// Standing is the plan with no step, and a stagger is the plan that the capture point forces.
#pragma once

#include <array>
#include <optional>

#include "control/gait.h"
#include "control/step.h"

namespace thew {

struct Footsteps {
  std::optional<Step> step;
  std::array<bool, 2> on_toe{};  ///< Whether each planted foot lets its heel rise.
  Vec2 pressure = Vec2::Zero();  ///< The planned centre of pressure.
  Vec2 unmet = Vec2::Zero();     ///< How much further out a standing body would have liked it.

  [[nodiscard]] bool Planted(int side) const {
    return !step || !step->lifted() || step->side != side;
  }
  void Visit(Archive& archive) {
    archive.Group("step", step);
    archive.Field("on_toe_l", on_toe[kLeft]);
    archive.Field("on_toe_r", on_toe[kRight]);
    archive.Field("pressure", pressure);
    archive.Field("unmet", unmet);
  }
};

void PlanFootsteps(const Context& context, const Balance& balance, const Pace& pace,
                   const Gait& gait, Footsteps& plan);

/// The planted feet that touch the ground. One that is about to lift may bear less and less.
Supports PlannedSupports(const Context& context, const Balance& balance, const Footsteps& plan);

}  // namespace thew
