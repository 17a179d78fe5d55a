// The one solve that reconciles all objectives within torque, friction and joint range.
#pragma once

#include <vector>

#include "control/context.h"
#include "control/solve/excitation.h"
#include "control/solve/tasks.h"
#include "control/solve/tree_qp.h"

namespace thew::control {

/// Which limits bound a solve: 1 for an upper one, -1 for a lower one, or 0.
struct Limits {
  explicit Limits(const body::Body& body)
      : torque(Vector::Zero(body.skeleton.axis_count())),
        range(torque),
        friction(Vector::Zero(body.skeleton.link_count())),
        shear(friction) {}

  void Clear() {
    for (Vector* each : {&torque, &range, &friction, &shear}) each->setZero();
  }

  Vector torque;    ///< For each axis.
  Vector range;     ///< Likewise.
  Vector friction;  ///< For each link.
  Vector shear;     ///< For each link, the friction that the solve counted on.
};

/// The unknowns are every dof's acceleration, then a wrench for each support patch: force and
/// moment in the patch's frame, in body weights; then the force in a clasp, and that at each of
/// darkfire's vents. `docs/controller.md` gives the equations. It is working space only.
class WholeBody {
 public:
  WholeBody(const body::Body& body, const body::Dynamics& model);

  /// Whether it is the same as one that was made for this body.
  [[nodiscard]] bool Serves(const body::Body& body, const body::Dynamics& model) const;

  /// The length of the `sides` that `Solve` takes.
  static int RowCount(const body::Body& body);

  /// It lasts until the next call.
  const Matrix& MassMatrixOf(const body::Dynamics& model) {
    model.FillMassMatrix(mass_matrix_);
    return mass_matrix_;
  }

  /// @param outside The generalised outside force.
  /// @param sides The limits that were active on the last tick; updated.
  /// @returns the muscles' torque on each axis, N·m.
  const Vector& Solve(const Context& context, const Tasks& tasks, const Vector& outside,
                      const Excitation& muscles, Vector& sides);

  /// @param sides As `Solve` left them for these objectives.
  void ReadLimits(const Tasks& tasks, const Vector& sides, Limits& limits) const;

  /// The push that the last solve chose for a hand's path.
  [[nodiscard]] double Push(const Context& context, const PathTask& path, int side) const;

  /// Appends each program from now on to `posed`, or with null stops.
  void Tap(std::vector<PosedQp>* posed) { posed_ = posed; }

  [[nodiscard]] int iterations() const { return qp_.iterations(); }
  [[nodiscard]] const body::Flame& flame() const { return flame_; }

 private:
  using Mat6 = Eigen::Matrix<double, 6, 6>;

  /// The best push is (gain · the link's acceleration - offset) / stiffness.
  struct PushRule {
    Vec6 gain = Vec6::Zero();
    double offset = 0.0;
    double stiffness = 1.0;
  };

  void WeighAuthority(const Context& context);
  void AddCost(int link, const Vec6& row, double target, double weight);
  PushRule AddPath(const Context& context, const PathTask& path);
  void AddClosure(const Context& context, const LoopClosure& closure, const Vector& outside);
  void AddLinkCosts(const Context& context, const Tasks& tasks);
  void AddJoints(const Context& context, const Tasks& tasks);
  void AddLinkLimits(const Context& context, const Tasks& tasks);
  void AddPatch(const Context& context, const ContactPatch& patch, int slot, double even_load);
  void AddPressure(const Context& context, const Tasks& tasks, const Vector& outside);
  void AddThrust(const Tasks& tasks);
  void AddShear(const Tasks& tasks);
  void AddVents(const Context& context, const ThrustTask& vents);
  void AddDynamics(const Context& context, const Tasks& tasks, const Vector& outside,
                   const Excitation& muscles);
  void PressToes(const Context& context, const ContactPatch& patch, int slot);

  int dofs_;
  std::vector<int> parents_;  ///< Of the unknowns.
  int patches_end_ = 0;       ///< Where the patches' unknowns end on this tick.
  int vents_begin_ = 0;
  int size_ = 0;  ///< Unknowns in use on this tick.
  std::array<PushRule, 2> push_rules_;
  TreeQp qp_;
  std::vector<PosedQp>* posed_ = nullptr;
  std::vector<Mat6> link_hessians_;  ///< Over each link's spatial acceleration.
  std::vector<Vec6> link_gradients_;
  Vector axis_authority_;  ///< From near 0, for an axis whose muscles cannot move it, to 1.
  Vector link_authority_;  ///< The least along a link's arm or neck.
  Matrix mass_matrix_;
  Matrix patch_columns_;  ///< Generalised force of each unknown after the accelerations.
  Vector passive_;
  Vector coasting_;  ///< The force on each dof that would hold it at constant speed, in the air.
  Vector torques_;
  body::Flame flame_;
};

}  // namespace thew::control
