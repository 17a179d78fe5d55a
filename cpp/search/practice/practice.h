// Learns a skill from a traced cost, in the planning model.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "search/ppo/ppo.h"
#include "search/practice/cost_env.h"

namespace thew::search {

/// What one iteration of acting and learning came to.
struct IterationLog {
  double success = 0.0;  ///< The share of recent episodes that met the aim.
  double harness = 0.0;
  std::vector<double> terms;  ///< Their means.
};

/// All that a practice goes on from.
struct Checkpoint {
  /// @param base The skill whose policy it starts with. With null it knows nothing.
  static Checkpoint For(const planning::SkillSpec& task, const planning::SkillSpec* base,
                        double harness, std::uint64_t seed);
  /// @throws std::invalid_argument.
  static Checkpoint In(const planning::Tensors& tensors);
  /// A skill's, and more.
  [[nodiscard]] planning::Tensors ToTensors() const;

  planning::SkillSpec spec;
  planning::Network critic;
  planning::Halves log_std;
  Curriculum curriculum;
  double rate = 1e-3;  ///< Of the policy's descent.
  double success = 0.0;
  std::int64_t iterations = 0;
  int warm_up = 0;  ///< Iterations in which only the critic learns, before it can be trusted.
};

/// It starts with new episodes and a fresh optimizer, which follow from the seed and the count of
/// iterations. So one that is made again from the same checkpoint goes the same way.
class Practice {
 public:
  /// @throws std::invalid_argument that names what is wrong with the settings.
  Practice(Checkpoint checkpoint, const std::vector<BodySample>& samples, const EnvConfig& config,
           std::uint64_t seed, ThreadPool& pool);

  /// @param done The share of the whole practice that is over. The aids fade with it, if success
  ///   has not already taken them away.
  IterationLog Iterate(double done, ThreadPool& pool);

  [[nodiscard]] Checkpoint checkpoint() const;

 private:
  IterationLog TakeTallies();
  void FadeAids(double done);

  Checkpoint state_;  ///< Its networks are those of the start.
  EnvConfig config_;
  Ppo ppo_;
  std::vector<std::unique_ptr<CostEnv>> envs_;
};

}  // namespace thew::search
