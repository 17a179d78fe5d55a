// All that is done for characters between ticks: choosing their intents, and searching.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "base/thread_pool.h"
#include "search/search.h"
#include "world/flat_state.h"

namespace thew::search {

class Pursuit;

class Agents {
 public:
  /// Before a tick. Given the same state twice, it does the same.
  static void Decide(world::World& world);
  /// After a tick.
  void StepSearches(world::World& world);
  /// After a change of the cast.
  void Follow(const world::World& world);

  /// Rolls a character's private world out once for each set of intents, at once.
  /// @param frames Room for each one's, in turn. @param terms A row for each.
  void RollOut(const world::World& world, int index, std::span<const control::Intents> candidates,
               int ticks, const Observer& observer, std::span<double> frames,
               std::span<world::Terms> terms);

  /// Whose searches keep their frames. Empty ends that.
  void Observe(int id, const Observer& observer);
  /// Null if that character has never searched.
  [[nodiscard]] const Search* SearchOf(int id) const;
  ThreadPool& pool() { return pool_; }

  /// Appends the searches that are under way.
  void Write(const world::World& world, world::FlatState& flat);
  /// Takes them up again. With null, there are none. @throws std::invalid_argument.
  void Read(const world::World& world, const world::FlatState* flat);

 private:
  using Searches = std::map<int, Search>;  ///< By the character's id.

  void StepPursuits(world::World& world);
  void Visit(const world::World& world, Archive& archive);

  ThreadPool pool_;
  Searches searches_;
  std::map<int, std::shared_ptr<Pursuit>> pursuits_;
  std::map<int, Observer> observers_;
  std::vector<std::pair<Search*, int>> jobs_;
  PredictionModel prediction_;  ///< For `RollOut`, which must not disturb a search.
};

}  // namespace thew::search
