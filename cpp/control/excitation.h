// Between torques and excitations, allowing for the muscles' lag.
#pragma once

#include <vector>

#include "control/context.h"

namespace thew {

class Excitation {
 public:
  Excitation(const Body& body, double dt);

  /// Finds what each muscle can give by the end of this tick.
  /// @param most The highest excitation that may be used.
  void Assess(const Context& context, double most);

  /// The range of net torque on each axis that the solve may count on, N·m.
  [[nodiscard]] const Vector& lowest() const { return lowest_; }
  [[nodiscard]] const Vector& highest() const { return highest_; }

  /// The least excitations that bring each axis nearest to its torque by the end of the tick.
  void Excite(const Context& context, const Vector& torques, Vector& excitations) const;

 private:
  /// The activations that a muscle can reach in `ticks`, to first order.
  [[nodiscard]] Vec2 Reachable(const MuscleState& state, int muscle, double ticks) const;

  std::vector<Lag> lags_;
  double most_ = 1.0;
  Vector capacities_;
  Vector lowest_;
  Vector highest_;
};

}  // namespace thew
