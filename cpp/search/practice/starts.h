// The worlds in which episodes of practice begin. No pose here is ever a target.
#pragma once

#include <utility>
#include <vector>

#include "planning/batch.h"
#include "planning/cost.h"
#include "search/dice.h"
#include "search/practice/drill.h"
#include "sense/percept.h"

namespace thew::search {

Moment MomentOf(Drill::Start start, const body::Body& body, const sense::Percept& percept);

class Starts {
 public:
  /// @param trainees All of one topology.
  Starts(const std::vector<Trainee>& trainees, const planning::Cost& cost, const Drill& drill,
         Dice dice);

  [[nodiscard]] const planning::Topology& topology() const { return scratch_.topology(); }

  /// Sets all but the readings.
  Drill::Start Draw(Dice& dice, planning::World<float>& world);

 private:
  /// Each with the index of its physique.
  using States = std::vector<std::pair<int, planning::State<float>>>;

  void Vary(Dice& dice, planning::World<float>& world) const;
  void Snag(Dice& dice, planning::World<float>& world) const;
  /// @returns the pitch of the pelvis.
  double Kneel(Dice& dice, planning::World<float>& world) const;
  void Pose(Drill::Start start, Dice& dice, planning::World<float>& world) const;
  void Tumble(Dice& dice, planning::World<float>& world);
  /// The height at which a body just touches the ground.
  float Grounded(const planning::World<float>& world);
  void SettleSome(Dice& dice);

  std::shared_ptr<const body::Body> example_;
  Drill drill_;
  std::array<planning::Cost::Range, planning::kMostInputs> inputs_;
  std::vector<planning::Physique<float>> physiques_;
  std::vector<bool> is_plated_;
  States lying_;
  std::array<States, Drill::kStartCount> moments_;
  planning::Batch scratch_;
};

}  // namespace thew::search
