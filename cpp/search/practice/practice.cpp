#include "search/practice/practice.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace thew::search {
namespace {

using planning::Network;
using planning::Rows;

constexpr int kHidden = 80;
constexpr int kEnvs = 8;
constexpr double kFirstStd = 0.5;
// Of a policy that comes from another task.
constexpr int kWarmUp = 6;
constexpr double kFirstRateOfTransfer = 3e-4;

constexpr double kRemembered = 200.0;  ///< Episodes, in the share of successes.
/// Beyond this share of successes, the harness fades and then the polish grows, by these steps.
constexpr double kMastered = 0.5;
constexpr double kHarnessStep = 0.008;
constexpr double kPolishStep = 0.004;
// Shares of the practice between which they do so in any case.
constexpr std::array kHarnessFades{0.3, 0.7};
constexpr std::array kPolishGrows{0.5, 0.9};
constexpr double kAnnealing = 0.15;  ///< The last share, in which the steps shrink.

void Check(const std::vector<BodySample>& samples, const EnvConfig& config) {
  Require(!samples.empty(), "practice needs a body");
  Require(std::ranges::min(config.shares) >= 0.0 &&
              std::reduce(config.shares.begin(), config.shares.end()) > 0.0,
          "practice needs a way to start");
  Require(std::ranges::all_of(config.seconds,
                              [](double each) { return each >= 0.25 && each <= 600.0; }),
          "an episode must last from 0.25 to 600 s");
  Require(config.harness >= 0.0 && config.harness < 1.0, "harness must be at least 0 and below 1");
  Require(config.variety >= 0.0 && config.variety <= 1.0, "variety must be from 0 to 1");
  Require(config.softness > 0.0, "softness must be above 0");
  Require(config.stride == 1 || config.stride == 2, "stride must be 1 or 2");
  Require(!config.aids || config.aids->spec().cost.cues[0].size() == EnvConfig::kAidCount,
          "the aids must be a boldness and a harness");
}

/// With polish it looks further ahead, explores less, and takes smaller steps.
PpoConfig ConfigAt(double polish, double done) {
  return {
      .discount = std::lerp(0.975, 0.985, polish),
      .desired_kl = std::lerp(0.04, 0.02, polish) * std::clamp((1.0 - done) / kAnnealing, 0.2, 1.0),
      .least_std = std::lerp(0.4, 0.18, polish)};
}

double ShareOfWay(const std::array<double, 2>& ends, double done) {
  return std::clamp((done - ends[0]) / (ends[1] - ends[0]), 0.0, 1.0);
}

}  // namespace

Checkpoint Checkpoint::For(const planning::SkillSpec& task, const planning::SkillSpec* base,
                           double harness, std::uint64_t seed) {
  Checkpoint checkpoint{
      .spec = task, .log_std = LogStd(kFirstStd), .curriculum = {.harness = harness}, .warm_up = 1};
  checkpoint.spec.is_practised = true;
  std::vector sizes{task.inputs(), kHidden, kHidden, planning::kHalfActions};
  Rng rng(Noise(seed).Branch(-1));
  checkpoint.spec.policy = RandomNetwork(sizes, 0.05, rng);
  if (base != nullptr) {
    // A symmetric cost has no observations after its cues, so it may have gained some.
    const bool may_grow = base->cost.is_symmetric && task.cost.is_symmetric;
    const auto fits = [&](const auto& before, const auto& now) {
      return may_grow ? before.size() <= now.size() : before.size() == now.size();
    };
    const bool is_same_task =
        base->name == task.name && std::ranges::equal(base->observations, task.observations, fits);
    checkpoint.spec.policy = planning::Transferred(base->policy, *base, task, is_same_task);
    sizes.resize(1);
    for (const Network::Layer& layer : base->policy.layers)
      sizes.push_back(static_cast<int>(layer.bias.size()));
    checkpoint.warm_up = kWarmUp;
    checkpoint.rate = kFirstRateOfTransfer;
  }
  checkpoint.critic = RandomNetwork(sizes, 0.1, rng);
  return checkpoint;
}

planning::Tensors Checkpoint::ToTensors() const {
  planning::Tensors tensors = planning::TensorsOf(spec);
  planning::PutNetwork("critic", critic, tensors);
  PutLogStd(log_std, tensors);
  const auto& [harness, polish, failure] = curriculum;
  tensors.matrices["progress"] =
      Eigen::RowVector<double, 8>(harness, polish, ConfigAt(polish, 0.0).discount, failure, rate,
                                  success, static_cast<double>(iterations), warm_up)
          .cast<float>();
  return tensors;
}

