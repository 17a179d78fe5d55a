// The gains that searches and the AI read, in one struct.
#pragma once

#include "control/abilities/evade.h"
#include "control/abilities/fight.h"
#include "control/gains.h"

namespace thew {

struct SearchGains : Gains, EvadeGains, FightGains {
  SearchGains() = default;
  explicit SearchGains(const GainSet& all)
      : Gains(all.shared()), EvadeGains(all.Of<EvadeGains>()), FightGains(all.Of<FightGains>()) {}
};

}  // namespace thew
