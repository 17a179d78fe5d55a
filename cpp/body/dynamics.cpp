#include "body/dynamics.h"

namespace thew::body {
namespace {

/// Rate of change of a twist that is carried along by the motion `carrier`.
Vec6 CarriedTwist(const Vec6& carrier, const Vec6& twist) {
  const Vec3 spin = carrier.head<3>();
  return Spatial(spin.cross(twist.head<3>()),
                 spin.cross(twist.tail<3>()) + carrier.tail<3>().cross(twist.head<3>()));
}

/// The same for a momentum.
Vec6 CarriedMomentum(const Vec6& carrier, const Vec6& momentum) {
  const Vec3 spin = carrier.head<3>();
  return Spatial(spin.cross(momentum.head<3>()) + carrier.tail<3>().cross(momentum.tail<3>()),
                 spin.cross(momentum.tail<3>()));
}

}  // namespace

Vec6 Dynamics::Inertia::Times(const Vec6& twist) const {
  const Vec3 spin = twist.head<3>();
  const Vec3 velocity = twist.tail<3>();
  return Spatial(rotational * spin + moment.cross(velocity), mass * velocity - moment.cross(spin));
}

Dynamics::Dynamics(const physics::Skeleton& skeleton)
    : skeleton_(&skeleton),
      links_(skeleton.links.size()),
      twists_(skeleton.dof_count(), Vec6::Zero()),
      bias_(Vector::Zero(skeleton.dof_count())) {
  for (int i = 0; i < skeleton.link_count(); ++i) {
    const physics::Link& link = skeleton.links[i];
    int last = link.parent < 0 ? -1 : last_dofs_[link.parent];
    for (int k = 0; k < (link.parent < 0 ? physics::kRootDofs : link.axis_count); ++k) {
      dof_parents_.push_back(last);
      dof_links_.push_back(i);
      last = static_cast<int>(dof_parents_.size()) - 1;
    }
    last_dofs_.push_back(last);
  }
  SetBurdens(skeleton.burdens);
}

void Dynamics::SetBurdens(std::vector<Mass> burdens) {
  burdens_ = std::move(burdens);
  unladen_mass_ = 0.0;
  for (const physics::Link& link : skeleton_->links) unladen_mass_ += link.mass;
  for (const Mass& burden : burdens_) unladen_mass_ += burden.mass;
  mass_ = unladen_mass_;
}

void Dynamics::Move(const physics::Motion& motion) {
  Vec3 moment = Vec3::Zero();
  Vec6 momentum = Vec6::Zero();
  for (int i = 0; i < skeleton_->link_count(); ++i) {
    if (i == 0) {
      MoveRoot(motion);
    } else {
      MoveLink(i, motion);
    }
    const physics::Link& link = skeleton_->links[i];
    LinkState& state = links_[i];
    state.centre = state.pivot + state.rotation * link.com;
    const Vec3 arm = state.centre - origin_;
    Inertia& inertia = state.inertia;
    inertia.mass = link.mass;
    inertia.moment = link.mass * arm;
    inertia.rotational = state.rotation * link.inertia.asDiagonal() * state.rotation.transpose() -
                         inertia.moment * arm.transpose();
    inertia.rotational.diagonal().array() += inertia.moment.dot(arm);
    if (!burdens_.empty()) inertia += InertiaOf(i, burdens_[i]);
    state.momentum = inertia.Times(state.twist);
    moment += inertia.moment;
    momentum += state.momentum;
  }
  mass_ = unladen_mass_;
  com_ = origin_ + moment / mass_;
  momentum_ = Shifted(momentum, moment / mass_);
}

Dynamics::Inertia Dynamics::InertiaOf(int link, const Mass& mass) const {
  const Vec3 arm = PointOn(link, mass.com) - origin_;
  Inertia inertia{.mass = mass.mass, .moment = mass.mass * arm};
  inertia.rotational =
      Rotation(link) * mass.inertia * Rotation(link).transpose() - inertia.moment * arm.transpose();
  inertia.rotational.diagonal().array() += inertia.moment.dot(arm);
  return inertia;
}

void Dynamics::Carry(const Load& load) {
  LinkState& link = links_[load.link];
  const Vec3 centre = PointOn(load.link, load.com);
  const Inertia added = InertiaOf(load.link, {load.mass, load.com, load.inertia});
  link.inertia += added;
  const Vec6 momentum = added.Times(link.twist);
  link.momentum += momentum;

  mass_ += load.mass;
  const Vec3 shift = load.mass / mass_ * (centre - com_);
  com_ += shift;
  momentum_ = Shifted(momentum_, shift) + Shifted(momentum, com_ - origin_);
}

void Dynamics::MoveRoot(const physics::Motion& motion) {
  LinkState& root = links_[0];
  origin_ = motion.position.head<3>();
  root.pivot = origin_;
  root.rotation = motion.QuatAt(3).normalized().toRotationMatrix();
  for (int k = 0; k < 3; ++k) {
    twists_[k] = Spatial(Vec3::Zero(), Vec3::Unit(k));
    twists_[3 + k] = Spatial(root.rotation.col(k), Vec3::Zero());
  }
  const Vec3 velocity = motion.velocity.head<3>();
  const Vec3 spin = root.rotation * motion.velocity.segment<3>(3);
  root.twist = Spatial(spin, velocity);
  root.coasting = Spatial(Vec3::Zero(), velocity.cross(spin));
}

void Dynamics::MoveLink(int index, const physics::Motion& motion) {
  const physics::Link& link = skeleton_->links[index];
  const LinkState& parent = links_[link.parent];
  LinkState& state = links_[index];
  state.pivot = parent.pivot + parent.rotation * link.offset;
  state.twist = parent.twist;
  state.coasting = parent.coasting;

  // `turned` is the link's frame in its parent's, as far as the joint has been passed.
  Quat turned = link.rotation;
  if (link.ball) turned *= motion.QuatAt(link.first_position).normalized();
  for (int k = 0; k < link.axis_count; ++k) {
    const int dof = physics::kRootDofs + link.first_axis + k;
    const Vec3& direction = skeleton_->axes[link.first_axis + k].direction;
    const Vec3 axis = parent.rotation * (turned * direction);
    twists_[dof] = Spatial(axis, (state.pivot - origin_).cross(axis));
    const Vec6 added = twists_[dof] * motion.velocity[dof];
    state.coasting += CarriedTwist(link.ball ? parent.twist : state.twist, added);
    state.twist += added;
    if (!link.ball) turned *= Turn(motion.position[link.first_position + k], direction);
  }
  state.rotation = parent.rotation * turned.toRotationMatrix();
}

// Composite rigid bodies for the mass matrix, and recursive Newton-Euler for the bias.
void Dynamics::Weigh(double gravity) {
  const Vec6 lift = Spatial(Vec3::Zero(), {0.0, 0.0, gravity});
  for (LinkState& link : links_) {
    link.subtree_inertia = link.inertia;
    link.subtree_bias =
        link.inertia.Times(link.coasting + lift) + CarriedMomentum(link.twist, link.momentum);
  }
  for (int i = skeleton_->link_count() - 1; i > 0; --i) {
    const LinkState& link = links_[i];
    LinkState& parent = links_[skeleton_->links[i].parent];
    parent.subtree_inertia += link.subtree_inertia;
    parent.subtree_bias += link.subtree_bias;
  }
  for (int i = 0; i < skeleton_->dof_count(); ++i)
    bias_[i] = twists_[i].dot(links_[dof_links_[i]].subtree_bias);
}

template <class Take>
void Dynamics::EachMassEntry(const Take& take) const {
  for (int i = 0; i < skeleton_->dof_count(); ++i) {
    const Vec6 momentum = links_[dof_links_[i]].subtree_inertia.Times(twists_[i]);
    const double armature =
        i >= physics::kRootDofs ? skeleton_->axes[i - physics::kRootDofs].armature : 0.0;
    take(i, i, twists_[i].dot(momentum) + armature);
    for (int j = dof_parents_[i]; j >= 0; j = dof_parents_[j]) take(i, j, twists_[j].dot(momentum));
  }
}

void Dynamics::FillMassMatrix(Matrix& matrix) const {
  EachMassEntry([&](int i, int j, double value) { matrix(i, j) = matrix(j, i) = value; });
}

Matrix Dynamics::MassMatrix() const {
  Matrix matrix = Matrix::Zero(skeleton_->dof_count(), skeleton_->dof_count());
  FillMassMatrix(matrix);
  return matrix;
}

double Dynamics::KineticEnergy(const Vector& velocity) const {
  double energy = 0.0;
  EachMassEntry([&](int i, int j, double value) {
    energy += (i == j ? 0.5 : 1.0) * value * velocity[i] * velocity[j];
  });
  return energy;
}

Vec3 Dynamics::Velocity(int link, const Vec3& point) const {
  const Vec6& twist = links_[link].twist;
  return twist.tail<3>() + twist.head<3>().cross(point - origin_);
}

Vec3 Dynamics::CoastingAcceleration(int link, const Vec3& point) const {
  const Vec6& coasting = links_[link].coasting;
  return coasting.tail<3>() + coasting.head<3>().cross(point - origin_) +
         AngularVelocity(link).cross(Velocity(link, point));
}

void Dynamics::AddWrench(int link, const Vec6& wrench, Vector& generalised) const {
  for (int dof = last_dofs_[link]; dof >= 0; dof = dof_parents_[dof]) {
    generalised[dof] += twists_[dof].dot(wrench);
  }
}

Vec6 Dynamics::NetWrench(const Vector& generalised) const {
  return Spatial(Rotation(0) * generalised.segment<3>(3), generalised.head<3>());
}

}  // namespace thew::body
