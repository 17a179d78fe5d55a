// A character's private model of its own body: kinematics and the equations of motion,
//   mass_matrix · acceleration + bias = applied generalised force.
// It knows nothing of the rest of the scene.
#pragma once

#include <vector>

#include "physics/model.h"

namespace thew::body {

/// A rigid thing that a link carries, in that link's frame.
struct Load {
  int link = 0;
  double mass = 0.0;
  Vec3 com = Vec3::Zero();
  Mat3 inertia = Mat3::Zero();  ///< About that.
};

/// Spatial vectors are in world axes and about `origin()`, the root's present place.
class Dynamics {
 public:
  /// `skeleton` must outlive this.
  explicit Dynamics(const physics::Skeleton& skeleton);

  /// Replaces the skeleton's `burdens`, from the next `Move`.
  void SetBurdens(std::vector<Mass> burdens);
  /// Poses, velocities and momentum.
  void Move(const physics::Motion& motion);
  /// Counts a load as part of the body, until the next `Move`.
  void Carry(const Load& load);
  /// The bias, and the inertias that make up the mass matrix. @pre `Move` came first.
  void Weigh(double gravity);

  [[nodiscard]] const Vec3& origin() const { return origin_; }
  [[nodiscard]] const Mat3& Rotation(int link) const { return links_[link].rotation; }
  /// The world position of a link's joint.
  [[nodiscard]] const Vec3& Pivot(int link) const { return links_[link].pivot; }
  /// The world position of a link's centre of mass.
  [[nodiscard]] const Vec3& Centre(int link) const { return links_[link].centre; }
  [[nodiscard]] Vec3 PointOn(int link, const Vec3& local) const {
    return Pivot(link) + Rotation(link) * local;
  }
  [[nodiscard]] Vec3 AngularVelocity(int link) const { return links_[link].twist.head<3>(); }
  /// Velocity of the point of `link` that is now at the world position `point`.
  [[nodiscard]] Vec3 Velocity(int link, const Vec3& point) const;
  /// Its acceleration if no dof accelerated.
  [[nodiscard]] Vec3 CoastingAcceleration(int link, const Vec3& point) const;
  [[nodiscard]] Vec3 CoastingAngularAcceleration(int link) const {
    return links_[link].coasting.head<3>();
  }

  [[nodiscard]] double mass() const { return mass_; }
  [[nodiscard]] double unladen_mass() const { return unladen_mass_; }
  [[nodiscard]] const Vec3& com() const { return com_; }
  [[nodiscard]] Vec3 com_velocity() const { return momentum_.tail<3>() / mass_; }
  /// About the centre of mass.
  [[nodiscard]] const Vec6& momentum() const { return momentum_; }

  // These four are as of the last `Weigh`.
  [[nodiscard]] const Vector& bias() const { return bias_; }
  /// Allocates nothing, and leaves alone the entries that are zero in every pose.
  void FillMassMatrix(Matrix& matrix) const;
  [[nodiscard]] Matrix MassMatrix() const;
  [[nodiscard]] double KineticEnergy(const Vector& velocity) const;

  /// The twist that a unit speed of `dof` gives to the links beyond it.
  [[nodiscard]] const Vec6& Twist(int dof) const { return twists_[dof]; }
  /// The last dof between the world and a link. `dof_parents()` leads back from it to -1.
  [[nodiscard]] int LastDof(int link) const { return last_dofs_[link]; }
  [[nodiscard]] int LinkOf(int dof) const { return dof_links_[dof]; }
  [[nodiscard]] const std::vector<int>& dof_parents() const { return dof_parents_; }

  /// Adds the generalised force of a wrench on `link`.
  void AddWrench(int link, const Vec6& wrench, Vector& generalised) const;
  /// The wrench that a generalised force puts on the body as a whole.
  [[nodiscard]] Vec6 NetWrench(const Vector& generalised) const;

 private:
  /// Mass, its first moment and its inertia, about the origin.
  struct Inertia {
    double mass = 0.0;
    Vec3 moment = Vec3::Zero();
    Mat3 rotational = Mat3::Zero();

    [[nodiscard]] Vec6 Times(const Vec6& twist) const;
    Inertia& operator+=(const Inertia& other) {
      mass += other.mass;
      moment += other.moment;
      rotational += other.rotational;
      return *this;
    }
  };
  struct LinkState {
    Mat3 rotation = Mat3::Identity();
    Vec3 pivot = Vec3::Zero();
    Vec3 centre = Vec3::Zero();
    Vec6 twist = Vec6::Zero();
    Vec6 coasting = Vec6::Zero();
    Vec6 momentum = Vec6::Zero();
    Inertia inertia;
    Inertia subtree_inertia;
    Vec6 subtree_bias = Vec6::Zero();
  };

  [[nodiscard]] Inertia InertiaOf(int link, const Mass& mass) const;
  /// Calls `take(row, column, value)` for each entry of the mass matrix's lower triangle.
  template <class Take>
  void EachMassEntry(const Take& take) const;
  void MoveRoot(const physics::Motion& motion);
  void MoveLink(int index, const physics::Motion& motion);

  const physics::Skeleton* skeleton_;
  std::vector<Mass> burdens_;
  std::vector<LinkState> links_;
  std::vector<Vec6> twists_;
  std::vector<int> last_dofs_;
  std::vector<int> dof_parents_;
  std::vector<int> dof_links_;
  double unladen_mass_ = 0.0;
  double mass_ = 0.0;
  Vec3 origin_ = Vec3::Zero();
  Vec3 com_ = Vec3::Zero();
  Vec6 momentum_ = Vec6::Zero();
  Vector bias_;
};

}  // namespace thew::body
