// Objectives for the arms: each reaches for its target, or swings against its leg.
#pragma once

#include <array>

#include "control/balance.h"
#include "control/objectives.h"

namespace thew {

/// How far each arm has gone over from swinging to reaching, 0 to 1.
struct Reaching {
  Vec2 share = Vec2::Zero();

  void Visit(Archive& archive) { archive.Field("share", share); }
};

void PlanArms(const Context& context, const Balance& balance, Reaching& reaching,
              Objectives& objectives);

}  // namespace thew
