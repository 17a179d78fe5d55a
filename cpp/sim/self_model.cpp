#include "sim/self_model.h"

#include <algorithm>
#include <array>
#include <utility>

#include "control/gains.h"

namespace thew::sim {
namespace {

/// A load's link, mass, centre and inertia.
using PackedLoad = Eigen::Matrix<double, 14, 1>;

/// The packed vectors, in their order. Then come a 1 for each plate that has come off, each
/// hand's load, and gravity.
template <class MotionType, class MusclesType>
auto Parts(MotionType& motion, MusclesType& muscles) {
  return std::array{&motion.position,     &motion.velocity,    &muscles.activation,
                    &muscles.fatigue,     &muscles.strength,   &muscles.soundness,
                    &muscles.fibre_speed, &muscles.joint_speed};
}

}  // namespace

int SelfModel::PackedSize(const body::Body& body) {
  const physics::Skeleton& skeleton = body.skeleton;
  return skeleton.position_count + skeleton.dof_count() + 5 * body.muscle_count() +
         skeleton.axis_count() + body.plate_count() + 2 * PackedLoad::RowsAtCompileTime + 1;
}

void SelfModel::Pack(const body::Body& body, const sense::Percept& percept,
                     const physics::PlateState& plate_state, std::span<double> packed) {
  auto out = packed.begin();
  for (const Vector* part : Parts(percept.motion, percept.muscles)) {
    out = std::copy_n(part->data(), part->size(), out);
  }
  for (int i = 0; i < body.plate_count(); ++i)
    *out++ = plate_state.FindLoose(i) != nullptr ? 1.0 : 0.0;
  for (const equipment::Held& held : percept.held) {
    PackedLoad load;
    load << held.load.link, held.load.mass, held.load.com, held.load.inertia.reshaped();
    out = std::ranges::copy(load, out).out;
  }
  *out = percept.gravity;
}

SelfModel::SelfModel(std::shared_ptr<const body::Body> body, std::span<const double> packed)
    : body_(std::move(body)),
      motion_{.position = Vector(body_->skeleton.position_count),
              .velocity = Vector(body_->skeleton.dof_count())},
      muscles_(*body_),
      joints_(*body_),
      model_(body_->skeleton) {
  Require(std::ssize(packed) == PackedSize(*body_), "the percept is of another body");
  for (Vector* part : Parts(motion_, muscles_)) {
    std::copy_n(packed.begin(), part->size(), part->data());
    packed = packed.subspan(part->size());
  }
  physics::PlateState plate_state;
  for (int i = 0; i < body_->plate_count(); ++i) {
    if (packed[i] != 0.0) plate_state.loose.push_back({.plate = i});
  }
  packed = packed.subspan(body_->plate_count());
  if (!plate_state.loose.empty())
    model_.SetBurdens(body_->armour->plating.Burdens(plate_state, true));
  joints_.Read(*body_, motion_);
  model_.Move(motion_);
  for (; packed.size() > 1; packed = packed.subspan(PackedLoad::RowsAtCompileTime)) {
    Require(packed[0] >= 0.0 && packed[0] < body_->skeleton.link_count(), "the percept is damaged");
    if (packed[1] == 0.0) continue;
    model_.Carry({.link = static_cast<int>(packed[0]),
                  .mass = packed[1],
                  .com = Vec3(&packed[2]),
                  .inertia = Mat3(&packed[5])});
  }
  model_.Weigh(packed.back());
}

Matrix SelfModel::InCoordinates(Matrix matrix) const {
  const std::vector<physics::Link>& links = body_->skeleton.links;
  matrix.middleCols<3>(3) *= model_.Rotation(body::Body::kPelvis).transpose();
  for (int i = 0; i < std::ssize(links); ++i) {
    if (links[i].ball)
      matrix.middleCols<3>(physics::kRootDofs + links[i].first_axis) *= joints_.ToSpeeds(i);
  }
  return matrix;
}

Matrix SelfModel::MassMatrix() const {
  return InCoordinates(InCoordinates(model_.MassMatrix()).transpose());
}

Vector SelfModel::Bias() const {
  // A ball's speeds change even while the rates of its angles hold still.
  const std::vector<physics::Link>& links = body_->skeleton.links;
  Vector drift = Vector::Zero(motion_.velocity.size());
  for (int i = 0; i < std::ssize(links); ++i) {
    if (links[i].ball)
      drift.segment<3>(physics::kRootDofs + links[i].first_axis) = joints_.Drift(*body_, i);
  }
  return InCoordinates((model_.bias() + model_.MassMatrix() * drift).transpose()).transpose();
}

Matrix SelfModel::Actuation() const {
  const physics::Skeleton& skeleton = body_->skeleton;
  const int dofs = skeleton.dof_count();
  return InCoordinates(Matrix::Identity(dofs, dofs).bottomRows(skeleton.axis_count())).transpose();
}

Vector SelfModel::PassiveTorque() const {
  Vector torques(body_->skeleton.axis_count());
  body::PassiveTorques(*body_, joints_, 1.0, torques);
  for (int axis = 0; axis < torques.size(); ++axis) {
    torques[axis] -= body_->joints[axis].damping * motion_.velocity[physics::kRootDofs + axis];
  }
  return torques;
}

Matrix SelfModel::Jacobian(int link) const {
  const physics::Skeleton& skeleton = body_->skeleton;
  Require(link >= 0 && link < skeleton.link_count(), "there is no segment ", link);
  const Vec3 arm = model_.Centre(link) - model_.origin();
  Matrix jacobian = Matrix::Zero(6, skeleton.dof_count());
  for (int dof = model_.LastDof(link); dof >= 0; dof = model_.dof_parents()[dof]) {
    const Vec6& twist = model_.Twist(dof);
    jacobian.col(dof) = Spatial(twist.tail<3>() + twist.head<3>().cross(arm), twist.head<3>());
  }
  return InCoordinates(std::move(jacobian));
}

Vector SelfModel::Capacity() const {
  Vector capacity(body_->muscle_count());
  for (int i = 0; i < capacity.size(); ++i) {
    capacity[i] = body::MuscleCapacity(*body_, muscles_, i) * (1.0 - muscles_.fatigue[i]);
  }
  return capacity;
}

Vector SelfModel::ExcitationFor(const Vector& torques, double dt) const {
  Require(torques.size() == body_->skeleton.axis_count(), "torque needs one value for each joint");
  control::Excitation excitation(*body_, dt);
  excitation.Assess(muscles_, {.horizon = std::max(dt, control::SolveGains().tendon_horizon)});
  Vector excitations(body_->muscle_count());
  excitation.Excite(muscles_, 0.0, torques, excitations);
  return excitations;
}

}  // namespace thew::sim
