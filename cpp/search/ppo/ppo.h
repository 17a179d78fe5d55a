// Proximal policy optimisation (Schulman and others, 2017). It knows nothing of any task.
#pragma once

#include <memory>
#include <vector>

#include "base/thread_pool.h"
#include "planning/skill_file.h"
#include "search/ppo/optimizer.h"
#include "search/ppo/rollout_storage.h"

namespace thew::search {

/// No result depends on the number of threads, or on the width of the lanes.
class Ppo {
 public:
  Ppo(ActorCritic agent, Noise noise);

  /// Has the policy act in each environment. @returns the mean reward.
  double Collect(std::span<VecEnv* const> envs, const PpoConfig& config, ThreadPool& pool);
  /// Learns from that. @param teaches_policy If not, only the critic learns.
  void Update(const PpoConfig& config, bool teaches_policy, ThreadPool& pool);

  [[nodiscard]] const ActorCritic& agent() const { return agent_; }
  ActorCritic& agent() { return agent_; }

 private:
  /// Some rows of a minibatch, and the room to work on them.
  struct Shard {
    std::vector<planning::Halves> values;
    planning::Halves by_outputs;
    planning::Halves by_log_std;
    double kl = 0.0;
  };
  /// The policy or the critic.
  struct Learner {
    explicit Learner(const planning::Network& network) : optimizer(network) {}

    Optimizer optimizer;
    Transposed transposed;
    std::vector<Shard> shards;
    std::vector<Gradient> gradients;
  };

  planning::Network& NetworkOf(int which) { return which == 0 ? agent_.policy : agent_.critic; }
  void Forward(std::span<const int> rows, const planning::Network& network, Shard& shard) const;
  void Whiten(ThreadPool& pool);
  void FindPolicyLoss(std::span<const int> rows, const PpoConfig& config, Shard& shard) const;
  void FindCriticLoss(std::span<const int> rows, const PpoConfig& config, Shard& shard) const;
  /// One step of each network that has a rate. @returns the divergence from the policy that acted.
  double Descend(std::span<const int> rows, const PpoConfig& config,
                 const std::array<double, 2>& rates, ThreadPool& pool);
  void DescendStd(const PpoConfig& config);

  ActorCritic agent_;
  Noise noise_;
  int updates_ = 0;
  int collections_ = 0;
  RolloutStorage storage_;
  std::vector<int> order_;
  std::array<Learner, 2> learners_;
  std::array<Adam, 2> std_adams_;
};

planning::Halves LogStd(double deviation);
void PutLogStd(const planning::Halves& log_std, planning::Tensors& tensors);
planning::Halves LogStdIn(const planning::Tensors& tensors);

}  // namespace thew::search
