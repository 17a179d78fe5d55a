// A world whose cast can change, with its agents, the log of its commands and a recorder.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "search/agents.h"
#include "sim/commands.h"
#include "sim/figures.h"
#include "sim/recorder.h"
#include "world/flat_state.h"

namespace thew::sim {

/// As named numbers, for files and hashes.
struct Snapshot {
  world::Scene cast;  ///< Its environment is not read.
  world::FlatState state;
  int next_id = 0;
  bool has_memory = true;  ///< See `Unflatten`.
  control::Skills skills;  ///< Those that the state names.
};

/// The same as it lies in memory, which is far quicker to take and to go back to.
struct Savepoint {
  world::Scene cast;
  world::WorldState state;
  world::FlatState searches;
  int next_id = 0;
  std::vector<command::Serial> taken;  ///< The logged commands of its tick that it has in it.
};

/// Every call either succeeds or leaves the simulation as it was.
class Simulation {
 public:
  /// @throws std::invalid_argument if anything would start inside itself or something else.
  explicit Simulation(const SceneDef& scene);

  /// Takes one of the commands. Only a log or a change of the cast makes it allocate.
  /// @throws std::invalid_argument.
  template <class Command>
  void Apply(const Command& command) {
    Take(command);
    if (log_) Log(command);
  }
  void Apply(const command::Any& any) {
    std::visit([this](const auto& command) { Apply(command); }, any);
  }
  /// Takes a command of a log again, and logs it as a new one.
  void Repeat(const command::Logged& logged);
  /// Takes one, unless the state has it already. It is not logged again.
  void Replay(const command::Logged& logged);
  /// From now on it keeps each command that it takes.
  void StartLog() { log_.emplace(); }
  /// Those since the last call.
  std::vector<command::Logged> TakeLog();

  /// @throws SimulationError, having kept the ticks and the frames before the one that failed.
  void Advance(int ticks);

  /// The whole state, that of the searches included.
  Snapshot Save();
  void Restore(const Snapshot& snapshot);
  Savepoint Mark();
  /// @pre It is of a scene with the same environment.
  void Restore(const Savepoint& savepoint);

  void StartRecording(double rate) { recorder_.emplace(*world_, rate); }
  /// The frames since the last call. With `stop`, they end with the present and recording ends.
  Frames TakeFrames(bool stop);

  world::World& world() { return *world_; }
  search::Agents& agents() { return agents_; }
  /// The first id that has not been given out.
  [[nodiscard]] int next_id() const { return next_id_; }
  /// A character's position in the scene. @throws std::invalid_argument if it is not there.
  [[nodiscard]] int IndexOf(int id) const;
  /// They refer to the scene, until its cast next changes.
  [[nodiscard]] EventFigures FiguresOf(const world::Event& event) const {
    return {event, world_->scene(), surface_names_};
  }

 private:
  void Log(command::Any any);
  /// In this one's environment.
  [[nodiscard]] world::Scene SceneOf(const world::Scene& cast) const;
  void Resume(const world::Scene& cast, const world::WorldState& state,
              const world::FlatState* searches);

  // commands.cpp
  void Take(const command::Intend& intend);
  void Take(const command::Release& release);
  void Take(const command::SetObjectives& set);
  void Take(const command::AddPush& add);
  void Take(const command::SetGains& set);
  void Take(const command::SetStrength& set);
  void Take(const command::SetInjury& set);
  void Take(const command::Suppress& suppress);
  void Take(const command::Excite& excite);
  void Take(const command::SetCondition& set);
  void Take(const command::ChooseDodge& choose);
  void Take(const command::Drive& drive);
  void Take(const command::SetQuality& set);
  // cast.cpp
  void Take(const command::Wear& wear);
  void Take(const command::Spawn& spawn);
  void Take(const command::Remove& remove);
  void Replace(std::unique_ptr<world::World> world);

  std::unique_ptr<world::World> world_;
  std::vector<std::string> surface_names_;
  int next_id_ = 0;
  search::Agents agents_;
  std::optional<std::vector<command::Logged>> log_;
  std::vector<command::Serial> taken_;  ///< Since the last tick.
  std::optional<Recorder> recorder_;
};

}  // namespace thew::sim
