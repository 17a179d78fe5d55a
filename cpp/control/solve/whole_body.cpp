#include "control/solve/whole_body.h"

#include <algorithm>
#include <array>
#include <limits>

namespace thew::control {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kHard = 1e-10;  ///< Compliance of a physical limit.
constexpr double kBrakeCompliance = 0.1;
constexpr double kDrivenWeight = 1e6;  ///< With which what a skill drives is taken to coast.
constexpr double kShearWeight = 3.0;
constexpr double kNarrowMomentFactor = 10.0;  ///< A sole is weaker in roll and twist than in pitch.

// An axis has full authority if its weaker muscle can give it this acceleration, rad/s².
constexpr double kAbleAcceleration = 40.0;
constexpr double kLeastAuthority = 1e-4;

constexpr int kWrench = 6;
constexpr int kClosure = 3;
constexpr double kClosureCompliance = 0.01;
constexpr double kReliefCost = 6.0;  ///< Of a body weight in a clasp, over that of a spent wrist.
constexpr int kRowsPerPatch = 17;
constexpr auto kShearRows = std::to_array({1, 2, 9, 10});  ///< Among a patch's.

// The rows: each dof's equation of motion, each axis' brake, then these.
constexpr int kPressureRows = 0;
constexpr int kThrustRow = kPressureRows + 2;
constexpr int kClosureRows = kThrustRow + 1;
constexpr int kLinkLimitRows = kClosureRows + kClosure;
constexpr int kPatchRows = kLinkLimitRows + Tasks::kMostLinkLimits;
constexpr int kOtherRows = kPatchRows + kRowsPerPatch * Supports::kMostPatches;

// A body with darkfire has these as well.
constexpr int kVentForces = 3 * body::Darkfire::kVents;
constexpr int kLeanRows = kOtherRows;
constexpr int kThrustRows = kLeanRows + 2;
constexpr int kVentRows = kThrustRows + 3;
constexpr int kRowsWithDarkfire = kVentRows + kVentForces;
constexpr double kVentCompliance = 1e-5;

int FirstOtherRow(int dofs) { return 2 * dofs - physics::kRootDofs; }

/// How many unknowns can follow the accelerations.
int ForceCount(const body::Body& body) {
  return kWrench * Supports::kMostPatches + kClosure + (body.darkfire.lit() ? kVentForces : 0);
}

std::vector<int> Parents(const body::Body& body, const body::Dynamics& model) {
  std::vector<int> parents = model.dof_parents();
  parents.resize(parents.size() + ForceCount(body), -1);
  return parents;
}

/// The wrench, about a point `from`, of a unit of one of a patch's six unknowns.
Vec6 UnitWrench(const ContactPatch& patch, int component, const Vec3& from) {
  if (component < 3) return ForceAt(patch.centre - from, patch.frame.col(component));
  return Spatial(patch.frame.col(component - 3), Vec3::Zero());
}

/// Adds the part of a link's acceleration that lies along a wrench, for each dof's.
void AddAlong(const body::Dynamics& model, int link, const Vec6& wrench, Eigen::Map<Vector>& row) {
  for (int dof = model.LastDof(link); dof >= 0; dof = model.dof_parents()[dof]) {
    row[dof] += wrench.dot(model.Twist(dof));
  }
}

}  // namespace

WholeBody::WholeBody(const body::Body& body, const body::Dynamics& model)
    : dofs_(body.skeleton.dof_count()),
      parents_(Parents(body, model)),
      qp_(parents_, RowCount(body)),
      link_hessians_(body.skeleton.links.size()),
      link_gradients_(body.skeleton.links.size()),
      axis_authority_(body.skeleton.axis_count()),
      link_authority_(body.skeleton.link_count()),
      mass_matrix_(Matrix::Zero(dofs_, dofs_)),
      patch_columns_(dofs_, ForceCount(body)),
      passive_(body.skeleton.axis_count()),
      coasting_(dofs_),
      torques_(body.skeleton.axis_count()) {}

