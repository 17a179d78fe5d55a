// Every setting of the learner.
#pragma once

#include <limits>

namespace thew::search {

/// It may change from one iteration to the next. The defaults are those of a user's cost.
struct PpoConfig {
  static constexpr double kAny = std::numeric_limits<double>::infinity();

  /// @throws std::invalid_argument that names the setting at fault.
  void Check(int worlds) const;

  int steps = 24;        ///< Of each world in an iteration.
  int minibatch = 1024;  ///< Samples in one step of descent.
  int shards = 4;        ///< Of a minibatch. Threads share these, and the result depends on them.
  int epochs = 2;
  int critic_epochs = 2;  ///< The critic learns in the first so many.

  double discount = 0.975;
  double trace_decay = 0.85;        ///< The lambda of generalised advantage estimation.
  double value_trace_decay = 0.85;  ///< The same for the critic's returns.
  /// The price of a failure, in rewards that last for ever. If it has one, the critic learns the
  /// chance of a failure apart from the value, so the price can change at any time.
  double failure_penalty = 0.0;
  double lowest_value = -kAny;  ///< The critic is believed only between these.
  double highest_value = kAny;
  /// In the critic's loss. Below the size of a reward, its values run away.
  double largest_value_error = kAny;

  /// Advantages are normalised in so many bands of value, so that a bad state's are not drowned.
  int advantage_bands = 8;
  /// Those beyond so many times their median size count by their logarithm. At 0 none do.
  double advantage_squash = 0.0;
  double largest_advantage = 4.0;  ///< In standard deviations.

  double clip = 0.25;          ///< Of the ratio of an action's likelihoods.
  double desired_kl = 0.04;    ///< The policy's learning rate is adapted to give this.
  double kl_adaptation = 0.3;  ///< The power of their ratio by which it is.
  double critic_rate = 1e-3;
  double least_std = 0.4;  ///< Of the noise on each action.
  double most_std = 0.55;
  double std_rate = 3e-3;
  double entropy_bonus = 0.003;
  double easy_action = 2.0;  ///< The mean is drawn back from beyond this.
  int whiten_every = 1;      ///< Iterations. See `Optimizer`.
};

}  // namespace thew::search
