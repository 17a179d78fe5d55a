// One operation of a program that runs in the lanes.
#pragma once

#include <compare>
#include <cstdint>

namespace thew::planning {

enum class Operation : std::uint8_t {
  kConstant,
  kLoad,   ///< The number at the position `first` in a `World`.
  kStore,  ///< Puts `second` there.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMin,
  kMax,
  kLess,    ///< 1 or 0.
  kSelect,  ///< `second` where `first` is not 0, and otherwise `third`.
  kSqrt,
  kSin,
  kCos,
  kAtan2,
  kExp,
  kLog,
};

/// Its result goes into the register with its own position. Its operands are earlier registers.
struct Instruction {
  Operation operation = Operation::kConstant;
  int first = 0;
  int second = 0;
  int third = 0;
  float constant = 0.0F;

  auto operator<=>(const Instruction&) const = default;
};

}  // namespace thew::planning
