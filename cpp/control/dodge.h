// A dodge, as its ability holds it and as a search reads and varies it.
#pragma once

#include <limits>

#include "base/archive.h"

namespace thew::control {

/// What an evasion asks of the body. Its directions are the world's.
struct Dodge {
  static constexpr int kSize = 8;
  using Numbers = Eigen::Matrix<double, kSize, 1>;

  Vec2 velocity = Vec2::Zero();  ///< The velocity at which the centre of mass leaves the line, m/s.
  Vec2 lean = Vec2::Zero();      ///< Of the chest, rad.
  double crouch = 0.0;           ///< 0 to 1.
  double twist = 0.0;            ///< rad, positive to the left.
  Vec2 tuck = Vec2::Zero();      ///< From 0 to 1: how far each free hand is drawn in.

  [[nodiscard]] Numbers Packed() const {
    return (Numbers() << velocity, lean, crouch, twist, tuck).finished();
  }
  static Dodge From(const Numbers& x) {
    return {x.head<2>(), x.segment<2>(2), x[4], x[5], x.tail<2>()};
  }
  void Visit(Archive& archive) {
    Numbers numbers = Packed();
    archive.Field("numbers", numbers);
    *this = From(numbers);
  }
};

/// A plan with timing, as a footstep is. A new threat or request replaces it on any tick.
struct Evasion {
  static constexpr int kNone = -1;

  Dodge dodge;
  double began = 0.0;  ///< s. It tells one plan from the next.
  int threat = kNone;  ///< The id of what it answers, unless it was given a direction.
  double due = 0.0;    ///< s until that arrives.
  double left = 0.0;   ///< s for which the dodge is still held.

  void Visit(Archive& archive) {
    archive.Group("dodge", dodge);
    archive.Field("began", began);
    archive.Integer("threat", threat, kNone, std::numeric_limits<int>::max());
    archive.Field("due", due);
    archive.Field("left", left);
  }
};

/// A search's choice for the evasion that `began` then.
struct DodgeAdvice {
  Dodge dodge;
  double began = -1.0;

  [[nodiscard]] bool IsFor(const Evasion& evasion) const { return began == evasion.began; }
  void Visit(Archive& archive) {
    archive.Group("dodge", dodge);
    archive.Field("began", began);
  }
};

}  // namespace thew::control
