// An `Engine`'s props: their bodies, the hands that hold them, their ties and their impacts.
#include <algorithm>
#include <utility>

#include "physics/engine.h"
#include "physics/mjcf/compiler.h"
#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {
namespace {

/// kg or kg·m² added to a dof so that nothing can move it. It is added after compiling, or it
/// would loosen the solver's tolerance, which goes with the mean inertia.
constexpr double kImmovable = 1e9;
constexpr double kLockedTurn = 1e6;  ///< Times a prop's own inertia.

constexpr double kGentlestImpact = 0.25;  ///< m/s.
constexpr double kSlowestRun = 0.3;       ///< m/s.
constexpr double kHardestBraking = 50.0;  ///< m/s² of a slide, outside an impact.

constexpr double kSlightTurn = 1e-3;  ///< rad in a step.
constexpr int kTumblePasses = 4;

// A joint that is faster than this, rad/s, or has more energy, J, has been struck. It may turn only
// so far in a step, rad.
constexpr double kFastestFreeJoint = 150.0;
constexpr double kMostFreeEnergy = 1500.0;
constexpr double kStruckTurn = 0.02;

int Named(const mjModel& model, mjtObj kind, const std::string& name) {
  return mj_name2id(&model, kind, name.c_str());
}

void SetUpDofs(const Rigid& rigid, int first_dof, mjModel& model) {
  for (int k = 0; k < kRootDofs; ++k) {
    const double inertia = k < 3 ? rigid.mass : rigid.inertia(k - 3, k - 3);
    double added = kImmovable;
    if (rigid.mobility == Rigid::Mobility::kDynamic) {
      added = k >= 3 && rigid.locked[k - 3] ? kLockedTurn * rigid.inertia.trace() : 0.0;
      model.dof_damping[first_dof + k] = inertia * (k < 3 ? rigid.damping : rigid.spin_damping);
    }
    model.dof_armature[first_dof + k] += added;
    model.dof_M0[first_dof + k] += added;
  }
}

/// Adds the generalised force of one constraint row.
void AddRow(const mjModel& model, const mjData& data, std::ptrdiff_t row, Vector& sum) {
  const double force = data.efc_force[row];
  if (mj_isSparse(&model) == 0) {
    sum += force * Vector::Map(data.efc_J + row * model.nv, model.nv);
    return;
  }
  for (int k = 0, at = data.efc_J_rowadr[row]; k < data.efc_J_rownnz[row]; ++k, ++at) {
    sum[data.efc_J_colind[at]] += force * data.efc_J[at];
  }
}

}  // namespace

// Props come after the trees and the terrain that moves, and attached models after all the others.
void Engine::IndexProps(const Model& model, Span next) {
  props_.resize(model.props.size());
  restitutions_.assign(model_->ngeom, 0.0);
  std::vector roles(model_->nbody, Sweep::Role::kOther);
  for (const bool attached : {false, true}) {
    for (int i = 0; i < std::ssize(model.props); ++i) {
      const Rigid& rigid = *model.props[i].rigid;
      if (attached != (rigid.mobility == Rigid::Mobility::kAttached)) continue;
      next.name = model.props[i].name;
      next.bodies = Counted(next.first_body, rigid.body_count());
      next.positions = Counted(next.first_position, rigid.position_count);
      next.dofs = Counted(next.first_dof, rigid.dof_count);
      next.signs.setOnes(rigid.dof_count);
      props_[i] = next;
      if (attached) {
        props_[i].attachment =
            attachments_.Add(*model_, next.name, rigid.attachment, next.first_dof);
      }
      if (rigid.mobility == Rigid::Mobility::kDynamic && rigid.locked == std::array<bool, 3>{})
        props_[i].inertia = rigid.inertia;
      for (int k = 0; k < rigid.body_count(); ++k) {
        link_of_body_[next.first_body + k] = {.link = k, .prop = i};
        roles[next.first_body + k] = rigid.mobility == Rigid::Mobility::kTrigger
                                         ? Sweep::Role::kTrigger
                                         : Sweep::Role::kProp;
      }
      for (int k = 0; k < std::ssize(rigid.pieces); ++k) {
        restitutions_[model_->body_geomadr[next.first_body] + k] =
            rigid.pieces[k].material.restitution;
      }
      if (!attached && rigid.dof_count > 0) SetUpDofs(rigid, next.first_dof, *model_);
      next.first_body += rigid.body_count();
      next.first_position += rigid.position_count;
      next.first_dof += rigid.dof_count;
    }
  }
  sweep_ = Sweep(*model_, roles);
  hold_forces_.setZero(model_->nv);
  row_forces_.setZero(model_->nv);
}

