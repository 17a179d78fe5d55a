// A world whose cast can change, with its minds and a recorder.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "search/agents.h"
#include "sim/recorder.h"
#include "world/flat_state.h"
#include "world/start.h"

namespace thew {

struct Entrance {
  Character character;
  Start start;
  std::array<std::optional<Prop>, 2> equipment;  ///< For each hand. Each has a hilt.
};

/// A prop that comes in where its description puts it.
struct Arrival {
  Prop prop;
  Vec3 velocity = Vec3::Zero();
  Vec3 spin = Vec3::Zero();
};

/// Every call either succeeds or leaves the simulation as it was.
class Simulation {
 public:
  /// With nobody in it.
  explicit Simulation(const Environment& environment);

  /// @throws std::invalid_argument if a newcomer would be inside itself or something else.
  void Add(std::span<const Entrance> entrances, std::span<const Arrival> arrivals = {},
           std::span<const Joint> joints = {});
  /// Gives a character its own build in other armour, which is undamaged.
  void Redress(int id, std::shared_ptr<const Body> body);
  /// Takes out characters, props and joints. The joints of a prop must go with it.
  void Remove(std::span<const int> ids);
  /// Takes on a cast and its state. See `Unflatten`.
  void Restore(std::vector<Character> characters, const FlatState& flat, bool with_memory,
               std::vector<Prop> props = {}, std::vector<Joint> joints = {});

  /// @throws SimulationError, having kept the ticks and the frames before the one that failed.
  void Advance(int ticks);

  void StartRecording(double rate) { recorder_.emplace(*world_, rate); }
  /// The frames since the last call. With `stop`, they end with the present and recording ends.
  Frames TakeFrames(bool stop);

  /// The whole state, that of the searches included.
  FlatState Save();

  World& world() { return *world_; }
  Minds& minds() { return minds_; }
  /// A character's position in the scene. @throws std::invalid_argument if it is not there.
  [[nodiscard]] int IndexOf(int id) const;

 private:
  void Replace(std::unique_ptr<World> world);

  std::unique_ptr<World> world_;
  Minds minds_;
  std::optional<Recorder> recorder_;
};

}  // namespace thew
