// What a policy did in one iteration, and what came of it.
#pragma once

#include <vector>

#include "search/ppo/config.h"
#include "search/ppo/vec_env.h"
#include "search/rng.h"

namespace thew::search {

struct ActorCritic {
  planning::Network policy;
  planning::Network critic;  ///< It gives the value, and then the log odds of a failure.
  planning::Halves log_std;
  double rate = 1e-3;  ///< Of the policy's descent.
};

/// A row for each action, by environment, step and world. A value is the mean reward to come.
struct RolloutStorage {
  void Resize(int rows, Eigen::Index inputs);
  /// Has an environment take its steps, into the rows from `first` on. Separate threads may.
  void Collect(const ActorCritic& agent, const PpoConfig& config, VecEnv& env, Rng& rng, int first);
  void NormaliseAdvantages(const PpoConfig& config);

  planning::Halves observations;
  planning::Halves actions;
  planning::Halves used;  ///< 1 where the action moves anything in that body.
  Eigen::ArrayXf boldness;
  Eigen::ArrayXf log_probability;  ///< Less a constant.
  Eigen::ArrayXf reward;
  Eigen::ArrayXf value;
  Eigen::ArrayXf advantage;
  Eigen::ArrayX2f returns;  ///< What the critic should have said: the value, and the chance.

 private:
  void Sample(const planning::Halves& means, const planning::Halves& log_std, const VecEnv& env,
              Rng& rng, int first, planning::Halves& chosen);
};

float Logistic(float log_odds);

}  // namespace thew::search