bool WholeBody::Serves(const body::Body& body, const body::Dynamics& model) const {
  return dofs_ == body.skeleton.dof_count() && parents_ == Parents(body, model) &&
         link_authority_.size() == body.skeleton.link_count();
}

int WholeBody::RowCount(const body::Body& body) {
  return FirstOtherRow(body.skeleton.dof_count()) +
         (body.darkfire.lit() ? kRowsWithDarkfire : kOtherRows);
}

const Vector& WholeBody::Solve(const Context& context, const Tasks& tasks, const Vector& outside,
                               const Excitation& muscles, Vector& sides) {
  const std::span<const ContactPatch> patches = tasks.supports.patches();
  const auto patch_count = static_cast<int>(patches.size());
  patches_end_ = dofs_ + kWrench * patch_count;
  vents_begin_ = patches_end_ + (tasks.closure ? kClosure : 0);
  size_ = vents_begin_ + (tasks.vents ? kVentForces : 0);
  qp_.ClearRows();
  WeighAuthority(context);
  AddLinkCosts(context, tasks);
  AddJoints(context, tasks);
  AddLinkLimits(context, tasks);
  for (int slot = 0; slot < patch_count; ++slot) {
    AddPatch(context, patches[slot], slot, context.percept.gravity / kEarthGravity / patch_count);
  }
  if (tasks.closure) AddClosure(context, *tasks.closure, outside);
  AddPressure(context, tasks, outside);
  AddThrust(tasks);
  if (tasks.vents) {
    AddShear(tasks);
    AddVents(context, *tasks.vents);
  }
  AddDynamics(context, tasks, outside, muscles);

  if (posed_ != nullptr) posed_->push_back({qp_, size_, sides});
  // An unfinished solve is still used: the muscles cannot exceed their limits whatever it asks.
  qp_.Solve(size_, sides);
  for (int axis = 0; axis < torques_.size(); ++axis) {
    const int dof = physics::kRootDofs + axis;
    torques_[axis] = context.body.weight() * qp_.Value(dof) + coasting_[dof];
  }
  for (int slot = 0; slot < patch_count; ++slot) PressToes(context, patches[slot], slot);
  flame_ = {.boost = tasks.boost};
  if (tasks.vents)
    flame_.forces =
        context.body.weight() * body::Darkfire::Forces::Map(&qp_.solution()[vents_begin_]);
  return torques_;
}

void WholeBody::ReadLimits(const Tasks& tasks, const Vector& sides, Limits& limits) const {
  limits.torque = sides.segment(physics::kRootDofs, torques_.size());
  limits.range = sides.segment(dofs_, torques_.size());
  limits.friction.setZero();
  limits.shear.setZero();
  int column = dofs_;
  int first = FirstOtherRow(dofs_) + kPatchRows;
  for (const ContactPatch& patch : tasks.supports.patches()) {
    const auto active = [&](int row) { return sides[first + row] != 0.0; };
    if (std::ranges::any_of(kShearRows, active)) limits.friction[patch.link] = 1.0;
    const Vec3 force = qp_.solution().segment<3>(column);
    limits.shear[patch.link] = force.head<2>().norm() / std::max(force.z(), 0.1);
    first += kRowsPerPatch;
    column += kWrench;
  }
}

// A sole's patch reaches under the toes, which have to bear whatever acts beyond their joint.
void WholeBody::PressToes(const Context& context, const ContactPatch& patch, int slot) {
  const body::Dynamics& model = context.percept.model;
  const Vec6 wrench = qp_.solution().segment<kWrench>(dofs_ + kWrench * slot);
  for (const body::Leg& leg : context.body.legs) {
    if (leg.foot != patch.link) continue;
    const double lever = (patch.centre - model.Pivot(leg.toes)).dot(patch.frame.col(0));
    torques_[leg.toe] -= context.body.weight() * std::max(lever * wrench[2] - wrench[4], 0.0);
  }
}

