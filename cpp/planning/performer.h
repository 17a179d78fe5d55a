// Runs a skill on a real body.
#pragma once

#include <memory>

#include "base/archive.h"
#include "planning/capture.h"
#include "planning/skill.h"

namespace thew::planning {

/// All that a performance carries from one tick to the next.
struct Performance {
  using AxisValues = Eigen::Matrix<double, kMostAxes, 1>;

  int ticks = 0;
  Vec3 home = Vec3::Zero();
  double home_heading = 0.0;
  AxisValues targets = AxisValues::Zero();
  AxisValues aims = AxisValues::Zero();
  Eigen::Matrix<double, kActionCount, 1> actions = decltype(actions)::Zero();
  Eigen::Matrix<double, kMemorySize, 1> memory = decltype(memory)::Zero();
  /// As of the last action.
  Eigen::Matrix<double, Cost::kMostTerms, 1> terms = decltype(terms)::Zero();
  bool is_done = false;
  bool has_failed = false;

  void Visit(Archive& archive);
};

/// Working space only. After it is made, it allocates nothing.
class Performer {
 public:
  static constexpr float kTick = 1.0F / 240.0F;

  /// `body` must outlive this. @throws UnknownName if the skill needs a part that it lacks.
  Performer(std::shared_ptr<const Skill> skill, const body::Body& body);

  [[nodiscard]] const std::shared_ptr<const Skill>& skill() const { return skill_; }

  /// @param inputs What is asked, for a skill that reads any. @param ticks Until the next call.
  void Tick(const sense::Percept& percept, const sense::Grip& grip, std::span<const float> inputs, int ticks,
            Performance& performance, Vector& excitations);

 private:
  void Decide(const sense::Percept& percept, const sense::Grip& grip, const Vec3& origin, Performance& performance);

  std::shared_ptr<const Skill> skill_;
  const body::Body* body_;
  Batch batch_;
  Physique<float> physique_;
  BoundSkill bound_;
  LaneMemory registers_;
  std::vector<Halves> values_;
};

}  // namespace thew::planning
