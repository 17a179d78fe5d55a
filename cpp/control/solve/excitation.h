// Between torques and excitations, allowing for the muscles' lag and their tendons' stretch.
#pragma once

#include <vector>

#include "sense/percept.h"

namespace thew::control {

class Excitation {
 public:
  struct Terms {
    double most = 1.0;           ///< The highest excitation that may be used.
    double most_in_arms = 1.0;   ///< The same for the arms.
    double lookahead = 1.0;      ///< Ticks of response that the range of torque counts on.
    double arm_lookahead = 1.0;  ///< The same for the arms.
    double horizon = 0.0;        ///< s that a tendon is given to take up a torque.
  };

  /// `body` must outlive this.
  Excitation(const body::Body& body, double dt);

  /// Finds what each muscle can give by the end of this tick.
  void Assess(const body::MuscleState& state, const Terms& terms);

  /// The range of net torque on each axis that the solve may count on, N·m.
  [[nodiscard]] const Vector& lowest() const { return lowest_; }
  [[nodiscard]] const Vector& highest() const { return highest_; }

  /// The least excitations that bring each axis nearest to its torque by the end of the tick.
  void Excite(const body::MuscleState& state, double co_contraction, const Vector& torques,
              Vector& excitations) const;

 private:
  [[nodiscard]] double Most(int muscle) const;
  /// The activations that a muscle can reach in `ticks`, to first order.
  [[nodiscard]] Vec2 Reachable(const body::MuscleState& state, int muscle, double ticks) const;
  [[nodiscard]] double TorqueAt(const body::MuscleState& state, int muscle,
                                double activation) const;
  [[nodiscard]] double ActivationFor(const body::MuscleState& state, int muscle,
                                     double torque) const;

  const body::Body* body_;
  std::vector<body::Lag> lags_;
  Terms terms_;
  Vector capacities_;
  Vector lowest_;
  Vector highest_;
};

}  // namespace thew::control
