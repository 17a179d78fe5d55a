// The worlds in which episodes of practice begin. No pose here is ever a target.
#pragma once

#include <vector>

#include "planning/batch.h"
#include "planning/cost.h"
#include "search/dice.h"
#include "search/practice/drill.h"

namespace thew::search {

class Starts {
 public:
  /// @param trainees All of one topology.
  Starts(const std::vector<Trainee>& trainees, const planning::Cost& cost, const Drill& drill,
         Dice dice);

  [[nodiscard]] const planning::Topology& topology() const { return scratch_.topology(); }

  /// Sets all but the readings.
  Drill::Start Draw(Dice& dice, planning::World<float>& world);

 private:
  void Vary(Dice& dice, planning::World<float>& world) const;
  void Pose(Drill::Start start, Dice& dice, planning::World<float>& world) const;
  void Topple(Dice& dice, planning::World<float>& world) const;
  void Stride(Dice& dice, planning::World<float>& world) const;
  /// Lowers or raises a body until it just touches the ground.
  void Ground(planning::World<float>& world);
  void SettleSome(Dice& dice);

  std::shared_ptr<const body::Body> example_;
  Drill drill_;
  std::array<planning::Cost::Range, planning::kMostInputs> inputs_;
  std::vector<planning::Physique<float>> physiques_;
  std::vector<planning::State<float>> lying_;
  planning::Batch scratch_;
};

}  // namespace thew::search
