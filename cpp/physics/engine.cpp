#include "physics/engine.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "physics/errors.h"
#include "physics/guard.h"
#include "physics/mjcf.h"

namespace thew {
namespace {

using RowMat3 = Eigen::Matrix<double, 3, 3, Eigen::RowMajor>;

constexpr std::size_t kUsualContactsPerTree = 256;

// Beyond these a motion is a blow-up. MuJoCo's own checks come many steps later.
constexpr double kFastest = 1e3;   ///< m/s or rad/s.
constexpr double kFurthest = 1e7;  ///< m.

Eigen::Map<const Vec3> Vec3At(const double* array, std::ptrdiff_t index) {
  return Eigen::Map<const Vec3>(array + 3 * index);
}

Eigen::Map<const RowMat3> Mat3At(const double* array, std::ptrdiff_t index) {
  return Eigen::Map<const RowMat3>(array + 9 * index);
}

[[noreturn]] void ThrowBlowUp(std::string_view quantity, std::string_view name) {
  throw SimulationError(
      Text("numerical blow-up: the ", quantity, " of \"", name, "\" is huge or NaN"));
}

bool IsAboutMemory(std::string_view error) {
  return error.find("memory") != std::string_view::npos ||
         error.find("arena") != std::string_view::npos ||
         error.find("stack") != std::string_view::npos;
}

}  // namespace

Engine::Engine(const Model& model)
    : mjcf_(WriteMjcf(model)),
      contact_memory_(model.contact_memory),
      model_(nullptr, mj_deleteModel),
      data_(nullptr, mj_deleteData) {
  std::array<char, 1024> error{};
  const std::unique_ptr<mjSpec, void (*)(mjSpec*)> spec(
      mj_parseXMLString(mjcf_.c_str(), nullptr, error.data(), error.size()), mj_deleteSpec);
  if (spec) model_.reset(mj_compile(spec.get(), nullptr));
  if (!model_) {
    const std::string cause = spec ? mjs_getError(spec.get()) : error.data();
    if (IsAboutMemory(cause)) ThrowOutOfMemory();
    throw SimulationError("MuJoCo refused the model: " + cause);
  }
  data_.reset(mj_makeData(model_.get()));

  // MuJoCo numbers bodies, joints and motors in the order in which they were written.
  Tree next;
  next.first_body = 1;
  link_of_body_.emplace_back();
  for (const Model::Tree& source : model.trees) {
    const Skeleton& skeleton = *source.skeleton;
    next.name = source.name;
    next.position_count = skeleton.position_count;
    next.signs.setOnes(skeleton.dof_count());
    for (int i = 0; i < skeleton.link_count(); ++i) {
      link_of_body_.push_back({.tree = static_cast<int>(trees_.size()), .link = i});
      const Link& link = skeleton.links[i];
      for (int k = 0; link.ball && k < 3; ++k) {
        const Axis& axis = skeleton.axes[link.first_axis + k];
        const int dof = kRootDofs + link.first_axis + k;
        next.signs[dof] = axis.direction[k];
        model_->dof_damping[next.first_dof + dof] = axis.damping;
      }
    }
    trees_.push_back(next);
    next.first_body += skeleton.link_count();
    next.first_position += skeleton.position_count;
    next.first_dof += skeleton.dof_count();
    next.first_motor += skeleton.axis_count();
  }
  link_of_body_.resize(model_->nbody);
  for (const IndexedSolid& each : model.terrain->solids()) {
    if (each.solid().route.moves()) routes_.push_back(each.solid().route);
  }
  contacts_.reserve(kUsualContactsPerTree * trees_.size());
}

void Engine::Load(std::span<const Motion* const> motions, std::int64_t step) {
  Run(mj_resetData);
  step_ = step;
  MoveScenery();
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    const Tree& tree = trees_[i];
    const Motion& motion = *motions[i];
    Vector::Map(data_->qpos + tree.first_position, tree.position_count) = motion.position;
    Vector::Map(data_->qvel + tree.first_dof, tree.signs.size()) =
        motion.velocity.cwiseProduct(tree.signs);
    Vector::Map(data_->qacc_warmstart + tree.first_dof, tree.signs.size()) = motion.warm_start;
  }
  CheckMotion();
  Run(mj_step1);
  CollectContacts(false);
}

