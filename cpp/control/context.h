// What every planner is given on each tick.
#pragma once

#include "control/gains.h"
#include "control/intents.h"
#include "sense/percept.h"

namespace thew {

struct Context {
  const Body& body;
  const Gains& gains;  ///< Already fitted to the body.
  const Percept& percept;
  const Matrix& mass_matrix;  ///< Of the percept's model.
  const Intents& intents;
  double dt;
  double length;      ///< Scales a length that is written for the human.
  double time;        ///< Scales a time.
  double urge = 0.0;  ///< From 0 to 1: how far an evasion lifts the bounds on a posture.

  [[nodiscard]] double Angle(int axis) const { return percept.joints.angles()[axis]; }
  [[nodiscard]] double Rate(int axis) const { return percept.joints.rates()[axis]; }
};

}  // namespace thew
