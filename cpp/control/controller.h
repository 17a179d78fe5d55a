// From a percept and intents to muscle excitations.
#pragma once

#include "control/armament.h"
#include "control/arms.h"
#include "control/evasion.h"
#include "control/flight.h"
#include "control/floorwork.h"
#include "control/goals.h"
#include "control/trunk.h"
#include "control/whole_body.h"
#include "physics/profile.h"
#include "sense/outside_force.h"

namespace thew {

/// All that the controller carries from one tick to the next.
struct ControllerMemory {
  /// Fresh memory, which the next tick starts from what it perceives.
  explicit ControllerMemory(const Body& body)
      : outside(body), floorwork(body), active_limits(Vector::Zero(WholeBody::RowCount(body))) {}

  OutsideForce outside;
  BalanceMemory balance;
  Pace pace;
  Footsteps footsteps;
  Carriage carriage;
  Reaching reaching;
  Fencing fencing;
  Evasion evasion;
  Floorwork floorwork;
  Flight flight;
  Vector active_limits;  ///< The solve's warm start.

  /// Makes it fresh again, in place.
  void Forget();
  void Visit(Archive& archive);
};

/// Working space only: its results depend on nothing but its arguments.
class Controller {
 public:
  /// `body` must outlive this. @param dt The length of a tick, s.
  Controller(const Body& body, double dt);

  /// For how many ticks its excitations will be held. A change allocates.
  void SetStride(int ticks);
  /// @param solver One that `Serves` its body. It is free for another as soon as this returns.
  void Tick(const Percept& percept, const Intents& intents, std::span<const Goal> goals,
            const Gains& gains, WholeBody& solver, ControllerMemory& memory, Vector& excitations,
            Profile& profile);
  /// In the place of `Tick`, on the ticks between.
  static void Coast(const Motion& motion, ControllerMemory& memory) {
    memory.outside.last_velocity = motion.velocity;
  }

  // What the last tick asked for.
  [[nodiscard]] const Objectives& objectives() const { return objectives_; }
  [[nodiscard]] const Vector& torques() const { return torques_; }
  [[nodiscard]] const Flame& flame() const { return flame_; }
  /// Whether it would use darkfire if it had any.
  [[nodiscard]] bool draws_on_darkfire() const { return draws_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }

 private:
  void Plan(const Context& context, bool rises, ControllerMemory& memory);
  void RestJoints(const Context& context, double footing);

  const Body* body_;
  double tick_;
  double dt_;  ///< From one `Tick` to the next.
  GainScale scale_;
  Objectives objectives_;
  Armament armament_;
  Excitation excitation_;
  Vector torques_;
  Flame flame_;
  Limits limits_;
  Vector scratch_;
  Vector felt_;  ///< The generalised outside force, with the air's on the wings.
  bool draws_ = false;
};

}  // namespace thew