Checkpoint Checkpoint::In(const planning::Tensors& tensors) {
  planning::SkillSpec spec = planning::SpecIn(tensors);
  Network critic = planning::NetworkIn(tensors, "critic", spec.inputs());
  const auto is_alike = [](const auto& a, const auto& b) { return a.bias.size() == b.bias.size(); };
  Require(std::ranges::equal(critic.layers, spec.policy.layers, is_alike),
          "the skill is damaged at its critic");
  const Rows& numbers = tensors.Get("progress", 1, 8);
  const auto count = [&](int i) { return static_cast<int>(std::clamp(numbers(i), 0.0F, 1e7F)); };
  return {.spec = std::move(spec),
          .critic = std::move(critic),
          .log_std = LogStdIn(tensors),
          .curriculum = {numbers(0), numbers(1), numbers(3)},
          .rate = numbers(4),
          .success = numbers(5),
          .iterations = count(6),
          .warm_up = count(7)};
}

Practice::Practice(Checkpoint checkpoint, const std::vector<BodySample>& samples,
                   const EnvConfig& config, std::uint64_t seed, ThreadPool& pool)
    : state_(std::move(checkpoint)),
      config_(config),
      ppo_({state_.spec.policy, state_.critic, state_.log_std, state_.rate},
           Noise(seed).Branch(state_.iterations).Branch(-2)),
      envs_(kEnvs) {
  Check(samples, config);
  state_.spec.duration = std::ranges::max(config.seconds);
  // An environment has bodies with wings or without, and each kind has its share of them.
  std::array<std::vector<BodySample>, 2> kinds;
  for (const BodySample& sample : samples)
    kinds[sample.body->wings.empty() ? 0 : 1].push_back(sample);
  const auto share = static_cast<int>(std::lround(kEnvs * static_cast<double>(kinds[1].size()) /
                                                  static_cast<double>(samples.size())));
  const int winged =
      std::clamp(share, kinds[1].empty() ? 0 : 1, kinds[0].empty() ? kEnvs : kEnvs - 1);
  pool.Run(kEnvs, [&](int i) {
    envs_[i] =
        std::make_unique<CostEnv>(state_.spec, kinds[i < winged ? 1 : 0], config, state_.curriculum,
                                  Noise(seed).Branch(state_.iterations).Branch(i));
  });
}

Checkpoint Practice::checkpoint() const {
  Checkpoint now = state_;
  const ActorCritic& agent = ppo_.agent();
  now.spec.policy = agent.policy;
  now.critic = agent.critic;
  now.log_std = agent.log_std;
  now.rate = agent.rate;
  return now;
}

IterationLog Practice::TakeTallies() {
  IterationLog log{.harness = state_.curriculum.harness,
                   .terms = std::vector<double>(state_.spec.cost.terms.size())};
  CostEnv::Tally sum;
  for (const std::unique_ptr<CostEnv>& env : envs_) {
    const CostEnv::Tally tally = env->TakeTally();
    for (std::size_t i = 0; i < log.terms.size(); ++i) log.terms[i] += tally.terms[i];
    sum.actions += tally.actions;
    sum.episodes += tally.episodes;
    sum.successes += tally.successes;
    sum.hardest = std::min(sum.hardest, tally.hardest);
  }
  Require(sum.actions > 0, "the planning model blew up in every episode");
  for (double& term : log.terms) term /= sum.actions;
  log.success = state_.success +=
      (sum.successes - state_.success * sum.episodes) / std::max<double>(kRemembered, sum.episodes);
  // A failure is worse than any part of an episode that could have taken its place.
  state_.curriculum.failure = std::min(state_.curriculum.failure, sum.hardest - config_.softness);
  return log;
}

void Practice::FadeAids(double done) {
  auto& [harness, polish, failure] = state_.curriculum;
  if (state_.success > kMastered) {
    harness = std::max(harness - kHarnessStep, 0.0);
    if (harness == 0.0) polish += kPolishStep;
  }
  harness = std::min(harness, config_.harness * (1.0 - ShareOfWay(kHarnessFades, done)));
  polish = std::min(std::max(polish, ShareOfWay(kPolishGrows, done)), 1.0);
}

IterationLog Practice::Iterate(double done, ThreadPool& pool) {
  const PpoConfig config = ConfigAt(state_.curriculum.polish, done);
  std::array<VecEnv*, kEnvs> envs{};
  std::ranges::transform(envs_, envs.begin(), [](const auto& env) { return env.get(); });
  const double reward = ppo_.Collect(envs, config, pool);
  if (state_.iterations++ == 0) {
    // The first only finds the scale of the rewards.
    ppo_.agent().critic.layers.back().bias[0] = static_cast<float>(reward);
    state_.curriculum.failure = 1.5 * reward - config_.softness;
  } else {
    ppo_.Update(config, state_.warm_up == 0, pool);
  }
  IterationLog log = TakeTallies();
  state_.warm_up = std::max(state_.warm_up - 1, 0);
  FadeAids(done);
  return log;
}

}  // namespace thew::search
