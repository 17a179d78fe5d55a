// One character's search for a better dodge than the one that is under way.
//
// A search has a start, a list of candidates and a tick at which it is due, and those are all its
// state. Its rollouts are spread evenly over the ticks between, on however many threads there are.
// How far they have got is only a cache: after a restore they are run again.
#pragma once

#include <optional>
#include <vector>

#include "search/prediction_model.h"
#include "search/rollout.h"

namespace thew::search {

class Search {
 public:
  /// The reduced model and the rollouts count on this many ticks at most.
  static constexpr int kLongest = 360;

  /// Follows the character after a tick: drops a search that no longer applies, and begins one if
  /// there is a threat and a budget.
  void Review(world::World& world, int index, int threads);
  /// How many calls of `Work` this tick needs. They may be made at the same time.
  [[nodiscard]] int lanes() const { return pending_ ? static_cast<int>(lanes_.size()) : 0; }
  void Work(int lane, std::int64_t tick);
  /// Takes up the best candidate, if the search is due.
  void Conclude(world::World& world, int index);

  /// Drops a search whose premises an input has changed.
  void Refit(const world::World& world, int index);
  /// Takes over the private worlds of a search that it replaces, if they are the same.
  void Inherit(Search& old) { prediction_.Inherit(old.prediction_); }
  /// Has the frames of its rollouts kept, unless the observer is empty.
  void Observe(const Observer& observer);
  /// Those of a candidate of the search that was last concluded.
  [[nodiscard]] std::span<const double> Frames(int candidate) const;
  [[nodiscard]] std::int64_t start_tick() const { return start_.tick; }

  /// @pre `Refit` has been called with the state that this belongs to.
  void Visit(Archive& archive);

 private:
  struct Pending {
    int threat = 0;
    int ticks = 0;  ///< Of each rollout.
    int delay = 0;  ///< Ticks from its start until it is due.
    world::Choice choice;

    void Visit(Archive& archive);
  };
  struct Lane {
    Rollout rollout;
    int candidate = -1;  ///< The one that it is on.
    int spent = 0;       ///< Steps.
  };

  void Begin(world::World& world, int index);
  [[nodiscard]] std::size_t FrameRoom() const;

  PredictionModel prediction_;
  world::WorldState start_;
  std::optional<Pending> pending_;
  std::int64_t rested_ = 0;  ///< The tick by which the budget has paid for what has been spent.
  std::optional<control::GainScale> scale_;
  std::vector<Lane> lanes_;
  world::Choice results_;
  Observer observer_;
  std::vector<double> frames_;
  int kept_ticks_ = 0;
};

}  // namespace thew::search
