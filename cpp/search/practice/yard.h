// Some worlds in which a policy acts, each in an episode of its own.
#pragma once

#include <vector>

#include "planning/skill.h"
#include "search/practice/starts.h"

namespace thew::search {

/// How far practice has got. It is the same for all yards.
struct Stage {
  double harness = 0.0;
  double polish = 0.0;  ///< From 0 to 1: how far manners count, and how little it explores.
  double discount = 0.96;
  double failure = 0.0;  ///< The worth of having failed.
};

/// A row for each action that was taken.
struct Experience {
  planning::Halves senses;
  planning::Halves actions;
  planning::Halves used;      ///< 1 where the action moves anything in that body.
  Eigen::ArrayXf boldness;    ///< Scales the spread of its exploration.
  Eigen::ArrayXf likelihood;  ///< The logarithm of that of the action, less a constant.
  Eigen::ArrayXf worth;       ///< As the critic had it: the mean reward to come.
  Eigen::ArrayXf advantage;
};

struct Tally {
  std::vector<double> terms;  ///< Sums over the actions.
  double reward = 0.0;
  int episodes = 0;  ///< Those that ended, but for those that began with an aid.
  int successes = 0;
};

class Yard {
 public:
  /// It is the same on every machine, and a multiple of every width.
  static constexpr int kWorlds = 64;

  Yard(const planning::Technique& technique, const std::vector<Trainee>& trainees,
       const Drill& drill, Noise noise);

  /// Fills `steps` times `kWorlds` rows from `first_row`.
  /// @param spread Of each action's noise.
  Tally Explore(const planning::Network& policy, const planning::Network& critic,
                const planning::Halves& spread, const Stage& stage, int steps, int first_row,
                Experience& experience);

 private:
  struct Episode {
    Drill::Start start = Drill::kStanding;
    int steps_left = 0;
    int steps_done = 0;  ///< In a row for which the aim has been met.
    float harness = 0.0F;
    planning::BoundSkill::Verdict verdict;
  };

  void Restart(int world, const Stage& stage);
  void Disturb(int world);
  /// Runs the program, and reads the senses and the verdicts of a pack's worlds.
  void Observe(int pack, Tally& tally);
  void Choose(const planning::Halves& spread, int first_row, Experience& experience);
  void Sense(const planning::LaneResults& results, int world);
  [[nodiscard]] Eigen::ArrayXf Worth(const planning::Network& critic);

  Drill drill_;
  int period_;
  Dice dice_;
  Starts starts_;
  planning::Batch batch_;
  planning::Batch single_;  ///< For a world that restarts.
  planning::BoundSkill bound_;
  planning::LaneMemory registers_;
  std::vector<Episode> episodes_;
  std::vector<planning::Halves> values_;  ///< The first holds the senses.
  planning::Halves actions_;
  bool has_begun_ = false;
};

}  // namespace thew::search
