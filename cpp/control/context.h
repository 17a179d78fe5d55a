// What every planner and ability is given on each tick. None of them can write to any of it.
#pragma once

#include "control/gains.h"
#include "control/requests.h"
#include "sense/balance.h"

namespace thew::control {

/// What the feet are to do about the measured balance.
struct BalanceTarget {
  double support = 1.0;  ///< From 0 to 1: the weight of every task that needs the feet.
  /// How far beyond the feet the capture point is meant to be, m.
  Vec2 capture_offset = Vec2::Zero();
};

struct Context {
  const body::Body& body;
  const Gains& gains;  ///< Already fitted to the body.
  const sense::Percept& percept;
  const Matrix& mass_matrix;  ///< Of the percept's model.
  const sense::Balance& balance;
  /// These two are of the last tick until the abilities have all made their requests.
  const Requests& requests;
  const BalanceTarget& target;
  double dt;
  double length;  ///< Scales a length that is written for the human.
  double time;    ///< Scales a time.

  [[nodiscard]] double Angle(int axis) const { return percept.joints.angles()[axis]; }
  [[nodiscard]] double Rate(int axis) const { return percept.joints.rates()[axis]; }

  [[nodiscard]] double support() const { return target.support; }
  /// The head and the arms need only that something holds the body up, be it the air.
  [[nodiscard]] double poise() const { return std::min(support() + requests.air().aloft, 1.0); }
  /// The point that the feet have to get under: the capture point, less the part that is wanted.
  [[nodiscard]] Vec2 capture() const { return balance.capture_point - target.capture_offset; }
  /// The legs' condition, with any help that they are given.
  [[nodiscard]] sense::Condition condition() const {
    sense::Condition helped = balance.condition;
    helped.vigour += requests.vigour * (Vec2::Ones() - helped.vigour).cwiseMax(0.0);
    return helped;
  }
};

}  // namespace thew::control