void Engine::ReadMotion(int tree, Motion& motion) const {
  const Tree& t = trees_[tree];
  motion.position = Vector::Map(data_->qpos + t.first_position, t.position_count);
  motion.velocity = Vector::Map(data_->qvel + t.first_dof, t.signs.size()).cwiseProduct(t.signs);
  motion.warm_start = Vector::Map(data_->qacc_warmstart + t.first_dof, t.signs.size());
}

void Engine::SetTorques(int tree, const Vector& torques) {
  Vector::Map(data_->ctrl + trees_[tree].first_motor, torques.size()) = torques;
}

void Engine::AddForce(LinkId id, const Vec3& point, const Vec3& force) {
  AddWrench(id, ForceAt(point - Vec3At(data_->xipos, trees_[id.tree].first_body + id.link), force));
}

void Engine::AddWrench(LinkId id, const Vec6& wrench) {
  const std::ptrdiff_t body = trees_[id.tree].first_body + id.link;
  // MuJoCo puts the force first.
  Vec6::Map(data_->xfrc_applied + 6 * body) += Spatial(wrench.tail<3>(), wrench.head<3>());
}

// Between steps the data has been through `mj_step1`, so poses describe the present state.
void Engine::Step() {
  Run(mj_step2);
  CheckMotion();
  CollectContacts(true);

  // The step obeyed Newton's laws at the old pose. Whatever else the move to the new pose does to
  // the momentum, beyond its first-order rate, is integration error.
  const double step = model_->opt.timestep;
  for (Tree& tree : trees_) {
    const Vec3 weight = model_->body_subtreemass[tree.first_body] * Vec3(model_->opt.gravity);
    const Vec6 rate = RootWrench(tree, Vec6::Map(data_->qfrc_bias + tree.first_dof)) +
                      ForceAt(Vec3At(data_->subtree_com, tree.first_body), weight);
    tree.error = -Momentum(tree) - step * rate;
  }
  ++step_;
  MoveScenery();
  Run(mj_step1);
  for (Tree& tree : trees_) tree.error += Momentum(tree);

  Vector::Map(data_->xfrc_applied, 6 * model_->nbody).setZero();
}

void Engine::StepBare(const Matrix& torques) {
  Require(torques.cols() == model_->nu, "the torques are for another model");
  for (const auto& row : torques.rowwise()) {
    Vector::Map(data_->ctrl, model_->nu) = row;
    Run(mj_step);
  }
}

Vec3 Engine::PointOn(LinkId id, const Vec3& local) const {
  const int body = trees_[id.tree].first_body + id.link;
  return Vec3At(data_->xpos, body) + Mat3At(data_->xmat, body) * local;
}

Vec3 Engine::CentreOfMass(int tree) const {
  return Vec3At(data_->subtree_com, trees_[tree].first_body);
}

Vec6 Engine::AirWrench(int tree) const {
  return RootWrench(trees_[tree], Vec6::Map(data_->qfrc_fluid + trees_[tree].first_dof));
}

void Engine::AddReaction(int tree, double share, Vector& sum) const {
  const Tree& t = trees_[tree];
  sum +=
      share * Vector::Map(data_->qfrc_constraint + t.first_dof, sum.size()).cwiseProduct(t.signs);
}

std::string Engine::SaveModel() const {
  std::string bytes(mj_sizeModel(model_.get()), '\0');
  mj_saveModel(model_.get(), nullptr, bytes.data(), static_cast<mjtSize>(bytes.size()));
  return bytes;
}

std::array<Vector, 3> Engine::SaveMotion() const {
  return {Vector::Map(data_->qpos, model_->nq), Vector::Map(data_->qvel, model_->nv),
          Vector::Map(data_->qacc_warmstart, model_->nv)};
}