// The solve would serve an arm or a neck that is too weak for its objectives by throwing the trunk
// about, and fall. So those objectives count only as far as their own muscles can meet them.
void WholeBody::WeighAuthority(const Context& context) {
  const body::Body& body = context.body;
  const body::MuscleState& state = context.percept.muscles;
  const auto torque = [&](int muscle) {
    return body.muscles[muscle].max_torque * state.Power(muscle) * (1.0 - state.fatigue[muscle]);
  };
  // A second hand turns a weapon far harder than the first's wrist can.
  const auto is_helped = [&](int axis) {
    const equipment::Holdings& held = context.percept.held;
    const body::Arm& arm =
        body.arms[held[kLeft].role == equipment::Hand::Role::kHelps ? kRight : kLeft];
    return (held[kLeft].role == equipment::Hand::Role::kHelps ||
            held[kRight].role == equipment::Hand::Role::kHelps) &&
           axis > arm.elbow && axis < arm.first_axis + arm.axis_count;
  };
  for (int i = 0; i < body.skeleton.link_count(); ++i) {
    const physics::Link& link = body.skeleton.links[i];
    link_authority_[i] = link.parent < 0 ? 1.0 : link_authority_[link.parent];
    for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis) {
      const double inertia =
          context.mass_matrix(physics::kRootDofs + axis, physics::kRootDofs + axis);
      const double ability =
          std::min(torque(body::RaisingMuscle(axis)), torque(body::LoweringMuscle(axis))) *
          Square(context.time) / (inertia * kAbleAcceleration);
      axis_authority_[axis] = std::clamp(Square(ability), kLeastAuthority, 1.0);
      const body::Region region = body.regions[axis];
      if ((region == body::Region::kArm && !is_helped(axis)) || region == body::Region::kNeck) {
        link_authority_[i] = std::min(link_authority_[i], axis_authority_[axis]);
      } else {
        axis_authority_[axis] = 1.0;
      }
    }
  }
}

void WholeBody::AddCost(int link, const Vec6& row, double target, double weight) {
  if (weight == 0.0) return;
  weight *= link_authority_[link];
  link_hessians_[link].noalias() += (weight * row) * row.transpose();
  link_gradients_[link] += weight * target * row;
}

// The push is in no limit, so its best value follows from the link's acceleration, and it need not
// be an unknown. What is left is a cost on that link alone.
WholeBody::PushRule WholeBody::AddPath(const Context& context, const PathTask& path) {
  const body::Dynamics& model = context.percept.model;
  const Vec6 target =
      path.acceleration - Spatial(model.CoastingAngularAcceleration(path.link),
                                  model.CoastingAcceleration(path.link, path.point));
  PushRule rule{.offset = -path.push_weight * path.push, .stiffness = path.push_weight};
  for (int k = 0; k < 6; ++k) {
    const Vec6 axis = k < 3 ? Spatial(path.angular_axes.col(k), Vec3::Zero())
                            : Spatial(Vec3::Zero(), path.linear_axes.col(k - 3));
    const Vec6 row = k < 3 ? axis : ForceAt(path.point - model.origin(), axis.tail<3>());
    AddCost(path.link, row, target.dot(axis), path.weights[k]);
    const double pull = path.weights[k] * path.lead.dot(axis);
    rule.gain += pull * row;
    rule.offset += pull * target.dot(axis);
    rule.stiffness += pull * path.lead.dot(axis);
  }
  AddCost(path.link, rule.gain, rule.offset, -1.0 / rule.stiffness);
  return rule;
}

double WholeBody::Push(const Context& context, const PathTask& path, int side) const {
  const body::Dynamics& model = context.percept.model;
  Vec6 acceleration = Vec6::Zero();
  for (const int dof : qp_.Lineage(model.LastDof(path.link))) {
    acceleration += model.Twist(dof) * qp_.solution()[dof];
  }
  const PushRule& rule = push_rules_[side];
  return (rule.gain.dot(acceleration) - rule.offset) / rule.stiffness;
}

