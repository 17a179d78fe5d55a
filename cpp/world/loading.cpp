// From a world's description and state to its working data.
#include <utility>

#include "physics/mjcf/model_mjcf.h"
#include "world/effects/hands.h"
#include "world/world.h"

namespace thew::world {
namespace {

constexpr std::size_t kUsualEventsPerCharacter = 32;
constexpr std::size_t kUsualEventsPerProp = 8;  ///< And as many meetings.

std::size_t RoomFor(std::size_t characters, std::size_t props) {
  return kUsualEventsPerCharacter * characters + kUsualEventsPerProp * props;
}

}  // namespace

physics::Model ModelOf(const Scene& scene, const WorldState& state) {
  physics::Model model{.terrain = scene.environment.terrain.get(),
                       .weather = scene.environment.weather(),
                       .gravity = scene.environment.gravity,
                       .step = kSubstep,
                       .contact_memory = scene.environment.contact_memory};
  for (const Character& character : scene.characters) {
    model.trees.push_back(
        {.name = character.name,
         .skeleton = &character.body->skeleton,
         .hands = {character.body->arms[kLeft].hand, character.body->arms[kRight].hand},
         .fused = scene.fused});
    if (!character.body->armour) continue;
    model.trees.back().plating = &character.body->armour->plating;
    model.trees.back().plate_state = &state.characters[model.trees.size() - 1].armour.plate_state;
  }
  for (const Prop& prop : scene.props) model.props.push_back({prop.name, prop.rigid.get()});
  for (const Joint& joint : scene.joints) {
    for (int& end : model.ties.emplace_back(joint.tie).props) end = scene.FindProp(end);
  }
  return model;
}

void SetLinks(const Scene& scene, const WorldState& state, physics::Engine& engine) {
  for (const int i : engine.members().trees) {
    for (const int side : {kLeft, kRight}) {
      engine.SetHold(
          i, side, HoldOf(scene, *scene.characters[i].body, side, state.characters[i].hands[side]));
    }
  }
  for (const int i : engine.members().ties) engine.SetTie(i, !state.ties[i].broken);
}

void LoadMotions(const Scene& scene, const WorldState& state, physics::Engine& engine,
                 std::vector<const physics::Motion*>& room) {
  room.clear();
  for (const int i : engine.members().trees) {
    room.push_back(&state.characters[i].motion);
    engine.SetPlates(i, state.characters[i].armour.plate_state);
  }
  for (const int i : engine.members().props) room.push_back(&state.props[i].motion);
  SetLinks(scene, state, engine);
  engine.SetStep(kTick / StepsPerTick(state.quality));
  engine.Load(room, state.tick * StepsPerTick(state.quality));
}

World::Actor::Actor(const std::shared_ptr<const body::Body>& body)
    : model(body->skeleton),
      joints(*body),
      musculature(*body, kSubstep),
      controller(body, kTick),
      report(*body),
      drag(body->skeleton.link_count(), 3),
      burn(*body),
      velocity(body->skeleton.dof_count()),
      muscle_torques(body->skeleton.axis_count()),
      passive_torques(muscle_torques.size()) {
  report.torques.fill(Vector::Zero(body->skeleton.axis_count()));
  report.stresses.outside = report.stresses.plates.setZero(body->plate_count(), 6);
}

World::Group::Group(physics::Engine& given) : engine(&given) {
  const std::size_t room = RoomFor(members().trees.size(), members().props.size());
  events.reserve(room);
  pairs.reserve(room);
  trigger_overlaps.reserve(room);
  motions.reserve(members().trees.size() + members().props.size());
}

World::World(Scene scene, WorldState state)
    : scene_(std::move(scene)),
      divisible_(IsDivisible(scene_)),
      state_(std::move(state)),
      grouper_(scene_) {
  scene_.Check();
  actors_.reserve(scene_.characters.size());
  for (const Character& character : scene_.characters)
    solvers_.Add(*character.body, actors_.emplace_back(character.body).model);
  Arrange();
  for (int i = 0; i < std::ssize(state_.props); ++i) {
    physics::Motion& motion = state_.props[i].motion;
    if (motion.position.size() > 0) continue;
    const Vector velocity = motion.velocity;
    motion = engines_.Of({.prop = i}).RestMotion(i);
    if (velocity.size() == motion.velocity.size()) motion.velocity = velocity;
  }
  before_ = state_;
  const std::size_t room = RoomFor(actors_.size(), scene_.props.size());
  events_.reserve(room);
  craters_.reserve(CharacterState::kMostCraters * actors_.size());
  int bodies = count() - 1;
  for (const Prop& prop : scene_.props) bodies += prop.rigid->body_count();
  for (WorldState* each : {&state_, &before_}) {
    each->pairs.reserve(room);
    each->trigger_overlaps.reserve(room);
    for (CharacterState& character : each->characters) {
      character.sight.Reserve(bodies);
      character.craters.reserve(CharacterState::kMostCraters);
    }
  }
  LoadGroups();
  for (int i = 0; i < count(); ++i) {
    if (!state_.characters[i].sight.opened) Glance(context(), i);
  }
}

void World::Restore(const WorldState& state) {
  before_ = state_;
  state_ = state;
  try {
    Load();
  } catch (const SimulationError&) {
    UndoRestore();
    throw;
  }
}

void World::UndoRestore() {
  state_ = before_;
  Load();
}

void World::Load() {
  if (divisible_ || !Fits(groups_[0])) Arrange();
  LoadGroups();
}

/// @pre The engines are those of the state's groups.
void World::LoadGroups() {
  const bool paced = std::exchange(paced_, state_.quality) == state_.quality;
  for (int i = 0; i < count(); ++i) {
    Actor& actor = actors_[i];
    actor.report.Clear();
    if (paced) continue;
    actor.musculature = body::Musculature(BodyOf(i), kTick / steps());
    actor.controller.SetStride(StrideOf(i));
  }
  events_.clear();
  for (Group& group : groups_) Load(group);
  JoinThoseThatTouch();
}

void World::JoinThoseThatTouch() {
  if (divisible_ && grouper_.Regroup(scene_, engines_, false, state_)) Rearrange();
}

void World::Load(Group& group) {
  LoadMotions(scene_, state_, *group.engine, group.motions);
  for (const int i : group.members().trees) OpenBooks(i);
  Bound(group);
}

void World::Bound(const Group& group) const {
  if (divisible_) engines_.Bound(static_cast<int>(&group - groups_.data()));
}

/// False once a plate has been dented, or has come off or gone back on.
bool World::Fits(const Group& group) const {
  return std::ranges::all_of(group.members().trees, [&](int i) {
    return group.engine->Fits(i, state_.characters[i].armour.plate_state);
  });
}

/// Has an engine for each of the state's groups. @returns for each whether that is new.
std::vector<bool> World::Arrange() {
  const std::vector<physics::Members> members = GroupsOf(scene_, state_);
  std::vector<bool> fresh = engines_.Arrange(ModelOf(scene_, state_), members);
  if (divisible_) NameGroups(scene_, members, state_);
  groups_.clear();
  for (int i = 0; i < engines_.count(); ++i) groups_.emplace_back(engines_[i]);
  awake_.reserve(groups_.size());
  for (int i = 0; i < count(); ++i) {
    const auto& armour = BodyOf(i).armour;
    if (armour && fresh[engines_.GroupOf({.tree = i})])
      actors_[i].model.SetBurdens(
          armour->plating.Burdens(state_.characters[i].armour.plate_state, true));
  }
  return fresh;
}

void World::Rearrange() {
  const std::vector<bool> fresh = Arrange();
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (fresh[i]) Load(groups_[i]);
    Bound(groups_[i]);
  }
}

