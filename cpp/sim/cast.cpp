// The commands that change who and what is in a simulation. Each builds a new world.
#include <algorithm>
#include <iomanip>
#include <set>
#include <string>
#include <utility>

#include "equipment/armour/dressing.h"
#include "sim/simulation.h"
#include "world/arming.h"

namespace thew::sim {
namespace {

constexpr double kDeepestOverlap = 0.005;  ///< m that bodies may overlap as they are placed.
constexpr double kDeepestInGround = 0.03;  ///< The same for uneven ground, beyond what it yields.

/// Refuses the deepest overlap, if it is too deep and involves something that `old` lacks or has in
/// other armour.
void CheckOverlaps(const world::World& world, const world::Scene& old) {
  const auto is_new = [&](const physics::LinkId& id) {
    return id.tree >= std::ssize(old.characters) || id.prop >= std::ssize(old.props) ||
           (id.tree >= 0 && old.characters[id.tree] != world.scene().characters[id.tree]);
  };
  const std::vector<physics::Surface>& surfaces = world.scene().environment.terrain->surfaces();
  const physics::Surface& softest =
      *std::ranges::max_element(surfaces, {}, &physics::Surface::softness);
  const double in_ground = kDeepestInGround +
                           std::ranges::max(surfaces, {}, &physics::Surface::sink).sink +
                           world.scene().environment.gravity * Square(softest.softness);
  const physics::Contact* deepest = nullptr;
  const auto consider = [&](const physics::Contact& contact) {
    const bool involved = std::ranges::any_of(contact.sides, is_new) && !contact.within_model;
    const bool grounded = std::ranges::any_of(contact.sides, &physics::LinkId::is_ground);
    const double allowed = grounded ? in_ground : kDeepestOverlap;
    if (involved && contact.depth > std::max(deepest ? deepest->depth : 0.0, allowed)) {
      deepest = &contact;
    }
  };
  for (int group = 0; group < world.engines().count(); ++group)
    std::ranges::for_each(world.engines()[group].contacts(), consider);
  if (deepest == nullptr) return;
  const auto name = [&](int side) -> std::string {
    const physics::LinkId& id = deepest->sides[side];
    if (id.is_ground()) return id.shed_by >= 0 ? "a fallen plate" : "the terrain";
    BodyName named = NameOf(world.scene(), id);
    if (const int plate = deepest->plates[side]; plate >= 0 && id.tree >= 0)
      named.part = PartName(world.scene(), world.scene().characters[id.tree].id, plate);
    return named.text();
  };
  const auto [first, second] = deepest->sides;
  const int inner = first.is_ground() ? 1 : 0;
  throw std::invalid_argument(
      Text(first.tree == second.tree && first.tree >= 0 ? "pose or build" : "position", ": ",
           name(inner), " is ", std::fixed, std::setprecision(3), deepest->depth, " m inside ",
           name(1 - inner)));
}

/// The characters that hold something, and are inside it or inside themselves.
std::set<int> Entangled(const world::World& world) {
  const auto owner_of = [&](const physics::LinkId& id) {
    if (id.prop < 0) return id.tree;
    const std::optional<world::Holder> holder =
        world::HolderOf(world.state(), world.scene().props[id.prop].id);
    return holder ? holder->character : physics::LinkId::kNone;
  };
  const auto is_open = [](const equipment::Hand& hand) {
    return hand.role == equipment::Hand::Role::kOpen;
  };
  std::set<int> found;
  for (int group = 0; group < world.engines().count(); ++group) {
    for (const physics::Contact& contact : world.engines()[group].contacts()) {
      const int owner = owner_of(contact.sides[0]);
      if (contact.depth > kDeepestOverlap && owner >= 0 && owner == owner_of(contact.sides[1]) &&
          !std::ranges::all_of(world.state().characters[owner].hands, is_open)) {
        found.insert(owner);
      }
    }
  }
  return found;
}

/// Appends the states of a character and of its equipment, which is in the scene.
void Enter(const CharacterDef& character, int detour, const world::Scene& scene,
           world::WorldState& state) {
  const body::Body& body = *character.body;
  world::Start start = character.start;
  start.detour = detour;
  world::CheckStart(body, start);
  world::Equipment equipment{};
  std::size_t next = state.props.size();
  for (const int side : {kLeft, kRight}) {
    if (character.equipment[side]) equipment[side] = &scene.props[next++];
  }
  state.characters.push_back(
      world::StartingState(character.body, scene.environment, start, state.time(), equipment));
  body::Dynamics model(body.skeleton);
  model.Move(state.characters.back().motion);
  for (const equipment::Held& held :
       world::HoldingsOf(body, equipment, state.characters.back().hands)) {
    if (held.leads()) state.props.push_back({.motion = world::MotionInHand(model, held)});
  }
}

/// @param next_id Becomes the first that is still free.
world::Scene With(world::Scene scene, const command::Spawn& spawn, int& next_id) {
  for (const auto& character : spawn.characters) Enlist(next_id++, *character, scene);
  for (const auto& character : spawn.characters) {
    for (const std::optional<PropDef>& prop : character->equipment) {
      Require(!prop || prop->hilt, "only a weapon or a shield can start in a hand");
      if (prop) Enlist(next_id++, *prop, scene);
    }
  }
  for (const ThingDef& thing : spawn.things) Enlist(next_id++, thing, scene);
  NameRegister names;
  for (const world::Character& each : scene.characters)
    names.Enter(NameRegister::Sort::kCharacter, each.name);
  for (const world::Prop& each : scene.props) names.Enter(NameRegister::Sort::kThing, each.name);
  for (const world::Joint& each : scene.joints) names.Enter(NameRegister::Sort::kThing, each.name);
  scene.Check();
  scene.LendScenery();
  return scene;
}

}  // namespace

void Simulation::Take(const command::Spawn& spawn) {
  int next_id = spawn.first_id;
  const world::Scene scene = With(world_->scene(), spawn, next_id);
  std::vector<int> detours(spawn.characters.size());
  const auto enter_all = [&] {
    world::WorldState state = world_->state();
    for (std::size_t i = 0; i < detours.size(); ++i)
      Enter(*spawn.characters[i], detours[i], scene, state);
    for (const ThingDef& thing : spawn.things) {
      const auto* prop = std::get_if<PropDef>(&thing);
      if (prop == nullptr) continue;
      physics::Motion& motion = state.props.emplace_back().motion;
      if (!prop->rigid->pieces.empty())
        motion.velocity = Spatial(prop->velocity, prop->rigid->rotation.conjugate() * prop->spin);
    }
    state.ties.resize(scene.joints.size());
    return std::make_unique<world::World>(scene, std::move(state));
  };
  // A weapon that would start inside its wielder is carried another way, and at last the first.
  const auto known = static_cast<int>(world_->scene().characters.size());
  std::unique_ptr<world::World> world = enter_all();
  for (int round = 0; round < world::Start::kDetours; ++round) {
    const std::set<int> entangled = Entangled(*world);
    if (entangled.lower_bound(known) == entangled.end()) break;
    for (const int index : entangled) {
      if (index >= known) detours[index - known] = (round + 1) % world::Start::kDetours;
    }
    world = enter_all();
  }
  CheckOverlaps(*world, world_->scene());
  for (int i = 0; i < std::ssize(spawn.characters); ++i) {
    if (const auto& condition = spawn.characters[i]->condition)
      world->SetCondition(known + i, condition->plates, condition->dents);
  }
  Replace(std::move(world));
  next_id_ = std::max(next_id_, next_id);
}

void Simulation::Take(const command::Wear& wear) {
  Require(!recorder_, "armour cannot be changed during a recording");
  const int index = IndexOf(wear.character);
  Require(wear.body != nullptr && wear.body->muscle_names == world_->BodyOf(index).muscle_names,
          "it needs a body of its own build");
  world::Scene scene = world_->scene();
  world::WorldState state = world_->state();
  equipment::ArmourState& armour = state.characters[index].armour =
      world::CharacterState(*wear.body).armour;
  state.characters[index].membership.still = 0;
  equipment::LayPlates(*wear.body, world_->Perceive(index).joints.angles(),
                       armour.plate_state.rivets);
  std::erase_if(state.pairs, [&](const world::ContactPair& pair) {
    return pair.parties[0].id == wear.character || pair.parties[1].id == wear.character;
  });
  scene.characters[index].body = wear.body;
  auto world = std::make_unique<world::World>(std::move(scene), std::move(state));
  CheckOverlaps(*world, world_->scene());
  if (wear.condition) world->SetCondition(index, wear.condition->plates, wear.condition->dents);
  Replace(std::move(world));
}

void Simulation::Take(const command::Remove& remove) {
  world::Scene scene = world_->scene();
  world::WorldState state = world_->state();
  std::set gone{remove.id};
  const int index = scene.Find(remove.id);
  Require(index >= 0 || scene.FindProp(remove.id) >= 0 || scene.FindJoint(remove.id) >= 0,
          "this is no longer in the simulation");
  for (const world::Prop& prop : scene.props) {
    if (index >= 0 && prop.name.starts_with(scene.characters[index].name + "/"))
      gone.insert(prop.id);
  }
  for (const world::Joint& joint : scene.joints) {
    if (gone.contains(joint.tie.props[0]) || gone.contains(joint.tie.props[1]))
      gone.insert(joint.id);
  }
  const auto erase = [](int place, auto& parts, auto& states) {
    if (place < 0) return;
    parts.erase(parts.begin() + place);
    states.erase(states.begin() + place);
  };
  for (const int id : gone) {
    erase(scene.Find(id), scene.characters, state.characters);
    erase(scene.FindProp(id), scene.props, state.props);
    erase(scene.FindJoint(id), scene.joints, state.ties);
    state.Forget(id);
  }
  scene.LendScenery();
  Replace(std::make_unique<world::World>(std::move(scene), std::move(state)));
}

void Simulation::Replace(std::unique_ptr<world::World> world) {
  world_ = std::move(world);
  agents_.Follow(*world_);
}

}  // namespace thew::sim
