// Practises the athlete. Its curriculum is the caller's.
#pragma once

#include "search/athlete/athlete_env.h"
#include "search/ppo/ppo.h"

namespace thew::search {

/// Those without wings, and those with them.
using Rosters = std::array<Roster, 2>;

// A checkpoint is a gait's file, with the noise and the learning rate too.
ActorCritic NewAthlete(std::uint64_t seed);
/// @throws std::invalid_argument.
ActorCritic AthleteIn(const planning::Tensors& tensors);
planning::Tensors TensorsOf(const ActorCritic& athlete);

class AthletePractice {
 public:
  /// The means of the terms on level ground, and on rough.
  using Log = std::array<AthleteEnv::Terms, 2>;

  /// Of each eight environments, three have rough ground and one has wings.
  AthletePractice(ActorCritic agent, std::shared_ptr<const Rosters> rosters,
                  const AthleteConfig& config, int envs, Noise noise, ThreadPool& pool);

  Log Iterate(const AthleteConfig& config, const PpoConfig& ppo, ThreadPool& pool);
  /// Acts for some steps with no noise, and learns nothing.
  Log Play(int steps, ThreadPool& pool);

  [[nodiscard]] const ActorCritic& agent() const { return ppo_.agent(); }

 private:
  Log TakeLog();

  std::shared_ptr<const Rosters> rosters_;
  AthleteConfig config_;
  Ppo ppo_;
  std::vector<std::unique_ptr<AthleteEnv>> envs_;
};

}  // namespace thew::search
