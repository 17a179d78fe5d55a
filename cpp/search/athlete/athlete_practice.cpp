#include "search/athlete/athlete_practice.h"

#include <utility>

#include "planning/athlete/gait.h"

namespace thew::search {
namespace {

constexpr std::array kLayerSizes{planning::athlete::kObservations, 128, 128, 64,
                                 planning::kHalfActions};
constexpr int kKinds = 8;  ///< Of environments, which then repeat.
constexpr int kLevelKinds = 5;

bool IsRough(int env) { return env % kKinds >= kLevelKinds; }
bool HasWings(int env) { return env % kKinds == env / kKinds % kKinds; }

}  // namespace

ActorCritic NewAthlete(std::uint64_t seed) {
  Rng rng(Noise(seed).Branch(-1));
  ActorCritic agent{RandomNetwork(kLayerSizes, 0.05, rng), RandomNetwork(kLayerSizes, 0.05, rng),
                    LogStd(0.45), 5e-4};
  for (planning::Network* network : {&agent.policy, &agent.critic}) {
    // He's scale, for the layers that follow a rectifier.
    for (planning::Network::Layer& layer : std::span(network->layers).subspan(1, 2)) {
      for (planning::Rows& weights : layer.weights) weights *= std::numbers::sqrt2_v<float>;
    }
  }
  agent.critic.layers.back().bias[0] = -2.0F;  // About the first rewards.
  return agent;
}

ActorCritic AthleteIn(const planning::Tensors& tensors) {
  auto [policy, critic] = planning::athlete::Gait::In(tensors);
  return {std::move(policy), std::move(critic), LogStdIn(tensors), tensors.Get("rate", 1, 1)(0)};
}

planning::Tensors TensorsOf(const ActorCritic& athlete) {
  planning::Tensors tensors = planning::athlete::Gait{athlete.policy, athlete.critic}.ToTensors();
  PutLogStd(athlete.log_std, tensors);
  tensors.matrices["rate"] = planning::Rows::Constant(1, 1, static_cast<float>(athlete.rate));
  return tensors;
}

AthletePractice::AthletePractice(ActorCritic agent, std::shared_ptr<const Rosters> rosters,
                                 const AthleteConfig& config, int envs, Noise noise,
                                 ThreadPool& pool)
    : rosters_(std::move(rosters)), config_(config), ppo_(std::move(agent), noise.Branch(-1)) {
  Require(envs > 0 && envs <= 1024 && envs % kKinds == 0, "envs must be a multiple of ", kKinds);
  const auto& [plain, winged] = *rosters_;
  Require(!plain.members().empty() || !winged.members().empty(), "practice needs a body");
  envs_.resize(envs);
  pool.Run(envs, [&](int i) {
    const bool has_wings = plain.members().empty() || (HasWings(i) && !winged.members().empty());
    envs_[i] = std::make_unique<AthleteEnv>(has_wings ? winged : plain, config_, IsRough(i),
                                            noise.Branch(i));
  });
}

AthletePractice::Log AthletePractice::TakeLog() {
  Log log{};
  const auto count = static_cast<int>(envs_.size());
  for (int i = 0; i < count; ++i) {
    const int alike = count / kKinds * (IsRough(i) ? kKinds - kLevelKinds : kLevelKinds);
    const AthleteEnv::Terms terms = envs_[i]->TakeTerms();
    for (std::size_t k = 0; k < terms.size(); ++k) log[IsRough(i) ? 1 : 0][k] += terms[k] / alike;
  }
  return log;
}

AthletePractice::Log AthletePractice::Iterate(const AthleteConfig& config, const PpoConfig& ppo,
                                              ThreadPool& pool) {
  config_ = config;
  std::vector<VecEnv*> envs;
  envs.reserve(envs_.size());
  for (const std::unique_ptr<AthleteEnv>& env : envs_) envs.push_back(env.get());
  ppo_.Collect(envs, ppo, pool);
  ppo_.Update(ppo, true, pool);
  return TakeLog();
}

AthletePractice::Log AthletePractice::Play(int steps, ThreadPool& pool) {
  pool.Run(static_cast<int>(envs_.size()), [&](int i) {
    std::vector<planning::Halves> values = agent().policy.MakeValues(VecEnv::kWorlds);
    std::array<VecEnv::Outcome, VecEnv::kWorlds> outcomes;
    for (int step = 0; step < steps; ++step) {
      values.front() = envs_[i]->observations();
      agent().policy.Forward(values);
      envs_[i]->Step(values.back(), values.back(), outcomes);
    }
  });
  return TakeLog();
}

}  // namespace thew::search