void Engine::IndexTies(const Model& model) {
  for (std::size_t i = 0; i < model.ties.size(); ++i) {
    ties_.push_back({.tie = model.ties[i],
                     .equality = Named(*model_, mjOBJ_EQUALITY, InnerName("tie", i)),
                     .tendon = Named(*model_, mjOBJ_TENDON, InnerName("line", i)),
                     .sites = {Named(*model_, mjOBJ_SITE, InnerName("end", i, 0)),
                               Named(*model_, mjOBJ_SITE, InnerName("end", i, 1))}});
  }
  for (std::size_t tree = 0; tree < model.trees.size(); ++tree) {
    for (const int link : model.trees[tree].hands) {
      const int body = trees_[tree].bodies[link];
      const int signature = SignatureOf(model_->body_parentid[body], body);
      hands_.push_back({.weld = Named(*model_, mjOBJ_EQUALITY, InnerName("hold", hands_.size())),
                        .idle_signature = signature});
      for (int each = 0; each < model_->nbody; ++each) {
        if (link_of_body_[each] == link_of_body_[body])
          hands_.back().exclusions.emplace_back(each, signature);
      }
    }
  }
}

Motion Engine::RestMotion(int prop) const {
  const Span& span = props_[prop_at_[prop]];
  return {.position = Gathered(model_->qpos0, span.positions),
          .velocity = Vector::Zero(span.signs.size()),
          .warm_start = Vector::Zero(span.signs.size()),
          .inner = span.attachment >= 0 ? attachments_[span.attachment].inner : Vector()};
}

void Engine::SetHold(int tree, int side, const Hold& given) {
  HandSlot& slot = hands_[2 * tree_at_[tree] + side];
  Hold hold;
  if (given.prop >= 0 && prop_at_[given.prop] >= 0) {
    hold = given;
    hold.prop = prop_at_[given.prop];
  }
  if (slot.weld < 0 || hold == slot.hold) return;
  slot.hold = hold;
  stale_ = true;
  const int body = TreeSpan(tree).bodies[hold.link];
  const int prop = hold.prop >= 0 ? props_[hold.prop].first_body : -1;

  const std::span excluded(model_->exclude_signature, model_->nexclude);
  for (auto& [each, signature] : slot.exclusions) {
    const int next = prop >= 0 ? SignatureOf(each, prop) : slot.idle_signature;
    *std::ranges::find(excluded, std::exchange(signature, next)) = next;
  }
  std::ranges::sort(excluded);

  for (const bool weld : {true, false}) {
    const std::ptrdiff_t id = slot.weld + (weld ? 0 : 1);
    const bool active = hold.kind == (weld ? Hold::Kind::kFirm : Hold::Kind::kPinned);
    model_->eq_active0[id] = data_->eq_active[id] = active;
    if (!active) continue;
    model_->eq_obj1id[id] = body;
    model_->eq_obj2id[id] = prop;
    double* numbers = model_->eq_data + mjNEQDATA * id;
    Vec3::Map(numbers) = weld ? hold.anchor : hold.palm;
    Vec3::Map(numbers + 3) = weld ? hold.palm : hold.anchor;
    numbers[6] = hold.turn.w();
    Vec3::Map(numbers + 7) = hold.turn.vec();
  }
}