void WholeBody::AddClosure(const Context& context, const LoopClosure& closure,
                           const Vector& outside) {
  const body::Dynamics& model = context.percept.model;
  const Vec3 coasting = model.CoastingAcceleration(closure.other, closure.point) -
                        model.CoastingAcceleration(closure.link, closure.point);
  for (int k = 0; k < kClosure; ++k) {
    qp_.Hessian(patches_end_ + k).back() = context.gains.clasp_weight;
    const Vec6 wrench = ForceAt(closure.point - model.origin(), Vec3::Unit(k));
    const int count = std::max(model.LastDof(closure.link), model.LastDof(closure.other)) + 1;
    auto row =
        qp_.SetRow(FirstOtherRow(dofs_) + kClosureRows + k, {.count = count,
                                                             .lower = coasting[k],
                                                             .upper = coasting[k],
                                                             .compliance = kClosureCompliance});
    row.setZero();
    AddAlong(model, closure.link, wrench, row);
    AddAlong(model, closure.other, -wrench, row);
    patch_columns_.col(patches_end_ - dofs_ + k).setZero();
    patch_columns_.col(patches_end_ - dofs_ + k).head(count) = row;
  }

  // Torque is free to the solve until it runs out, so it would leave a weapon's leverage to the
  // wrist. The force that it prefers is the one that best relieves both wrists of the steady part.
  const body::Body& body = context.body;
  Mat3 normal = kReliefCost * Mat3::Identity();
  Vec3 pull = Vec3::Zero();
  for (const body::Arm& arm : body.arms) {
    for (int axis = arm.elbow + 1; axis < arm.first_axis + arm.axis_count; ++axis) {
      const int dof = physics::kRootDofs + axis;
      const double strength = std::max(body.muscles[body::LoweringMuscle(axis)].max_torque, 1e-3);
      const Vec3 lever =
          body.weight() / strength * patch_columns_.block<1, kClosure>(dof, patches_end_ - dofs_);
      normal += lever * lever.transpose();
      pull += (model.bias()[dof] - outside[dof]) / strength * lever;
    }
  }
  qp_.gradient().segment<kClosure>(patches_end_) =
      context.gains.clasp_weight * normal.inverse() * pull;
}

// A cost on a link's acceleration is like an inertia on that link, so the Hessian is summed over
// subtrees as a mass matrix is.
void WholeBody::AddLinkCosts(const Context& context, const Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  std::ranges::fill(link_hessians_, Mat6::Zero());
  std::ranges::fill(link_gradients_, Vec6::Zero());
  for (const PointTask& o : tasks.points) {
    const Vec3 target = o.acceleration - model.CoastingAcceleration(o.link, o.point);
    for (int k = 0; k < 3; ++k) {
      AddCost(o.link, ForceAt(o.point - model.origin(), o.axes.col(k)), target.dot(o.axes.col(k)),
              o.weights[k]);
    }
  }
  for (const OrientationTask& o : tasks.orientations) {
    const Vec3 target = o.acceleration - model.CoastingAngularAcceleration(o.link);
    for (int k = 0; k < 3; ++k) {
      AddCost(o.link, Spatial(o.axes.col(k), Vec3::Zero()), target.dot(o.axes.col(k)),
              o.weights[k]);
    }
  }
  for (const int side : {kLeft, kRight}) {
    if (const auto& path = tasks.paths[side]) push_rules_[side] = AddPath(context, *path);
  }
  const std::vector<physics::Link>& links = context.body.skeleton.links;
  for (std::size_t i = links.size() - 1; i > 0; --i) {
    link_hessians_[links[i].parent] += link_hessians_[i];
    link_gradients_[links[i].parent] += link_gradients_[i];
  }
  for (int dof = 0; dof < dofs_; ++dof) {
    const int link = model.LinkOf(dof);
    const Vec6 pull = link_hessians_[link] * model.Twist(dof);
    const std::span<const int> lineage = qp_.Lineage(dof);
    const std::span<double> hessian = qp_.Hessian(dof);
    for (std::size_t k = 0; k < lineage.size(); ++k) hessian[k] = model.Twist(lineage[k]).dot(pull);
    qp_.gradient()[dof] = model.Twist(dof).dot(link_gradients_[link]);
    // The equations of motion fix the root. This only keeps H definite when nothing else does.
    if (dof < physics::kRootDofs) hessian.back() += 1e-4;
    if (tasks.IsDriven(dof)) hessian.back() += kDrivenWeight;
  }
}

