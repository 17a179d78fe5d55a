#include "sim/simulation.h"

#include <algorithm>
#include <atomic>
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
  static std::atomic<command::Serial> count = 0;
  log_->push_back({world_->state().tick, taken_.emplace_back(++count), std::move(any)});
}

void Simulation::Repeat(const command::Logged& logged) {
  Apply(logged.command);
  taken_.push_back(logged.serial);
}

void Simulation::Replay(const command::Logged& logged) {
  if (std::ranges::find(taken_, logged.serial) != taken_.end()) return;
  std::visit([this](const auto& command) { Take(command); }, logged.command);
  taken_.push_back(logged.serial);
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
    taken_.clear();
    agents_.StepSearches(*world_);
    if (recorder_) recorder_->AfterTick(*world_);
  }
}

Snapshot Simulation::Save() {
  Snapshot snapshot{world_->scene(), world::Flatten(world_->scene(), world_->state()), next_id_};
  agents_.Write(*world_, snapshot.state);
  // Ids seed the noise, so they are part of what is hashed.
  std::vector ids{static_cast<double>(next_id_)};
  for (const world::Character& each : snapshot.cast.characters) ids.push_back(each.id);
  for (const world::Prop& each : snapshot.cast.props) ids.push_back(each.id);
  for (const world::Joint& each : snapshot.cast.joints) ids.push_back(each.id);
  snapshot.state.Append("ids", ids);
  for (const world::CharacterState& character : world_->state().characters) {
    control::Skills own;
    control::HoldSkills(character.intents.slots(), own);
    snapshot.skills.insert(snapshot.skills.end(), own.begin(), own.end());
  }
  return snapshot;
}

void Simulation::Restore(const Snapshot& snapshot) {
  const world::Scene scene = SceneOf(snapshot.cast);
  Resume(scene, world::Unflatten(scene, snapshot.state, snapshot.has_memory),
         snapshot.has_memory ? &snapshot.state : nullptr);
  next_id_ = snapshot.next_id;
  taken_.clear();
}

Savepoint Simulation::Mark() {
  Savepoint savepoint{world_->scene(), world_->state(), {}, next_id_, taken_};
  agents_.Write(*world_, savepoint.searches);
  return savepoint;
}

void Simulation::Restore(const Savepoint& savepoint) {
  Resume(savepoint.cast, savepoint.state, &savepoint.searches);
  next_id_ = savepoint.next_id;
  taken_ = savepoint.taken;
}

world::Scene Simulation::SceneOf(const world::Scene& cast) const {
  world::Scene scene = cast;
  scene.environment = world_->scene().environment;
  scene.Check();
  scene.LendScenery();
  return scene;
}

void Simulation::Resume(const world::Scene& cast, const world::WorldState& state,
                        const world::FlatState* searches) {
  Require(!recorder_, "a snapshot cannot be restored during a recording");
  const world::Scene& old = world_->scene();
  if (cast.characters != old.characters || cast.props != old.props || cast.joints != old.joints) {
    auto other = std::make_unique<world::World>(SceneOf(cast), state);
    agents_.Read(*other, searches);
    world_ = std::move(other);
    return;
  }
  world_->Restore(state);
  try {
    agents_.Read(*world_, searches);
  } catch (const std::invalid_argument&) {
    world_->UndoRestore();
    throw;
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

}  // namespace thew::sim
