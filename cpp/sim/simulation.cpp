#include "sim/simulation.h"

#include <algorithm>
#include <iomanip>
#include <set>
#include <string>
#include <utility>

#include "equipment/armour/dressing.h"
#include "world/arming.h"

namespace thew {
namespace {

constexpr double kDeepestOverlap = 0.005;  ///< m that bodies may overlap as they are placed.
constexpr double kDeepestInGround = 0.03;  ///< The same for uneven ground, beyond what it yields.

/// Refuses the deepest overlap, if it is too deep and involves something that `old` lacks or has in
/// other armour.
void CheckOverlaps(const World& world, const Scene& old) {
  const auto is_new = [&](const LinkId& id) {
    return id.tree >= std::ssize(old.characters) || id.prop >= std::ssize(old.props) ||
           (id.tree >= 0 && old.characters[id.tree] != world.scene().characters[id.tree]);
  };
  const std::vector<Surface>& surfaces = world.scene().environment.terrain->surfaces();
  const Surface& softest = *std::ranges::max_element(surfaces, {}, &Surface::softness);
  const double in_ground = kDeepestInGround + std::ranges::max(surfaces, {}, &Surface::sink).sink +
                           world.scene().environment.gravity * Square(softest.softness);
  const Contact* deepest = nullptr;
  const auto consider = [&](const Contact& contact) {
    const bool involved = std::ranges::any_of(contact.sides, is_new) && !contact.within_model;
    const bool grounded = std::ranges::any_of(contact.sides, &LinkId::is_ground);
    const double allowed = grounded ? in_ground : kDeepestOverlap;
    if (involved && contact.depth > std::max(deepest ? deepest->depth : 0.0, allowed)) {
      deepest = &contact;
    }
  };
  for (int group = 0; group < world.engines().count(); ++group)
    std::ranges::for_each(world.engines()[group].contacts(), consider);
  if (deepest == nullptr) return;
  const auto name = [&](int side) -> std::string {
    const LinkId& id = deepest->sides[side];
    if (id.is_ground()) return id.shed_by >= 0 ? "a fallen plate" : "the terrain";
    if (id.prop >= 0) {
      const Prop& prop = world.scene().props[id.prop];
      return prop.rigid->attachment ? prop.name + "/" + prop.rigid->attachment->bodies[id.link]
                                    : prop.name;
    }
    const Body& body = world.BodyOf(id.tree);
    const int plate = deepest->plates[side];
    return world.scene().characters[id.tree].name + "/" +
           (plate >= 0 ? body.attire->harness.plates[plate].name
                       : body.skeleton.links[id.link].name);
  };
  const auto [first, second] = deepest->sides;
  const int inner = first.is_ground() ? 1 : 0;
  throw std::invalid_argument(
      Text(first.tree == second.tree && first.tree >= 0 ? "pose or build" : "position", ": ",
           name(inner), " is ", std::fixed, std::setprecision(3), deepest->depth, " m inside ",
           name(1 - inner)));
}

/// The characters that hold something, and are inside it or inside themselves.
std::set<int> Entangled(const World& world) {
  const auto owner_of = [&](const LinkId& id) {
    if (id.prop < 0) return id.tree;
    const std::optional<Holder> holder = HolderOf(world.state(), world.scene().props[id.prop].id);
    return holder ? holder->character : LinkId::kNone;
  };
  const auto is_open = [](const Hand& hand) { return hand.role == Hand::Role::kOpen; };
  std::set<int> found;
  for (int group = 0; group < world.engines().count(); ++group) {
    for (const Contact& contact : world.engines()[group].contacts()) {
      const int owner = owner_of(contact.sides[0]);
      if (contact.depth > kDeepestOverlap && owner >= 0 && owner == owner_of(contact.sides[1]) &&
          !std::ranges::all_of(world.state().characters[owner].hands, is_open)) {
        found.insert(owner);
      }
    }
  }
  return found;
}

/// Appends the states of a character and of its equipment.
void Enter(const Entrance& entrance, const Environment& environment, WorldState& state) {
  const Body& body = *entrance.character.body;
  CheckStart(body, entrance.start);
  Equipment equipment{};
  for (const int side : {kLeft, kRight}) {
    if (const std::optional<Prop>& prop = entrance.equipment[side]) equipment[side] = &*prop;
  }
  state.characters.push_back(
      StartingState(body, environment, entrance.start, state.time(), equipment));
  Dynamics model(body.skeleton);
  model.Move(state.characters.back().motion);
  for (const Held& held : HoldingsOf(body, equipment, state.characters.back().hands)) {
    if (held.leads()) state.props.push_back({.motion = MotionInHand(model, held)});
  }
}

}  // namespace

Simulation::Simulation(const Environment& environment)
    : world_(std::make_unique<World>(Scene{.environment = environment}, WorldState{})) {}

void Simulation::Add(std::span<const Entrance> entrances, std::span<const Arrival> arrivals,
                     std::span<const Joint> joints) {
  Scene scene = world_->scene();
  for (const Entrance& entrance : entrances) {
    scene.characters.push_back(entrance.character);
    for (const std::optional<Prop>& prop : entrance.equipment) {
      Require(!prop || prop->hilt, "only a weapon or a shield can start in a hand");
      if (prop) scene.props.push_back(*prop);
    }
  }
  for (const Arrival& arrival : arrivals) scene.props.push_back(arrival.prop);
  scene.joints.insert(scene.joints.end(), joints.begin(), joints.end());
  scene.Check();
  scene.LendScenery();
  std::vector<Entrance> tried(entrances.begin(), entrances.end());
  const auto enter_all = [&] {
    WorldState state = world_->state();
    for (const Entrance& entrance : tried) Enter(entrance, scene.environment, state);
    for (const auto& [prop, velocity, spin] : arrivals) {
      Motion& motion = state.props.emplace_back().motion;
      if (!prop.rigid->pieces.empty())
        motion.velocity = Spatial(velocity, prop.rigid->rotation.conjugate() * spin);
    }
    state.ties.resize(scene.joints.size());
    return std::make_unique<World>(scene, std::move(state));
  };
  // A weapon that would start inside its wielder is carried another way, and at last the first.
  const auto known = static_cast<int>(world_->scene().characters.size());
  std::unique_ptr<World> world = enter_all();
  for (int round = 0; round < Start::kDetours; ++round) {
    const std::set<int> entangled = Entangled(*world);
    if (entangled.lower_bound(known) == entangled.end()) break;
    for (const int index : entangled) {
      if (index >= known) tried[index - known].start.detour = (round + 1) % Start::kDetours;
    }
    world = enter_all();
  }
  Replace(std::move(world));
}

void Simulation::Redress(int id, std::shared_ptr<const Body> body) {
  Require(!recorder_, "armour cannot be changed during a recording");
  const int index = IndexOf(id);
  Require(body != nullptr, "it needs a body");
  Scene scene = world_->scene();
  WorldState state = world_->state();
  Armour& armour = state.characters[index].armour = CharacterState(*body).armour;
  state.characters[index].belonging.still = 0;
  LayPlates(*body, world_->Perceive(index).joints.angles(), armour.wear.rivets);
  std::erase_if(state.meetings, [&](const Meeting& meeting) {
    return meeting.parties[0].id == id || meeting.parties[1].id == id;
  });
  scene.characters[index].body = std::move(body);
  Replace(std::make_unique<World>(std::move(scene), std::move(state)));
}

/// If anything that is new in `world` starts inside something else, nothing changes.
void Simulation::Replace(std::unique_ptr<World> world) {
  CheckOverlaps(*world, world_->scene());
  world_ = std::move(world);
  minds_.Follow(*world_);
}

void Simulation::Remove(std::span<const int> ids) {
  Scene scene = world_->scene();
  WorldState state = world_->state();
  const auto erase = [](int index, auto& parts, auto& states) {
    if (index < 0) return false;
    parts.erase(parts.begin() + index);
    states.erase(states.begin() + index);
    return true;
  };
  for (const int id : ids) {
    Require(erase(scene.Find(id), scene.characters, state.characters) ||
                erase(scene.FindProp(id), scene.props, state.props) ||
                erase(scene.FindJoint(id), scene.joints, state.ties),
            "this is no longer in the simulation");
    state.Forget(id);
  }
  scene.LendScenery();
  world_ = std::make_unique<World>(std::move(scene), std::move(state));
  minds_.Follow(*world_);
}

void Simulation::Restore(std::vector<Character> characters, const FlatState& flat, bool with_memory,
                         std::vector<Prop> props, std::vector<Joint> joints) {
  Require(!recorder_, "a snapshot cannot be restored during a recording");
  const Scene& old = world_->scene();
  Scene scene{old.environment, std::move(characters), std::move(props), std::move(joints)};
  scene.Check();
  scene.LendScenery();
  WorldState state = Unflatten(scene, flat, with_memory);
  const bool same =
      scene.characters == old.characters && scene.props == old.props && scene.joints == old.joints;
  std::unique_ptr<World> other = same ? nullptr : std::make_unique<World>(std::move(scene), state);
  const WorldState before = world_->state();
  if (same) world_->Restore(state);
  try {
    minds_.Read(same ? *world_ : *other, with_memory ? &flat : nullptr);
  } catch (const std::invalid_argument&) {
    world_->Restore(before);
    throw;
  }
  if (!same) world_ = std::move(other);
}

FlatState Simulation::Save() {
  FlatState flat = Flatten(world_->scene(), world_->state());
  minds_.Write(*world_, flat);
  return flat;
}

void Simulation::Advance(int ticks) {
  Require(ticks >= 0, "time cannot run backwards");
  if (recorder_) recorder_->Reserve(*world_, ticks);
  for (int i = 0; i < ticks; ++i) {
    Minds::Decide(*world_);
    world_->Tick(minds_.crew());
    minds_.Ponder(*world_);
    if (recorder_) recorder_->AfterTick(*world_);
  }
}

Frames Simulation::TakeFrames(bool stop) {
  if (!recorder_) return {};
  if (stop) recorder_->Mark(*world_);
  Frames frames = recorder_->Take();
  if (stop) recorder_.reset();
  return frames;
}

int Simulation::IndexOf(int id) const {
  const int index = world_->scene().Find(id);
  Require(index >= 0, "this character is no longer in the simulation");
  return index;
}

}  // namespace thew