void WholeBody::AddJoints(const Context& context, const Tasks& tasks) {
  const body::JointAngles& joints = context.percept.joints;
  const std::vector<physics::Link>& links = context.body.skeleton.links;
  const auto brake = [&](int axis, double end) {
    return Spring(tasks.joints[axis].brake_rate, end - joints.angles()[axis],
                  -joints.rates()[axis]);
  };
  for (int i = 0; i < std::ssize(links); ++i) {
    const physics::Link& link = links[i];
    const int first = link.first_axis;
    Vec3 pulls = Vec3::Zero();
    Vec3 weights = Vec3::Zero();
    for (int k = 0; k < link.axis_count; ++k) {
      const JointPulls sum =
          tasks.joints[first + k].Sum(context.Angle(first + k), context.Rate(first + k));
      pulls[k] = sum.acceleration;
      weights[k] = sum.weight;
    }
    if (link.ball) pulls = joints.ToSpeeds(i) * pulls;
    for (int k = 0; k < link.axis_count; ++k) {
      const int axis = first + k;
      const int dof = physics::kRootDofs + axis;
      const JointTask& o = tasks.joints[axis];
      const double weight = weights[k] * axis_authority_[axis];
      qp_.Hessian(dof).back() += weight;
      qp_.gradient()[dof] += weight * pulls[k];

      auto row = qp_.SetRow(dofs_ + axis, {.first = link.ball ? physics::kRootDofs + first : dof,
                                           .count = link.ball ? 3 : 1,
                                           .lower = brake(axis, o.lower),
                                           .upper = brake(axis, o.upper),
                                           .compliance = kBrakeCompliance / axis_authority_[axis]});
      if (link.ball) {
        row = joints.ToRates(i).row(k);
      } else {
        row[0] = 1.0;
      }
    }
  }
}

void WholeBody::AddLinkLimits(const Context& context, const Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  int index = FirstOtherRow(dofs_) + kLinkLimitRows;
  for (const LinkLimit& limit : tasks.link_limits) {
    const int last = std::max(model.LastDof(limit.link), model.LastDof(std::max(limit.against, 0)));
    double coasting =
        limit.axis.dot(limit.point ? model.CoastingAcceleration(limit.link, *limit.point)
                                   : model.CoastingAngularAcceleration(limit.link));
    if (limit.against >= 0) {
      coasting -= limit.axis.dot(model.CoastingAcceleration(limit.against, limit.against_point));
    }
    const Vec6 wrench = limit.point ? ForceAt(*limit.point - model.origin(), limit.axis)
                                    : Spatial(limit.axis, Vec3::Zero());
    auto row = qp_.SetRow(index++, {.count = last + 1,
                                    .lower = limit.least - coasting,
                                    .upper = kUnbounded,
                                    .compliance = 1.0 / limit.weight});
    row.setZero();
    AddAlong(model, limit.link, wrench, row);
    if (limit.against >= 0) AddAlong(model, limit.against, -wrench, row);
  }
}

