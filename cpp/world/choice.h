// What a search last chose among. It is kept to be shown, and no controller reads it.
#pragma once

#include <array>
#include <string_view>

#include "control/abilities/evade.h"
#include "control/dodge.h"

namespace thew::world {

/// What a rollout is scored by. Each is 0 at best, and about -1 where it is bad.
struct Terms {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"clearance", "exposure", "balance", "support", "weapon_control", "counterattack", "energy",
       "reachability"});
  static constexpr int kCount = kNames.size();
  using Numbers = Eigen::Matrix<double, kCount, 1>;

  double clearance = 0.0;
  double exposure = 0.0;
  double balance = 0.0;
  double support = 0.0;
  double weapon_control = 0.0;
  double counterattack = 0.0;
  double energy = 0.0;
  double reachability = 0.0;

  [[nodiscard]] Numbers Packed() const {
    return (Numbers() << clearance, exposure, balance, support, weapon_control, counterattack,
            energy, reachability)
        .finished();
  }
  static Terms WeightsOf(const control::EvadeGains& gains) {
    return {gains.score_clearance, gains.score_exposure,       gains.score_balance,
            gains.score_support,   gains.score_weapon_control, gains.score_counterattack,
            gains.score_energy,    gains.score_reachability};
  }
};

struct Choice {
  static constexpr int kMost = 6;
  template <int kColumns>
  using Table = Eigen::Matrix<double, kMost, kColumns, Eigen::RowMajor>;

  int count = 0;  ///< Of the rows that hold a candidate.
  int chosen = 0;
  std::int64_t tick = 0;  ///< At which it was made.
  Table<control::Dodge::kSize> dodges = Table<control::Dodge::kSize>::Zero();
  Table<Terms::kCount> terms = Table<Terms::kCount>::Zero();
  Table<3> heads = Table<3>::Zero();  ///< Where each has the head when the threat is due.

  void Visit(Archive& archive) {
    archive.Integer("count", count, 0, kMost);
    archive.Integer("chosen", chosen, 0, std::max(count - 1, 0));
    archive.Integer("tick", tick, std::int64_t{0}, std::int64_t{1} << 53U);
    archive.Field("dodges", dodges);
    archive.Field("terms", terms);
    archive.Field("heads", heads);
  }
};

/// Some of a pursuit's last candidates, from the one that it took. Each row has four places that a
/// hand, a foot or the head would pass.
using Paths = Eigen::Matrix<double, Choice::kMost, 12, Eigen::RowMajor>;

}  // namespace thew::world
