#include "sim/simulation.h"

#include <algorithm>
#include <iomanip>
#include <string>
#include <utility>

namespace thew {
namespace {

constexpr double kDeepestOverlap = 0.005;  ///< m that bodies may overlap as they are placed.
constexpr double kDeepestInGround = 0.03;  ///< The same for uneven ground, beyond what it yields.

/// Refuses the deepest overlap, if it is too deep and involves a character from `first_new` on.
void CheckOverlaps(const World& world, int first_new) {
  const std::vector<Surface>& surfaces = world.scene().environment.terrain->surfaces();
  const Surface& softest = *std::ranges::max_element(surfaces, {}, &Surface::softness);
  const double in_ground = kDeepestInGround + std::ranges::max(surfaces, {}, &Surface::sink).sink +
                           world.scene().environment.gravity * Square(softest.softness);
  const Contact* deepest = nullptr;
  for (const Contact& contact : world.engine().contacts()) {
    const bool involved = std::max(contact.sides[0].tree, contact.sides[1].tree) >= first_new;
    const bool grounded = std::min(contact.sides[0].tree, contact.sides[1].tree) == LinkId::kGround;
    const double allowed = grounded ? in_ground : kDeepestOverlap;
    if (involved && contact.depth > std::max(deepest ? deepest->depth : 0.0, allowed)) {
      deepest = &contact;
    }
  }
  if (deepest == nullptr) return;
  const auto name = [&](const LinkId& id) -> std::string {
    if (id.tree == LinkId::kGround) return "the terrain";
    return world.scene().characters[id.tree].name + "/" +
           world.BodyOf(id.tree).skeleton.links[id.link].name;
  };
  auto [first, second] = deepest->sides;
  if (first.tree == LinkId::kGround) std::swap(first, second);
  throw std::invalid_argument(Text(first.tree == second.tree ? "pose or build" : "position", ": ",
                                   name(first), " is ", std::fixed, std::setprecision(3),
                                   deepest->depth, " m inside ", name(second)));
}

}  // namespace

Simulation::Simulation(const Environment& environment)
    : world_(std::make_unique<World>(Scene{.environment = environment}, WorldState{})) {}

void Simulation::Add(std::span<const Entrance> entrances) {
  Scene scene = world_->scene();
  WorldState state = world_->state();
  const auto first_new = static_cast<int>(scene.characters.size());
  for (const Entrance& entrance : entrances) scene.characters.push_back(entrance.character);
  scene.Check();
  for (const auto& [character, start] : entrances) {
    CheckStart(*character.body, start);
    state.characters.push_back(
        StartingState(*character.body, scene.environment, start, state.time()));
  }
  auto world = std::make_unique<World>(std::move(scene), std::move(state));
  CheckOverlaps(*world, first_new);
  world_ = std::move(world);
}

void Simulation::Remove(int id) {
  const int index = IndexOf(id);
  Scene scene = world_->scene();
  WorldState state = world_->state();
  scene.characters.erase(scene.characters.begin() + index);
  state.characters.erase(state.characters.begin() + index);
  world_ = std::make_unique<World>(std::move(scene), std::move(state));
}

void Simulation::Restore(std::vector<Character> characters, const FlatState& flat,
                         bool with_memory) {
  Require(!recorder_, "a snapshot cannot be restored during a recording");
  Scene scene{.environment = world_->scene().environment, .characters = std::move(characters)};
  scene.Check();
  WorldState state = Unflatten(scene, flat, with_memory);
  if (scene.characters == world_->scene().characters) {
    world_->Restore(state);
  } else {
    world_ = std::make_unique<World>(std::move(scene), std::move(state));
  }
}

void Simulation::Advance(int ticks) {
  Require(ticks >= 0, "time cannot run backwards");
  if (recorder_) recorder_->Reserve(*world_, ticks);
  for (int i = 0; i < ticks; ++i) {
    world_->Tick();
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