// The limits are the wrench cone of a rectangle (Caron, Pham and Nakamura 2015).
void WholeBody::AddPatch(const Context& context, const ContactPatch& patch, int slot,
                         double even_load) {
  const body::Dynamics& model = context.percept.model;
  const int first = dofs_ + kWrench * slot;
  const double moment = context.gains.moment_weight / Square(context.length);
  const Vec6 weights = Spatial({kShearWeight, kShearWeight, 1.0},
                               moment * Vec3(kNarrowMomentFactor, 1.0, kNarrowMomentFactor));
  patch_columns_.middleCols<kWrench>(first - dofs_).setZero();
  for (int k = 0; k < kWrench; ++k) {
    qp_.Hessian(first + k).back() = weights[k];
    qp_.gradient()[first + k] = k == 2 ? even_load : 0.0;
    const Vec6 wrench = UnitWrench(patch, k, model.origin());
    for (const int dof : qp_.Lineage(model.LastDof(patch.link))) {
      patch_columns_(dof, first - dofs_ + k) = model.Twist(dof).dot(wrench);
    }
  }

  int index = FirstOtherRow(dofs_) + kPatchRows + kRowsPerPatch * slot;
  const auto at_most = [&](const Vec3& force, const Vec3& torque, double bound = 0.0) {
    qp_.SetRow(index++, {.first = first,
                         .count = kWrench,
                         .lower = -kUnbounded,
                         .upper = bound,
                         .compliance = kHard}) = Spatial(force, torque);
  };
  const double mu = patch.friction;
  const double x = patch.half_size.x();
  const double y = patch.half_size.y();
  at_most(Vec3::UnitZ(), Vec3::Zero(), patch.most_load);
  for (const double a : {-1.0, 1.0}) {
    at_most({a, 0.0, -mu}, Vec3::Zero());
    at_most({0.0, a, -mu}, Vec3::Zero());
    at_most({0.0, 0.0, -y}, {a, 0.0, 0.0});
    at_most({0.0, 0.0, -x}, {0.0, a, 0.0});
    for (const Vec2& s : {Vec2(1, 1), Vec2(1, -1), Vec2(-1, 1), Vec2(-1, -1)}) {
      at_most({s.x() * y, s.y() * x, -mu * (x + y)}, {a * s.x() * mu, a * s.y() * mu, a});
    }
  }
}

// The capture point counts `spin_share` of the angular momentum. It then moves as planned if the
// supports' moment about the pressure point is the rest of the rate of that momentum.
void WholeBody::AddPressure(const Context& context, const Tasks& tasks, const Vector& outside) {
  if (patches_end_ == dofs_ || tasks.pressure_weight == 0.0) return;
  const body::Dynamics& model = context.percept.model;
  const double rest = 1.0 - context.gains.spin_share;
  const Vec6 outside_wrench = Shifted(model.NetWrench(outside), model.com() - model.origin());
  for (int axis = 0; axis < 2; ++axis) {
    const double target = rest * outside_wrench[axis] / context.body.weight();
    auto row = qp_.SetRow(FirstOtherRow(dofs_) + kPressureRows + axis,
                          {.first = dofs_,
                           .count = patches_end_ - dofs_,
                           .lower = target,
                           .upper = target,
                           .compliance = 1.0 / tasks.pressure_weight});
    int column = 0;
    for (const ContactPatch& patch : tasks.supports.patches()) {
      for (int k = 0; k < kWrench; ++k) {
        row[column++] = UnitWrench(patch, k, tasks.pressure)[axis] -
                        rest * UnitWrench(patch, k, model.com())[axis];
      }
    }
  }
}

void WholeBody::AddThrust(const Tasks& tasks) {
  if (patches_end_ == dofs_ || tasks.thrust_weight == 0.0) return;
  auto row =
      qp_.SetRow(FirstOtherRow(dofs_) + kThrustRow, {.first = dofs_,
                                                     .count = patches_end_ - dofs_,
                                                     .lower = tasks.thrust,
                                                     .upper = tasks.thrust,
                                                     .compliance = 1.0 / tasks.thrust_weight});
  int column = 0;
  for (const ContactPatch& patch : tasks.supports.patches()) {
    row.segment<kWrench>(column) = Spatial(patch.frame.row(2), Vec3::Zero());
    column += kWrench;
  }
}

// With darkfire to hold the trunk, nothing else says which way the ground should be pushed.
void WholeBody::AddShear(const Tasks& tasks) {
  if (patches_end_ == dofs_ || tasks.shear_weight == 0.0) return;
  for (int k = 0; k < 2; ++k) {
    auto row = qp_.SetRow(
        FirstOtherRow(dofs_) + kLeanRows + k,
        {.first = dofs_, .count = patches_end_ - dofs_, .compliance = 1.0 / tasks.shear_weight});
    int column = 0;
    for (const ContactPatch& patch : tasks.supports.patches()) {
      row.segment<kWrench>(column) =
          Spatial(patch.frame.row(k) - tasks.shear[k] * patch.frame.row(2), Vec3::Zero());
      column += kWrench;
    }
  }
}

