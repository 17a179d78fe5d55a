// Between torques and excitations, allowing for the muscles' lag.
#pragma once

#include <vector>

#include "sense/percept.h"

namespace thew {

class Excitation {
 public:
  /// `body` must outlive this.
  Excitation(const Body& body, double dt);

  /// Finds what each muscle can give by the end of this tick.
  /// @param most The highest excitation that may be used.
  /// @param lookahead Ticks of response that the range of torque counts on.
  void Assess(const MuscleState& state, double most, double lookahead);

  /// The range of net torque on each axis that the solve may count on, N·m.
  [[nodiscard]] const Vector& lowest() const { return lowest_; }
  [[nodiscard]] const Vector& highest() const { return highest_; }

  /// The least excitations that bring each axis nearest to its torque by the end of the tick.
  void Excite(const MuscleState& state, double co_contraction, const Vector& torques,
              Vector& excitations) const;

 private:
  /// The activations that a muscle can reach in `ticks`, to first order.
  [[nodiscard]] Vec2 Reachable(const MuscleState& state, int muscle, double ticks) const;

  const Body* body_;
  std::vector<Lag> lags_;
  double most_ = 1.0;
  Vector capacities_;
  Vector lowest_;
  Vector highest_;
};

}  // namespace thew
