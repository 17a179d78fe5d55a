#include "physics/engine.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "base/errors.h"
#include "physics/mjcf/compiler.h"

namespace thew::physics {
namespace {

constexpr std::size_t kUsualContactsPerTree = 256;
constexpr std::size_t kUsualContactsPerProp = 32;

// Beyond these a motion is a blow-up. MuJoCo's own checks come many steps later.
constexpr double kFastest = 1e3;        ///< m/s or rad/s.
constexpr double kFurthest = 1e7;       ///< m.
constexpr double kFastestStruck = 1e4;  ///< A shot can set a light link spinning.
constexpr double kFastestProp = 1e5;    ///< And a small prop even faster.

[[noreturn]] void ThrowBlowUp(std::string_view quantity, std::string_view name) {
  throw SimulationError(
      Text("numerical blow-up: the ", quantity, " of \"", name, "\" is huge or NaN"));
}

bool IsAboutMemory(std::string_view error) {
  constexpr auto kMessages =
      std::to_array<std::string_view>({"mj_stackAlloc: out of memory", "Insufficient arena memory",
                                       "The arena memory is full", "arena overflow in "});
  return std::ranges::any_of(kMessages, [&](auto each) { return error.find(each) != error.npos; });
}

}  // namespace

Engine::Engine(const Model& whole, Members members)
    : members_(std::move(members)),
      contact_memory_(whole.contact_memory),
      whole_step_(whole.step),
      weather_(whole.weather),
      model_(nullptr, mj_deleteModel),
      data_(nullptr, mj_deleteData) {
  const Model model = whole.Part(members_);
  try {
    compiled_ = Compile(model);
  } catch (const SimulationError& error) {
    if (IsAboutMemory(error.what())) ThrowOutOfMemory();
    throw;
  }
  const char* error = Guarded([&] {
    model_.reset(mj_copyModel(nullptr, compiled_->model.get()));
    data_.reset(mj_makeData(model_.get()));
  });
  if (error != nullptr) throw SimulationError(Text("MuJoCo failed: ", error));

  Span next = IndexTrees(model);
  for (const IndexedSolid& each : model.terrain->solids()) {
    if (each.solid().route.moves()) routes_.push_back(each.solid().route);
  }
  first_route_ = next;
  const auto route_count = static_cast<int>(routes_.size());
  next.first_body += route_count;
  next.first_position += 3 * route_count;
  next.first_dof += 3 * route_count;
  IndexProps(model, next);
  IndexTies(model);
  IndexClusters();
  IndexContacts(model);
  Renumber(whole);
  constants_ = ShareConstants(*model_);
  contacts_.reserve(kUsualContactsPerTree * trees_.size() + kUsualContactsPerProp * props_.size());
}

/// From positions among the members to those in the whole model.
void Engine::Renumber(const Model& whole) {
  const auto inverse = [](const std::vector<int>& numbers, std::size_t count) {
    std::vector<int> at(count, -1);
    for (int i = 0; i < std::ssize(numbers); ++i) at[numbers[i]] = i;
    return at;
  };
  tree_at_ = inverse(members_.trees, whole.trees.size());
  prop_at_ = inverse(members_.props, whole.props.size());
  tie_at_ = inverse(members_.ties, whole.ties.size());
  for (LinkId& id : link_of_body_) {
    if (id.shed_by >= 0) id.shed_by = members_.trees[id.shed_by];
    if (id.tree >= 0) id.tree = members_.trees[id.tree];
    if (id.prop >= 0) id.prop = members_.props[id.prop];
  }
}

void Engine::Load(std::span<const Motion* const> motions, std::int64_t step) {
  model_->opt.timestep = attachments_.StepWithin(whole_step_);
  bounded_ = false;
  Run(mj_resetData);
  step_ = step;
  MoveScenery(0.0);
  for (std::size_t i = 0; i < motions.size(); ++i) {
    const Span& span = i < trees_.size() ? trees_[i] : props_[i - trees_.size()];
    const Motion& motion = *motions[i];
    for (int k = 0; k < std::ssize(span.positions); ++k)
      data_->qpos[span.positions[k]] = motion.position[k];
    for (int k = 0; k < std::ssize(span.dofs); ++k) {
      data_->qvel[span.dofs[k]] = motion.velocity[k] * span.signs[k];
      data_->qacc_warmstart[span.dofs[k]] = motion.warm_start[k];
    }
    if (motion.inner.size() > 0) attachments_.Write(span.attachment, motion.inner, *data_);
  }
  for (const Suit& suit : suits_) LoadSuit(suit);
  CheckMotion();
  Prepare();
  stale_ = false;
  CollectContacts(false);
}

void Engine::Read(const Span& span, Motion& motion) const {
  motion.position = Gathered(data_->qpos, span.positions);
  motion.velocity = Gathered(data_->qvel, span.dofs).cwiseProduct(span.signs);
  motion.warm_start = Gathered(data_->qacc_warmstart, span.dofs);
  if (span.attachment != Attachments::kNone)
    attachments_.Read(span.attachment, *data_, motion.inner);
}

int Engine::BodyOf(const LinkId& id) const {
  if (id.shed_by >= 0) {
    const Suit& suit = suits_[tree_at_[id.shed_by]];
    return model_->jnt_bodyid[suit.loose[suit.plate_state.FindLoose(id.link) -
                                         suit.plate_state.loose.data()]];
  }
  if (id.is_ground()) return 0;
  return (id.prop >= 0 ? props_[prop_at_[id.prop]] : TreeSpan(id.tree)).bodies[id.link];
}

void Engine::SetTorques(int tree, const Vector& torques) {
  Vector::Map(data_->ctrl + TreeSpan(tree).first_motor, torques.size()) = torques;
}

void Engine::AddForce(LinkId id, const Vec3& point, const Vec3& force) {
  AddWrench(id, ForceAt(point - Centre(id), force));
}

void Engine::AddWrench(LinkId id, const Vec6& wrench) {
  const std::ptrdiff_t body = BodyOf(id);
  // MuJoCo puts the force first.
  Vec6::Map(data_->xfrc_applied + 6 * body) += Spatial(wrench.tail<3>(), wrench.head<3>());
}

// Between steps the data has been through `mj_step1`, so poses describe the present state.
void Engine::Step(double step, double left) {
  LimitRecovery();
  if (!props_.empty()) {
    FirmUpImpacts(step);
    SteadyTumbles(step);
  }
  bounded_ = false;
  model_->opt.timestep = step;
  Run(mj_step2);
  model_->opt.timestep = attachments_.StepWithin(whole_step_);
  CheckMotion();
  CollectContacts(true);
  CountEffort();
  if (!props_.empty()) {
    CollectHolds();
    CollectTies();
  }

  // The step obeyed Newton's laws at the old pose. Whatever else the move to the new pose does to
  // the momentum, beyond its first-order rate, is integration error.
  for (Span& tree : trees_) {
    const Vec3 weight = model_->body_subtreemass[tree.first_body] * Vec3(model_->opt.gravity);
    const Vec6 rate = RootWrench(tree, Vec6::Map(data_->qfrc_bias + tree.first_dof)) +
                      ForceAt(Vec3At(data_->subtree_com, tree.first_body), weight);
    CollectTorques(tree);
    tree.error = -Momentum(tree) - step * rate;
  }
  if (step == left) ++step_;
  MoveScenery(step == left ? 0.0 : whole_step_ - left + step);
  Prepare();
  for (Span& tree : trees_) tree.error += Momentum(tree);

  auto applied = Vector::Map(data_->xfrc_applied, 6 * model_->nbody);
  if (applied_ != nullptr) applied_->insert(applied_->end(), applied.begin(), applied.end());
  applied.setZero();
}

void Engine::StepBare(const Matrix& torques, std::span<const double> applied) {
  Require(torques.cols() == first_route_.first_motor, "the torques are for another model");
  const std::size_t size = applied.empty() ? 0 : 6 * model_->nbody;
  Require(applied.size() == size * torques.rows(), "the forces are for another motion");
  for (const auto& row : torques.rowwise()) {
    std::ranges::copy(applied.first(size), data_->xfrc_applied);
    applied = applied.subspan(size);
    Vector::Map(data_->ctrl, row.size()) = row;
    Run(mj_step);
  }
}

Frame Engine::FrameOf(LinkId id) const {
  return {Vec3At(data_->xpos, BodyOf(id)), Mat3At(data_->xmat, BodyOf(id))};
}

Vec3 Engine::PointOn(LinkId id, const Vec3& local) const {
  const int body = BodyOf(id);
  return Vec3At(data_->xpos, body) + Mat3At(data_->xmat, body) * local;
}

Vec3 Engine::Centre(LinkId id) const {
  const int body = BodyOf(id);
  // MuJoCo gives no meaningful centre to a fixed body that has no mass.
  return Vec3At(id.prop >= 0 && model_->body_mass[body] == 0.0 ? data_->xpos : data_->xipos, body);
}

Vec3 Engine::Velocity(LinkId id, const Vec3& point) const {
  return VelocityOf(*model_, *data_, BodyOf(id), point);
}

Vec3 Engine::Spin(LinkId id) const { return SpinOf(*data_, BodyOf(id)); }

Vec3 Engine::CentreOfMass(int tree) const {
  return Vec3At(data_->subtree_com, TreeSpan(tree).first_body);
}

Vec6 Engine::AirWrench(int tree) const {
  return RootWrench(TreeSpan(tree), Vec6::Map(data_->qfrc_fluid + TreeSpan(tree).first_dof));
}

double Engine::AirPower(int tree) const {
  const Span& span = TreeSpan(tree);
  return Vector::Map(data_->qfrc_fluid + span.first_dof, span.dof_count)
      .dot(Vector::Map(data_->qvel + span.first_dof, span.dof_count));
}

void Engine::Crumble(const Crater& crater) {
  for (mjContact& contact : std::span(data_->contact, data_->ncon)) {
    const auto is_ground = [&](int geom) {
      return link_of_body_[model_->geom_bodyid[geom]].is_ground();
    };
    const std::ptrdiff_t row = contact.efc_address;
    if (row < 0 || std::ranges::none_of(contact.geom, is_ground) ||
        !crater.Holds(Vec3(contact.pos)) || contact.includemargin == -Crater::kDepth)
      continue;
    // The margin marks it as done, where two craters overlap.
    contact.includemargin = -Crater::kDepth;
    data_->efc_aref[row] -=
        data_->efc_KBIP[4 * row] * data_->efc_KBIP[4 * row + 2] * Crater::kDepth;
    for (double& friction : contact.friction) friction *= Crater::kGrip;
    contact.mu *= Crater::kGrip;
  }
}

void Engine::AddReaction(int tree, double share, Vector& sum) const {
  const Span& t = TreeSpan(tree);
  sum += share * Gathered(data_->qfrc_constraint, t.dofs).cwiseProduct(t.signs);
  if (props_.empty()) return;
  sum -= share * Gathered(hold_forces_.data(), t.dofs).cwiseProduct(t.signs);
}

const std::string& Engine::mjcf() const { return compiled_->mjcf; }

std::string Engine::SaveModel() const {
  std::string bytes(mj_sizeModel(model_.get()), '\0');
  mj_saveModel(model_.get(), nullptr, bytes.data(), static_cast<mjtSize>(bytes.size()));
  return bytes;
}

std::array<Vector, 5> Engine::SaveMotion() const {
  return {Vector::Map(data_->qpos, model_->nq), Vector::Map(data_->qvel, model_->nv),
          Vector::Map(data_->qacc_warmstart, model_->nv), Vector::Map(data_->act, model_->na),
          Vector::Map(data_->plastic, model_->nplastic)};
}

void Engine::Run(void (*call)(const mjModel*, mjData*)) const {
  Run([&] { call(model_.get(), data_.get()); });
}

void Engine::Check(const char* error) const {
  if (error != nullptr) {
    if (IsAboutMemory(error)) ThrowOutOfMemory();
    throw SimulationError(Text("MuJoCo failed: ", error));
  }
  CheckWarnings();
}

void Engine::ThrowOutOfMemory() const {
  throw SimulationError(
      Text("the contact buffer is full; raise the scene's contact_memory, which is ",
           contact_memory_, " MiB"));
}

void Engine::MoveScenery(double into_step) {
  const double time = whole_step_ * static_cast<double>(step_) + into_step;
  Vec3::Map(model_->opt.wind) = weather_.At(time).wind;
  std::ptrdiff_t at = 0;
  for (const Route& route : routes_) {
    Vec3::Map(data_->qpos + first_route_.first_position + at) = route.OffsetAt(time);
    Vec3::Map(data_->qvel + first_route_.first_dof + at) =
        route.VelocityAt(time + 0.5 * whole_step_);
    Vec3::Map(data_->qacc_warmstart + first_route_.first_dof + at).setZero();
    at += 3;
  }
}

// Collision detection must never see a pose that is not finite: it can recurse without end.
void Engine::CheckMotion() const {
  const auto check = [&](const Span& span, double fastest) {
    const auto position = Gathered(data_->qpos, span.positions);
    const auto velocity = Gathered(data_->qvel, span.dofs);
    if (!(velocity.array().abs() < fastest).all()) ThrowBlowUp("velocity", span.name);
    if (!(position.array().abs() < kFurthest).all()) ThrowBlowUp("position", span.name);
  };
  for (const Span& tree : trees_) {
    check(tree, props_.empty() ? kFastest : kFastestStruck);
    if (Vec3(data_->qvel + tree.first_dof).cwiseAbs().maxCoeff() >= kFastest)
      ThrowBlowUp("velocity", tree.name);
  }
  for (const Span& prop : props_) check(prop, kFastestProp);
  if (!(Vector::Map(data_->qpos, model_->nq).array().abs() < kFurthest).all())
    ThrowBlowUp("position", "a plate");
}

void Engine::CheckWarnings() const {
  const mjWarningStat* warnings = data_->warning;
  if (warnings[mjWARN_CONTACTFULL].number > 0 || warnings[mjWARN_CNSTRFULL].number > 0) {
    ThrowOutOfMemory();
  }
  struct Kind {
    int warning;
    const char* quantity;
    int Span::* first;
  };
  static constexpr auto kKinds = std::to_array<Kind>({
      {mjWARN_BADCTRL, "joint torque", &Span::first_motor},
      {mjWARN_BADQACC, "acceleration", &Span::first_dof},
      {mjWARN_BADQVEL, "velocity", &Span::first_dof},
      {mjWARN_BADQPOS, "position", &Span::first_position},
      {mjWARN_INERTIA, "inverse inertia", &Span::first_dof},
  });
  for (const Kind& kind : kKinds) {
    if (warnings[kind.warning].number == 0) continue;
    const Span* nearest = nullptr;
    for (const std::vector<Span>* spans : {&trees_, &props_}) {
      for (const Span& span : *spans) {
        const int first = span.*kind.first;
        if (first <= warnings[kind.warning].lastinfo &&
            (nearest == nullptr || first >= nearest->*kind.first)) {
          nearest = &span;
        }
      }
    }
    ThrowBlowUp(kind.quantity, nearest != nullptr ? nearest->name : "the terrain");
  }
}

void Engine::CollectContacts(bool with_forces) {
  contacts_.clear();
  for (int i = 0; i < data_->ncon; ++i) {
    const mjContact& source = data_->contact[i];
    Vec6 local = Vec6::Zero();
    if (with_forces) mj_contactForce(model_.get(), data_.get(), i, local.data());
    const std::array bodies{model_->geom_bodyid[source.geom[0]],
                            model_->geom_bodyid[source.geom[1]]};
    contacts_.push_back({.sides = {link_of_body_[bodies[0]], link_of_body_[bodies[1]]},
                         .plates = {plate_of_body_[bodies[0]], plate_of_body_[bodies[1]]},
                         .point = Vec3(source.pos),
                         .force = Mat3At(source.frame, 0).transpose() * local.head<3>(),
                         .couple = Mat3At(source.frame, 0).transpose() * local.tail<3>(),
                         .normal = Vec3(source.frame),
                         .depth = -source.dist,
                         .within_model = IsWithinModel(source.geom)});
    Contact& contact = contacts_.back();
    for (const int side : {0, 1}) {
      contact.shapes[side] = source.geom[side] - model_->body_geomadr[bodies[side]];
      if (!contact.is_pair()) continue;
      contact.velocities[side] = VelocityOf(*model_, *data_, bodies[side], contact.point);
    }
  }
}

void Engine::CountEffort() {
  effort_ = {.steps = 1, .contacts = data_->ncon, .constraints = data_->nefc};
  // MuJoCo keeps the counts of only its first islands. The others are taken to be like those.
  const int islands = std::max(data_->nisland, 1);
  const int kept = std::min(islands, mjNISLAND);
  for (const int iterations : std::span(data_->solver_niter, kept))
    effort_.iterations += iterations;
  effort_.iterations = effort_.iterations * islands / kept;
  for (const Contact& contact : contacts_)
    effort_.deepest = std::max(effort_.deepest, contact.depth);
}

/// The root's rows of a generalised force or momentum, as a wrench about the world's origin.
Vec6 Engine::RootWrench(const Span& tree, const Vec6& rows) const {
  return Shifted(Spatial(Mat3At(data_->xmat, tree.first_body) * rows.tail<3>(), rows.head<3>()),
                 -Vec3At(data_->xpos, tree.first_body));
}

/// About the world's origin, from the present velocities and the last computed mass matrix. MuJoCo
/// stores that matrix's lower triangle by rows, and each row begins with the root's columns.
Vec6 Engine::Momentum(const Span& tree) const {
  const double* velocity = data_->qvel + tree.first_dof;
  const auto row = [&](int dof) { return data_->M + model_->M_rowadr[tree.first_dof + dof]; };
  Vec6 sum = Vec6::Zero();
  for (int i = 0; i < kRootDofs; ++i) {
    for (int j = 0; j < kRootDofs; ++j) sum[i] += row(std::max(i, j))[std::min(i, j)] * velocity[j];
  }
  for (int dof = kRootDofs; dof < tree.dof_count; ++dof) sum += velocity[dof] * Vec6::Map(row(dof));
  return RootWrench(tree, sum);
}

}  // namespace thew::physics
