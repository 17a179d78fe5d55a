// Learns a skill from a cost, in the planning model, by proximal policy optimisation.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/thread_pool.h"
#include "planning/skill_file.h"
#include "search/practice/learner.h"
#include "search/practice/yard.h"

namespace thew::search {

/// One round of acting and learning.
struct Lesson {
  double reward = 0.0;   ///< The mean over its actions.
  double success = 0.0;  ///< The share of recent episodes that met the aim.
  double harness = 0.0;
  double polish = 0.0;
  double spread = 0.0;        ///< The mean of its exploration.
  std::vector<double> terms;  ///< Their means.
};

/// What practice goes on from, beside the policy.
struct Progress {
  planning::Network critic;
  planning::Halves log_spread;
  Stage stage;
  double rate = 1e-3;  ///< Of the policy's descent.
  double success = 0.0;
  std::int64_t lessons = 0;
  int patience = 0;  ///< Lessons in which only the critic learns, before it can be trusted.
};

struct Pupil {
  /// @param base The skill whose policy it starts with. With null it knows nothing.
  static Pupil For(const planning::Technique& task, const planning::Technique* base,
                   const Drill& drill, std::uint64_t seed);
  /// @throws std::invalid_argument.
  static Pupil In(const planning::Tensors& tensors);
  /// A skill's, and more.
  [[nodiscard]] planning::Tensors ToTensors() const;

  planning::Technique technique;
  Progress progress;
};

/// No result depends on the number of threads, or on the width of the lanes.
class Practice {
 public:
  /// @throws std::invalid_argument that names what is wrong with the drill.
  Practice(Pupil pupil, const std::vector<Trainee>& trainees, const Drill& drill,
           std::uint64_t seed, ThreadPool& pool);

  /// @param done The share of the whole practice that is over. The aids fade with it, if success
  ///   has not already taken them away.
  Lesson Learn(double done, ThreadPool& pool);

  [[nodiscard]] Pupil pupil() const { return {technique_, progress_}; }

 private:
  /// Some rows of a batch, and the room to work on them.
  struct Share {
    std::vector<planning::Halves> values;
    planning::Halves slopes;
    planning::Halves spread_slope;
    double drift = 0.0;
  };

  Lesson Explore(ThreadPool& pool);
  void Advance(double done);
  void NormaliseAdvantages();
  void Whiten(ThreadPool& pool);
  void Gather(std::span<const int> rows, const planning::Network& network, Share& share) const;
  void FindPolicySlopes(std::span<const int> rows, Share& share) const;
  void FindCriticSlopes(std::span<const int> rows, Share& share) const;
  /// @returns how far the policy had drifted from the one that acted.
  double Descend(std::span<const int> rows, ThreadPool& pool);

  planning::Technique technique_;
  Progress progress_;
  Drill drill_;
  Dice dice_;
  std::vector<std::unique_ptr<Yard>> yards_;
  Experience experience_;
  Eigen::ArrayXf goals_;  ///< For the critic.
  std::vector<int> order_;
  std::array<Learner, 2> learners_;  ///< The policy's, and the critic's. So are the next two.
  std::array<std::vector<Share>, 2> shares_;
  std::array<std::vector<Gradient>, 2> gradients_;
  std::array<Moments, 2> spread_moments_;
};

}  // namespace thew::search
