// One character's live search for what a cost wants, by sampling in the planning model.
//
// The candidates are detours from a policy that keeps the balance, so each is tried with feedback.
// A round starts from the present state, and leaves only the best detour in it. All else here is
// working space.
#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "base/thread_pool.h"
#include "planning/performer.h"
#include "search/rng.h"
#include "world/world.h"

namespace thew::search {

class Pursuit {
 public:
  static constexpr int kTicksPerRound = 4;

  /// @pre That character's performance of `skill` has a detour.
  void Improve(world::World& world, int index, const planning::Skill& skill, ThreadPool& pool);

 private:
  using Knots = planning::Detour::Knots;
  static constexpr int kEnds = 5;  ///< The hands, the feet and the head.

  struct Candidate {
    Knots knots;
    double cost = 0.0;
    Eigen::Matrix<double, kEnds, world::Paths::ColsAtCompileTime, Eigen::RowMajor> paths;
  };
  /// What a thread needs to roll one pack out.
  struct Bench {
    planning::Batch batch;
    planning::LaneMemory registers;
    std::vector<planning::Halves> values;
  };
  /// What all the rollouts of a round share.
  struct Round {
    const planning::SkillSpec& spec;
    const planning::BoundSkill& bound;
    const planning::HeightMap* map;
    std::array<int, kEnds> ends;
    int ticks;  ///< Of the performance so far.
    int decisions;
    double thrift;
  };

  void Fit(const std::shared_ptr<const body::Body>& body, const planning::Skill& skill,
           int threads);
  const planning::HeightMap* MapAround(const world::World& world, const sense::Percept& percept,
                                       const Vec3& origin);
  void RollOut(const Round& round, std::span<Candidate> pack, Bench& bench) const;
  void Try(const Round& round, std::span<Candidate> candidates, ThreadPool& pool);
  Knots EliteStep(const Knots& present, int samples);

  std::shared_ptr<const body::Body> body_;
  std::uint64_t skill_ = 0;
  std::shared_ptr<const planning::BodyModel> model_;
  planning::BodyParams<float> physique_{};
  planning::World<float> start_{};
  std::vector<Bench> benches_;
  std::vector<Candidate> candidates_;
  std::vector<int> order_;
  std::unique_ptr<planning::HeightMap> map_;
  std::tuple<std::shared_ptr<const physics::Terrain>, Vec3, double, double>
      mapped_;  ///< Where, and when.
};

}  // namespace thew::search
