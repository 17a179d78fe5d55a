// What a character can work out about its own body at one instant, for controllers outside the
// core. It is a value, and needs no world.
#pragma once

#include <memory>
#include <span>

#include "body/dynamics.h"
#include "control/solve/excitation.h"

namespace thew::sim {

/// Its coordinates are those of the `root_velocity` and `qd` channels, joined. With their rates a,
///   MassMatrix · a + Bias = Actuation · (muscle torque + PassiveTorque) + Σ Jacobianᵀ · wrench.
class SelfModel {
 public:
  /// How many numbers `Pack` writes.
  static int PackedSize(const body::Body& body);
  static void Pack(const body::Body& body, const sense::Percept& percept,
                   const physics::PlateState& plate_state, std::span<double> packed);

  /// @throws std::invalid_argument if `packed` has another size.
  SelfModel(std::shared_ptr<const body::Body> body, std::span<const double> packed);

  /// With the plates that are still on it, and without what it holds.
  [[nodiscard]] double mass() const { return model_.unladen_mass(); }
  [[nodiscard]] Matrix MassMatrix() const;
  /// From gravity and velocity.
  [[nodiscard]] Vector Bias() const;
  /// A ball's muscles act about axes that are fixed in its link, and not along its angles.
  [[nodiscard]] Matrix Actuation() const;
  /// From stiffness, ligaments and damping, N·m.
  [[nodiscard]] Vector PassiveTorque() const;
  /// The linear, then the angular, velocity of a link's centre of mass.
  [[nodiscard]] Matrix Jacobian(int link) const;

  /// The most that each muscle could give at its present speed and fatigue, N·m.
  [[nodiscard]] Vector Capacity() const;
  /// The least excitations that bring the muscles nearest to these torques in `dt`.
  [[nodiscard]] Vector ExcitationFor(const Vector& torques, double dt) const;

 private:
  /// `matrix`, whose columns are for the model's own speeds, with columns for the coordinates.
  [[nodiscard]] Matrix InCoordinates(Matrix matrix) const;

  std::shared_ptr<const body::Body> body_;
  physics::Motion motion_;
  body::MuscleState muscles_;
  body::JointAngles joints_;
  body::Dynamics model_;
};

}  // namespace thew::sim