void Engine::SetTie(int index, bool intact) {
  TieSlot& slot = ties_[tie_at_[index]];
  if (std::exchange(slot.intact, intact) == intact) return;
  stale_ = true;
  if (slot.tie.kind == Tie::Kind::kRope) {
    model_->tendon_limited[slot.tendon] = intact;
  } else if (slot.tie.kind == Tie::Kind::kSpring) {
    model_->tendon_stiffness[slot.tendon] = intact ? slot.tie.stiffness : 0.0;
    model_->tendon_damping[slot.tendon] = intact ? slot.tie.damping : 0.0;
  } else {
    for (int k = 0; k < slot.equality_count(); ++k) {
      model_->eq_active0[slot.equality + k] = data_->eq_active[slot.equality + k] = intact;
    }
  }
}

void Engine::Refresh() {
  if (std::exchange(stale_, false)) Prepare();
}

std::array<Vec3, 2> Engine::TieEnds(int index) const {
  const TieSlot& slot = ties_[tie_at_[index]];
  return {Vec3At(data_->site_xpos, slot.sites[0]), Vec3At(data_->site_xpos, slot.sites[1])};
}

Vec6 Engine::HeldWrench(int tree) const { return TreeSpan(tree).held; }

/// A joint that turns far in one step gains energy.
double Engine::SteadyStep(double step) const {
  for (const Span& tree : trees_) {
    for (const int dof : std::span(tree.dofs).subspan(3)) {
      const double speed = std::abs(data_->qvel[dof]);
      if (speed > kFastestFreeJoint || 0.5 * model_->dof_M0[dof] * Square(speed) > kMostFreeEnergy)
        step = std::min(step, kStruckTurn / speed);
    }
  }
  return step;
}

double Engine::SafeStep(double left) {
  if (props_.empty()) return left;
  const double longest = SteadyStep(attachments_.StepWithin(left));
  double safe = longest;
  Run([&] { safe = sweep_.SafeStep(*model_, *data_, longest); });
  return safe < left ? std::min(safe, 0.5 * left) : left;  // So that no sliver is left.
}

// MuJoCo's contacts are soft over some milliseconds, in which a fast blade would be through. So
// each of a prop's is asked to lose its closing speed in this one step, however short. Its
// stiffness is left alone: a spring that followed the step would turn a hair of overlap into
// energy.
void Engine::FirmUpImpacts(double step) {
  for (const mjContact& contact : std::span(data_->contact, data_->ncon)) {
    const int row = contact.efc_address;
    const auto is_prop = [&](int side) {
      return link_of_body_[model_->geom_bodyid[contact.geom[side]]].prop >= 0;
    };
    if (row < 0 || !(is_prop(0) || is_prop(1)) || IsOfModelAndTerrain(contact)) continue;
    double change = std::max(-data_->efc_vel[row], 0.0);
    const double running = std::max(restitutions_[contact.geom[0]], restitutions_[contact.geom[1]]);
    if (change > kSlowestRun && running > 0.0) {
      // A contact gives only its impedance's share of what it is asked for.
      const double impedance = std::max(data_->efc_KBIP[std::ptrdiff_t{4} * row + 2], 0.9);
      change *= std::min((1.0 + running) / impedance, 2.0);
    }
    // A gentle touch is left soft. Stopped at once it would ring, and chatter under a steady load.
    if (change > kGentlestImpact)
      data_->efc_aref[row] = std::max(data_->efc_aref[row], change / step);
    if (contact.dim == 1) continue;
    // Asked to stop a slide faster than friction can, the solver would lift the contact to do it.
    const double most = std::max(contact.friction[0] * change / step, kHardestBraking);
    auto braking = Vec2::Map(data_->efc_aref + row + 1);
    braking = ClampLength(
        change > kSlowestRun ? Vec2(-Vec2(data_->efc_vel + row + 1) / step) : Vec2(braking), most);
  }
}

