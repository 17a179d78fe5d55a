// The gains that searches and the AI read, in one struct.
#pragma once

#include "control/abilities/evade.h"
#include "control/abilities/fight.h"
#include "control/gains.h"

namespace thew::search {

struct SearchGains : control::Gains, control::EvadeGains, control::FightGains {
  SearchGains() = default;
  explicit SearchGains(const control::GainSet& all)
      : control::Gains(all.shared()),
        control::EvadeGains(all.Of<control::EvadeGains>()),
        control::FightGains(all.Of<control::FightGains>()) {}
};

}  // namespace thew::search
