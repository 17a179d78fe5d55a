// From a percept and intents to muscle excitations.
#pragma once

#include "base/profile.h"
#include "control/ability.h"
#include "control/objectives.h"
#include "control/solve/whole_body.h"

namespace thew::control {

/// All that the controller carries from one tick to the next.
struct ControllerMemory {
  /// Fresh memory, which the next tick starts from what it perceives.
  explicit ControllerMemory(const body::Body& body)
      : outside(body), active_limits(Vector::Zero(WholeBody::RowCount(body))) {}

  sense::OutsideForce outside;
  sense::BalanceMemory balance;
  Plan plan;
  AbilityMemories abilities;
  Vector active_limits;  ///< The solve's warm start.

  /// Makes it fresh again, in place.
  void Forget();
  void Visit(Archive& archive);
};

/// All that the controller is told.
struct Orders {
  const Intents& intents;
  std::span<const Objective> objectives;
  const GainSet& gains;
  DodgeAdvice advice;
};

/// Working space only: its results depend on nothing but its arguments.
class Controller {
 public:
  /// @param dt The length of a tick, s.
  Controller(const std::shared_ptr<const body::Body>& body, double dt);

  /// For how many ticks its excitations will be held. A change allocates.
  void SetStride(int ticks);
  /// @param solver One that `Serves` its body. It is free for another as soon as this returns.
  void Tick(const sense::Percept& percept, const Orders& orders, WholeBody& solver,
            ControllerMemory& memory, Vector& excitations, Profile& profile);
  /// In the place of `Tick`, on the ticks between.
  static void Coast(const physics::Motion& motion, ControllerMemory& memory) {
    memory.outside.last_velocity = motion.velocity;
  }

  // What the last tick asked for.
  [[nodiscard]] const Tasks& tasks() const { return tasks_; }
  [[nodiscard]] const Vector& torques() const { return torques_; }
  [[nodiscard]] const body::Flame& flame() const { return flame_; }
  /// Whether it would use darkfire if it had any.
  [[nodiscard]] bool draws_on_darkfire() const { return draws_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// The single acts that it has done.
  [[nodiscard]] const Intents& finished() const { return finished_; }

 private:
  sense::Balance Measure(const sense::Percept& percept, const Matrix& mass_matrix,
                         const Gains& gains, ControllerMemory& memory);
  Requests Request(AbilityCall call, const Orders& orders, ControllerMemory& memory);
  /// For a tick in which the athlete has every joint.
  void SkipSolve(const sense::Percept& percept);
  /// The athlete knows nothing of darkfire, which only adds to what its legs do.
  void BoostLegs(const sense::Percept& percept);
  void Solve(const Context& context, double tendon_horizon, WholeBody& solver,
             ControllerMemory& memory);

  std::shared_ptr<const body::Body> body_;
  std::shared_ptr<const planning::BodyModel> imagined_;
  double tick_;
  double dt_;  ///< From one `Tick` to the next.
  GainScale scale_;
  Tasks tasks_;
  Excitation excitation_;
  Vector torques_;
  body::Flame flame_;
  Limits limits_;
  Intents finished_;
  Vector scratch_;
  Vector felt_;  ///< The generalised outside force, with the air's on the wings.
  bool draws_ = false;
};

}  // namespace thew::control