void World::OpenBooks(int index) {
  Actor& actor = actors_[index];
  Sense(index);
  actor.ledger.Open(TotalsOf(BodyOf(index), actor.model, state_.characters[index].armour));
  Weigh(index);
}

std::string World::Mjcf() const {
  return divisible_ ? physics::WriteMjcf(ModelOf(scene_, state_)) : engines_[0].mjcf();
}

std::vector<physics::LinkId> World::OverlapSphere(const Vec3& centre, double radius) const {
  std::vector<physics::LinkId> found = engines_.OverlapSphere(centre, radius);
  // The engine has a closed mesh as a hollow shell, and tiles of ground that are not endlessly
  // deep.
  const physics::Spot floor = scene_.environment.terrain->Floor(centre, state_.time(), true);
  if (floor.plane.HeightOf(centre) < 0.0 && (found.empty() || found[0] != physics::LinkId{}))
    found.insert(found.begin(), physics::LinkId{});
  return found;
}

std::shared_ptr<const physics::Engine> World::Whole() const {
  if (engines_.count() == 1) return {std::shared_ptr<void>(), &engines_[0]};
  auto whole = std::make_shared<physics::Engine>(ModelOf(scene_, state_));
  std::vector<const physics::Motion*> room;
  LoadMotions(scene_, state_, *whole, room);
  return whole;
}

}  // namespace thew::world