void Engine::Run(void (*call)(const mjModel*, mjData*)) {
  if (const char* error = Guarded([&] { call(model_.get(), data_.get()); })) {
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

void Engine::MoveScenery() {
  const double step = model_->opt.timestep;
  const double time = step * static_cast<double>(step_);
  std::ptrdiff_t from_end = 3 * std::ssize(routes_);
  for (const Route& route : routes_) {
    Vec3::Map(data_->qpos + model_->nq - from_end) = route.OffsetAt(time);
    Vec3::Map(data_->qvel + model_->nv - from_end) = route.VelocityAt(time + 0.5 * step);
    Vec3::Map(data_->qacc_warmstart + model_->nv - from_end).setZero();
    from_end -= 3;
  }
}

// Collision detection must never see a pose that is not finite: it can recurse without end.
void Engine::CheckMotion() const {
  for (const Tree& tree : trees_) {
    const auto position = Vector::Map(data_->qpos + tree.first_position, tree.position_count);
    const auto velocity = Vector::Map(data_->qvel + tree.first_dof, tree.signs.size());
    if (!(velocity.array().abs() < kFastest).all()) ThrowBlowUp("velocity", tree.name);
    if (!(position.array().abs() < kFurthest).all()) ThrowBlowUp("position", tree.name);
  }
}

void Engine::CheckWarnings() const {
  const mjWarningStat* warnings = data_->warning;
  if (warnings[mjWARN_CONTACTFULL].number > 0 || warnings[mjWARN_CNSTRFULL].number > 0) {
    ThrowOutOfMemory();
  }
  struct Kind {
    int warning;
    const char* quantity;
    int Tree::* first;
  };
  static constexpr auto kKinds = std::to_array<Kind>({
      {mjWARN_BADCTRL, "joint torque", &Tree::first_motor},
      {mjWARN_BADQACC, "acceleration", &Tree::first_dof},
      {mjWARN_BADQVEL, "velocity", &Tree::first_dof},
      {mjWARN_BADQPOS, "position", &Tree::first_position},
      {mjWARN_INERTIA, "inverse inertia", &Tree::first_dof},
  });
  for (const Kind& kind : kKinds) {
    if (warnings[kind.warning].number == 0) continue;
    std::string_view name;
    for (const Tree& tree : trees_) {
      if (tree.*kind.first <= warnings[kind.warning].lastinfo) name = tree.name;
    }
    ThrowBlowUp(kind.quantity, name);
  }
}

void Engine::CollectContacts(bool with_forces) {
  contacts_.clear();
  for (int i = 0; i < data_->ncon; ++i) {
    const mjContact& source = data_->contact[i];
    Vec6 local = Vec6::Zero();
    if (with_forces) mj_contactForce(model_.get(), data_.get(), i, local.data());
    contacts_.push_back({.sides = {link_of_body_[model_->geom_bodyid[source.geom[0]]],
                                   link_of_body_[model_->geom_bodyid[source.geom[1]]]},
                         .point = Vec3(source.pos),
                         .force = Mat3At(source.frame, 0).transpose() * local.head<3>(),
                         .couple = Mat3At(source.frame, 0).transpose() * local.tail<3>(),
                         .normal = Vec3(source.frame),
                         .depth = -source.dist});
  }
}

/// The root's rows of a generalised force or momentum, as a wrench about the world's origin.
Vec6 Engine::RootWrench(const Tree& tree, const Vec6& rows) const {
  return Shifted(Spatial(Mat3At(data_->xmat, tree.first_body) * rows.tail<3>(), rows.head<3>()),
                 -Vec3At(data_->xpos, tree.first_body));
}

/// About the world's origin, from the present velocities and the last computed mass matrix. MuJoCo
/// stores that matrix's lower triangle by rows, and each row begins with the root's columns.
Vec6 Engine::Momentum(const Tree& tree) const {
  const double* velocity = data_->qvel + tree.first_dof;
  const auto row = [&](int dof) { return data_->M + model_->M_rowadr[tree.first_dof + dof]; };
  Vec6 sum = Vec6::Zero();
  for (int i = 0; i < kRootDofs; ++i) {
    for (int j = 0; j < kRootDofs; ++j) sum[i] += row(std::max(i, j))[std::min(i, j)] * velocity[j];
  }
  for (int dof = kRootDofs; dof < tree.signs.size(); ++dof)
    sum += velocity[dof] * Vec6::Map(row(dof));
  return RootWrench(tree, sum);
}

}  // namespace thew
