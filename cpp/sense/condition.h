// How fit each leg feels for work.
#pragma once

#include "sense/percept.h"

namespace thew::sense {

struct Condition {
  /// Each leg's torque for the body's weight and size, where the fresh human has 1.
  Vec2 vigour = Vec2::Ones();
  /// Each leg's worst injury.
  Vec2 pain = Vec2::Zero();

  /// How willingly a leg is stood on.
  [[nodiscard]] double Trust(int side) const { return vigour[side] * (1.0 - 0.5 * pain[side]); }
  /// The same over the better leg's: 1 for both, unless the body favours one.
  [[nodiscard]] double Favour(int side) const { return Trust(side) / std::max(Trust(0), Trust(1)); }
};

Condition FeelCondition(const body::Body& body, const Percept& percept);

}  // namespace thew::sense
