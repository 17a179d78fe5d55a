#include "sim/simulation.h"

#include <utility>

namespace thew::sim {

Simulation::Simulation(const SceneDef& scene)
    : world_(std::make_unique<world::World>(world::Scene{.environment = scene.environment()},
                                            world::WorldState{})),
      surface_names_(scene.SurfaceNames()) {
  Take(command::Spawn{.characters = scene.characters(), .things = scene.things()});
}

void Simulation::Log(command::Any any) {
  if (auto* intend = std::get_if<command::Intend>(&any))
    control::HoldSkills(intend->intents, intend->skills);
  log_->push_back({world_->state().tick, std::move(any)});
}

std::vector<command::Logged> Simulation::TakeLog() {
  return log_ ? std::exchange(*log_, {}) : std::vector<command::Logged>{};
}

void Simulation::Advance(int ticks) {
  Require(ticks >= 0, "time cannot run backwards");
  if (recorder_) recorder_->Reserve(*world_, ticks);
  for (int i = 0; i < ticks; ++i) {
    search::Agents::Decide(*world_);
    world_->Tick(agents_.pool());
    agents_.StepSearches(*world_);
    if (recorder_) recorder_->AfterTick(*world_);
  }
}

Snapshot Simulation::Save() {
  Snapshot snapshot{world_->scene(), world::Flatten(world_->scene(), world_->state()), next_id_};
  agents_.Write(*world_, snapshot.state);
  for (const world::CharacterState& character : world_->state().characters) {
    control::Skills own;
    control::HoldSkills(character.intents.slots(), own);
    snapshot.skills.insert(snapshot.skills.end(), own.begin(), own.end());
  }
  return snapshot;
}

void Simulation::Restore(const Snapshot& snapshot) {
  Require(!recorder_, "a snapshot cannot be restored during a recording");
  const world::Scene& old = world_->scene();
  world::Scene scene = snapshot.cast;
  scene.environment = old.environment;
  scene.Check();
  scene.LendScenery();
  world::WorldState state = world::Unflatten(scene, snapshot.state, snapshot.has_memory);
  const bool same =
      scene.characters == old.characters && scene.props == old.props && scene.joints == old.joints;
  std::unique_ptr<world::World> other =
      same ? nullptr : std::make_unique<world::World>(std::move(scene), state);
  const world::WorldState before = world_->state();
  if (same) world_->Restore(state);
  try {
    agents_.Read(same ? *world_ : *other, snapshot.has_memory ? &snapshot.state : nullptr);
  } catch (const std::invalid_argument&) {
    world_->Restore(before);
    throw;
  }
  if (!same) world_ = std::move(other);
  next_id_ = snapshot.next_id;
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

}  // namespace thew::sim
