// A variant changes a gain in one regime of movement. It is a ratio or an offset, so the value that
// a user gives the gain counts in every regime.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace thew {

/// Where two hold at once, the later has the last word.
enum Regime : std::uint8_t {
  kSprint,
  kBoost,     ///< A run that darkfire drives.
  kUrgent,    ///< A push or a misstep has upset the gait.
  kSideways,  ///< A walk to the side.
  kPlaced,    ///< A step whose place is given.
  kOneHanded,
  kPole,
  kArmed,
  kDodge,
  kRegimeCount
};

/// How far each holds, from 0 to 1.
using Regimes = std::array<double, kRegimeCount>;

struct Variant {
  enum Kind : std::uint8_t { kTimes, kPlus };

  Regime regime;
  std::string_view gain;
  Kind kind;
  double value;  ///< What the gain's default becomes. The ratio or the offset follows from that.
};

}  // namespace thew