void WholeBody::AddVents(const Context& context, const ThrustTask& vents) {
  const body::Dynamics& model = context.percept.model;
  const int rows = FirstOtherRow(dofs_);
  const double most = vents.most / context.body.weight();
  patch_columns_.middleCols<kVentForces>(vents_begin_ - dofs_).setZero();
  for (int k = 0; k < 3; ++k) {
    const double sum = vents.force[k] / context.body.weight();
    auto row = qp_.SetRow(rows + kThrustRows + k, {.first = vents_begin_,
                                                   .count = kVentForces,
                                                   .lower = sum,
                                                   .upper = sum,
                                                   .compliance = kVentCompliance});
    row.setZero();
    for (int i = 0; i < body::Darkfire::kVents; ++i) {
      const auto& [link, point] = context.body.darkfire.vents[i];
      const int unknown = vents_begin_ + 3 * i + k;
      row[unknown - vents_begin_] = 1.0;
      qp_.Hessian(unknown).back() = context.gains.fire_weight;
      qp_.gradient()[unknown] = context.gains.fire_weight * sum / body::Darkfire::kVents;
      qp_.SetRow(
          rows + kVentRows + unknown - vents_begin_,
          {.first = unknown, .count = 1, .lower = -most, .upper = most, .compliance = kHard})[0] =
          1.0;
      const Vec6 wrench = ForceAt(model.PointOn(link, point) - model.origin(), Vec3::Unit(k));
      for (const int dof : qp_.Lineage(model.LastDof(link)))
        patch_columns_(dof, unknown - dofs_) = model.Twist(dof).dot(wrench);
    }
  }
}

// mass · acceleration - supports + coasting = muscle torque, which is zero for the root.
void WholeBody::AddDynamics(const Context& context, const Tasks& tasks, const Vector& outside,
                            const Excitation& muscles) {
  const body::Body& body = context.body;
  const sense::Percept& percept = context.percept;
  body::PassiveTorques(body, percept.joints, 1.0, passive_);
  coasting_ = percept.model.bias() - outside;
  for (const ForceTask& each : tasks.forces) {
    const Vec6 root = coasting_.head<physics::kRootDofs>();
    percept.model.AddWrench(each.link, ForceAt(each.point - percept.model.origin(), -each.force),
                            coasting_);
    if (!each.moves_body) coasting_.head<physics::kRootDofs>() = root;
  }
  const double scale = 1.0 / body.weight();
  for (int dof = 0; dof < dofs_; ++dof) {
    Vec2 range = Vec2::Zero();
    if (const int axis = dof - physics::kRootDofs; axis >= 0) {
      coasting_[dof] += body.joints[axis].damping * percept.motion.velocity[dof] - passive_[axis];
      // What its muscles cannot hold up rests on its stop, or on the body.
      coasting_[dof] -= (1.0 - axis_authority_[axis]) * percept.sensors.reaction[dof];
      range = {muscles.lowest()[axis], muscles.highest()[axis]};
      if (tasks.boost > 0.0) range += tasks.boost * body::BoostRange(body, axis);
    }
    // The skill keeps the balance. If the solve had to as well, it would wave a lent arm for that.
    if (tasks.IsDriven(dof)) range = {-kUnbounded, kUnbounded};
    auto row = qp_.SetRow(dof, {.count = size_,
                                .lower = scale * (range[0] - coasting_[dof]),
                                .upper = scale * (range[1] - coasting_[dof]),
                                .compliance = kHard});
    row.head(dofs_) = scale * context.mass_matrix.row(dof);
    row.tail(size_ - dofs_) = -patch_columns_.row(dof).head(size_ - dofs_);
  }
}

}  // namespace thew::control
