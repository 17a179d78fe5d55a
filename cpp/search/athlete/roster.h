// The bodies on which the athlete practises.
#pragma once

#include <vector>

#include "search/practice/env_config.h"
#include "search/rng.h"

namespace thew::search {

/// Bodies of one topology. An episode ends with a fall, so only their feet and shins meet the
/// ground, and only their legs meet each other or the trunk. That is much of the speed.
class Roster {
 public:
  using ArmPose = std::array<std::array<float, planning::athlete::kArmAxes>, 2>;

  struct Member {
    planning::BodyParams<float> params;
    planning::State<float> standing;
    std::vector<planning::State<float>> stumbles;  ///< As the solve has handed it over.
    std::vector<ArmPose> poses;                    ///< As the solve has moved its arms.
  };

  /// Its first start state must be a standing one, and the other standing ones are its poses.
  void Add(const BodySample& sample);

  [[nodiscard]] const planning::Topology& topology() const { return topology_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  /// Makes a body differ from its model, as a real one does.
  void Vary(double variety, Rng& rng, planning::World<float>& world) const;

 private:
  void Simplify(const planning::Topology& whole, planning::BodyParams<float>& params);

  planning::Topology topology_;
  std::vector<Member> members_;
};

}  // namespace thew::search
