// The athlete's episodes.
#pragma once

#include "planning/batch.h"
#include "search/athlete/circumstances.h"
#include "search/athlete/roster.h"
#include "search/ppo/vec_env.h"

namespace thew::search {

class AthleteEnv : public VecEnv {
 public:
  using Terms = std::array<double, planning::athlete::kTermCount>;

  /// The roster and the config must outlive it, and the config may change between steps.
  AthleteEnv(const Roster& roster, const AthleteConfig& config, bool is_rough, Noise noise,
             const planning::Kernel& kernel = planning::Kernels().back());

  [[nodiscard]] bool Uses(int action) const override {
    return action % planning::kHalfActions < planning::athlete::kUsedActions;
  }
  [[nodiscard]] const planning::Halves& observations() const override { return observations_; }
  void Step(const planning::Halves& actions, const planning::Halves& means,
            std::span<Outcome, kWorlds> outcomes) override;

  /// The mean of each term since this was last called.
  Terms TakeTerms();

 private:
  /// What a world does not hold of its episode.
  struct Script {
    // s until each is drawn again.
    double move_left = 0.0;
    double posture_left = 0.0;
    double arms_left = 0.0;
    double push_left = -1.0;
    Vec2 push = Vec2::Zero();    ///< N.
    Vec2 jostle = Vec2::Zero();  ///< N.
    int pose = 0;                ///< Of the lent arms.
    int age = 0;                 ///< In actions.
  };
  /// All that a retry puts back.
  struct Moment {
    Script script;
    planning::State<float> state;
    planning::athlete::Athlete<float> athlete;
  };
  struct Episode {
    const Roster::Member* member = nullptr;
    Circumstances circumstances;
    Script script;
    std::array<Moment, 2> earlier;  ///< The older is first.
    int retries = 0;
    bool is_one_jump = false;
  };

  void Restart(int world);
  void Retry(int world);
  /// Draws what is due. @returns whether the last action could not have known of it.
  bool Command(int world);
  void MoveArms(int world);
  void Disturb(int world);
  Outcome Judge(int world, Terms& terms);
  void Observe(int pack);

  const Roster& roster_;
  const AthleteConfig& config_;
  bool is_rough_;
  std::vector<Rng> rngs_;  ///< One for each world, so that no width of lanes changes the draws.
  planning::Batch batch_;
  planning::LaneMemory terms_;
  std::vector<Episode> episodes_;
  planning::Halves observations_;
  std::vector<Terms> sums_;  ///< For each world.
  int steps_ = 0;
};

}  // namespace thew::search