// The integrator takes a body's gyroscopic torque from the start of the step, which feeds a fast
// tumble until it blows up. This makes up the difference to the midpoint rule, which keeps energy.
void Engine::SteadyTumbles(double step) {
  if (model_->opt.integrator != mjINT_EULER) return;  // The others see to it themselves.
  for (int i = 0; i < std::ssize(props_); ++i) {
    const Span& prop = props_[i];
    if (prop.inertia.isZero(0.0)) continue;
    const Vec3 spin(data_->qvel + prop.first_dof + 3);
    auto applied = Vec3::Map(data_->qfrc_applied + prop.first_dof + 3);
    applied.setZero();
    const auto holds = [&](const HandSlot& slot) {
      return slot.hold.prop == i && slot.hold.kind != Hold::Kind::kOpen;
    };
    if (spin.norm() * step < kSlightTurn || std::ranges::any_of(hands_, holds)) continue;
    Vec3 middle = spin;
    for (int pass = 0; pass < kTumblePasses; ++pass) {
      const Vec3 momentum = prop.inertia * middle;
      Mat3 slope = 2.0 / step * prop.inertia;
      for (int k = 0; k < 3; ++k)
        slope.col(k) += Vec3::Unit(k).cross(momentum) + middle.cross(prop.inertia.col(k));
      middle -=
          slope.inverse() * (2.0 / step * prop.inertia * (middle - spin) + middle.cross(momentum));
    }
    applied = spin.cross(prop.inertia * spin) - middle.cross(prop.inertia * middle);
  }
}

void Engine::CollectHolds() {
  hold_forces_.setZero();
  for (HandSlot& slot : hands_) {
    slot.wrench.setZero();
    if (slot.hold.kind == Hold::Kind::kOpen) continue;
    const int id = slot.weld + (slot.hold.kind == Hold::Kind::kFirm ? 0 : 1);
    row_forces_.setZero();
    for (int row = 0; row < data_->ne; ++row) {
      if (data_->efc_id[row] == id) AddRow(*model_, *data_, row, row_forces_);
    }
    hold_forces_ += row_forces_;
    const Span& prop = props_[slot.hold.prop];
    const Mat3 axes = Mat3At(data_->xmat, prop.first_body);
    const Vec6 rows = row_forces_.segment<kRootDofs>(prop.first_dof);
    slot.wrench = Shifted(Spatial(axes * rows.tail<3>(), rows.head<3>()), axes * slot.hold.anchor);
  }
  for (Span& tree : trees_) {
    tree.held = RootWrench(tree, hold_forces_.segment<kRootDofs>(tree.first_dof));
  }
}

void Engine::CollectTies() {
  for (TieSlot& slot : ties_) {
    Vec3 force = Vec3::Zero();
    const Tie& tie = slot.tie;
    if (slot.intact && tie.kind == Tie::Kind::kSpring) {
      force.x() = tie.stiffness * (data_->ten_length[slot.tendon] - tie.length) +
                  tie.damping * data_->ten_velocity[slot.tendon];
    }
    for (int row = 0, first = 0; row < data_->ne + data_->nf + data_->nl; ++row) {
      const int id = data_->efc_id[row];
      if (row > 0 && id != data_->efc_id[row - 1]) first = row;
      if (data_->efc_type[row] == mjCNSTR_LIMIT_TENDON && id == slot.tendon) {
        force.x() = data_->efc_force[row];
      } else if (row < data_->ne && slot.equality >= 0 && id >= slot.equality &&
                 id < slot.equality + slot.equality_count() && row - first < 3) {
        force[row - first] += data_->efc_force[row];
      }
    }
    slot.force = force.norm();
  }
}

}  // namespace thew::physics
