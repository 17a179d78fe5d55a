// Episodes in which a policy is rewarded for what a traced cost wants.
#pragma once

#include <vector>

#include "planning/skill.h"
#include "search/ppo/vec_env.h"
#include "search/practice/starts.h"

namespace thew::search {

/// How far practice has got. It is the same for all its environments.
struct Curriculum {
  double harness = 0.0;
  double polish = 0.0;   ///< From 0 to 1: how far manners count, and how little it explores.
  double failure = 0.0;  ///< The value of having failed.
};

class CostEnv : public VecEnv {
 public:
  /// What has happened since it was last taken.
  struct Tally {
    std::vector<double> terms;  ///< Sums over the `actions`.
    int actions = 0;            ///< Those after which the model had not blown up.
    int episodes = 0;           ///< Those that ran their course, from a start that is no aid.
    int successes = 0;
    /// The lowest reward, over half a second or so, in an episode that did not fail.
    double hardest = 0.0;
  };

  /// @param curriculum It must outlive this, and may change between steps.
  CostEnv(const planning::SkillSpec& spec, const std::vector<BodySample>& samples,
          const EnvConfig& config, const Curriculum& curriculum, Noise noise);

  [[nodiscard]] bool Uses(int action) const override { return bound_.Uses(action); }
  [[nodiscard]] const planning::Halves& observations() const override { return observations_; }
  [[nodiscard]] float Boldness(int world) const override { return episodes_[world].boldness; }
  /// @throws std::invalid_argument that names a term from which nothing can be learnt.
  void Step(const planning::Halves& actions, const planning::Halves& means,
            std::span<Outcome, kWorlds> outcomes) override;

  Tally TakeTally();

 private:
  struct Episode {
    bool counts = false;
    int steps_left = 0;
    int steps_done = 0;  ///< In a row for which the aim has been met.
    bool has_succeeded = false;
    double harness = 0.0;
    float boldness = 1.0F;
    double recent_reward = 0.0;
    double hardest = 0.0;
    planning::BoundSkill::Verdict verdict;
  };

  void Restart(int world);
  void Jolt(int world);
  /// Runs the aids and the program of a pack, whose first lane is that world of the episodes.
  void Observe(planning::Batch& batch, int pack, int first);
  void Judge(const planning::LaneResults& results, int world);
  Outcome Conclude(int world, double jerk);

  const planning::SkillSpec& spec_;
  EnvConfig config_;
  const Curriculum& curriculum_;
  Rng rng_;
  Starts starts_;
  planning::Batch batch_;
  planning::Batch single_;  ///< For a world that restarts.
  planning::BoundSkill bound_;
  std::optional<planning::Program> aids_;
  planning::LaneMemory registers_;
  std::vector<Episode> episodes_;
  planning::Halves observations_;
  Tally tally_;
};

}  // namespace thew::search
