// The worlds in which episodes of practice begin. No pose here is ever a target.
#pragma once

#include <utility>
#include <vector>

#include "planning/batch.h"
#include "planning/cost.h"
#include "search/practice/env_config.h"
#include "search/rng.h"
#include "sense/percept.h"

namespace thew::search {

StartState StartStateOf(EnvConfig::Start start, const body::Body& body,
                        const sense::Percept& percept);

class Starts {
 public:
  /// @param samples All of one topology.
  Starts(const std::vector<BodySample>& samples, const planning::Cost& cost,
         const EnvConfig& config, Rng rng);

  [[nodiscard]] const planning::Topology& topology() const { return scratch_.topology(); }

  /// Sets all but the readings that follow from its state.
  EnvConfig::Start Draw(Rng& rng, planning::World<float>& world);

 private:
  /// Each with the index of its body.
  template <class State>
  using States = std::vector<std::pair<int, State>>;

  void Vary(Rng& rng, planning::World<float>& world) const;
  void Snag(Rng& rng, planning::World<float>& world) const;
  /// @returns the pitch of the pelvis.
  double Kneel(Rng& rng, planning::World<float>& world) const;
  void Pose(EnvConfig::Start start, Rng& rng, planning::World<float>& world) const;
  void Tumble(Rng& rng, planning::World<float>& world);
  /// The height at which a body just touches the ground.
  float Grounded(const planning::World<float>& world);
  void SettleSome(Rng& rng);

  std::shared_ptr<const body::Body> example_;
  EnvConfig config_;
  std::array<planning::Cost::Range, planning::kMostInputs> inputs_;
  std::vector<planning::BodyParams<float>> bodies_;
  std::vector<bool> is_plated_;
  States<planning::State<float>> lying_;
  std::array<States<StartState>, EnvConfig::kStartCount> start_states_;
  planning::Batch scratch_;
};

}  // namespace thew::search
