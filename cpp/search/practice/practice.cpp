#include "search/practice/practice.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "planning/physique.h"

namespace thew::search {
namespace {

using planning::Halves;
using planning::kHalfActions;
using planning::Network;
using planning::Rows;

constexpr int kHidden = 80;
constexpr int kYards = 8;
constexpr int kSteps = 24;
constexpr int kRows = kYards * Yard::kWorlds * kSteps;
constexpr int kBatch = 1024;
constexpr int kShares = 4;
constexpr int kShare = kBatch / kShares;
constexpr int kEpochs = 2;
constexpr int kPolicy = 0;
constexpr int kCritic = 1;
constexpr int kPatience = 6;
constexpr double kFirstRateOfTransfer = 3e-4;

constexpr float kClip = 0.25F;  ///< Of the ratio of an action's likelihoods.
constexpr float kWidestSpread = 0.55F;
constexpr float kEasyAction = 2.0F;  ///< The mean is drawn back from beyond this.
constexpr float kCriticRate = 1e-3F;
constexpr float kSpreadRate = 3e-3F;
constexpr float kEntropyBonus = 0.003F;

Halves Filled(Eigen::Index rows, Eigen::Index columns, float value) {
  return {Rows::Constant(rows, columns, value), Rows::Constant(rows, columns, value)};
}

float Exponential(float x) { return std::exp(x); }

void Check(const std::vector<Trainee>& trainees, const Drill& drill) {
  Require(!trainees.empty(), "practice needs a body");
  Require(std::ranges::min(drill.shares) >= 0.0 &&
              std::reduce(drill.shares.begin(), drill.shares.end()) > 0.0,
          "practice needs a way to start");
  Require(
      std::ranges::all_of(drill.seconds, [](double each) { return each >= 0.25 && each <= 600.0; }),
      "an episode must last from 0.25 to 600 s");
  Require(drill.harness >= 0.0 && drill.harness < 1.0, "harness must be at least 0 and below 1");
  Require(drill.variety >= 0.0 && drill.variety <= 1.0, "variety must be from 0 to 1");
  Require(drill.softness > 0.0, "softness must be above 0");
  Require(drill.stride == 1 || drill.stride == 2, "stride must be 1 or 2");
}

}  // namespace

Pupil Pupil::For(const planning::Technique& task, const planning::Technique* base,
                 const Drill& drill, std::uint64_t seed) {
  Pupil pupil{.technique = task,
              .progress = {.log_spread = Filled(1, kHalfActions, std::log(0.5F)),
                           .stage = {.harness = drill.harness},
                           .patience = 1}};
  pupil.technique.is_practised = true;
  std::vector sizes{
      planning::Padded(static_cast<int>(std::max(task.senses[0].size(), task.senses[1].size()))),
      kHidden, kHidden, kHalfActions};
  Dice dice(Noise(seed).Branch(-1));
  pupil.technique.policy = RandomNetwork(sizes, 0.05, dice);
  if (base != nullptr) {
    // A symmetric cost has no senses after its cues, so it may have gained some.
    const bool may_grow = base->cost.is_symmetric && task.cost.is_symmetric;
    const bool is_same_task =
        base->name == task.name &&
        std::ranges::equal(base->senses, task.senses, [&](const auto& before, const auto& now) {
          return may_grow ? before.size() <= now.size() : before.size() == now.size();
        });
    pupil.technique.policy = planning::Transferred(base->policy, *base, task, is_same_task);
    sizes.resize(1);
    for (const Network::Layer& layer : base->policy.layers)
      sizes.push_back(static_cast<int>(layer.bias.size()));
    pupil.progress.patience = kPatience;
    pupil.progress.rate = kFirstRateOfTransfer;
  }
  pupil.progress.critic = RandomNetwork(sizes, 0.1, dice);
  return pupil;
}

planning::Tensors Pupil::ToTensors() const {
  planning::Tensors tensors = planning::TensorsOf(technique);
  planning::PutNetwork("critic", progress.critic, tensors);
  tensors.matrices["spread.even"] = progress.log_spread[0];
  tensors.matrices["spread.odd"] = progress.log_spread[1];
  const auto& [harness, polish, discount, failure] = progress.stage;
  tensors.matrices["progress"] =
      Eigen::RowVector<double, 8>(harness, polish, discount, failure, progress.rate,
                                  progress.success, static_cast<double>(progress.lessons),
                                  progress.patience)
          .cast<float>();
  return tensors;
}

Pupil Pupil::In(const planning::Tensors& tensors) {
  Pupil pupil{planning::TechniqueIn(tensors)};
  const Rows& numbers = tensors.Get("progress", 1, 8);
  const auto count = [&](int i) { return static_cast<int>(std::clamp(numbers(i), 0.0F, 1e7F)); };
  pupil.progress = {.critic = planning::NetworkIn(tensors, "critic", pupil.technique.senses),
                    .log_spread = {tensors.Get("spread.even", 1, kHalfActions),
                                   tensors.Get("spread.odd", 1, kHalfActions)},
                    .stage = {numbers(0), numbers(1), numbers(2), numbers(3)},
                    .rate = numbers(4),
                    .success = numbers(5),
                    .lessons = count(6),
                    .patience = count(7)};
  return pupil;
}

Practice::Practice(Pupil pupil, const std::vector<Trainee>& trainees, const Drill& drill,
                   std::uint64_t seed, ThreadPool& pool)
    : technique_(std::move(pupil.technique)),
      progress_(std::move(pupil.progress)),
      drill_(drill),
      dice_(Noise(seed).Branch(progress_.lessons).Branch(-2)),
      order_(kRows),
      learners_{Learner(technique_.policy), Learner(progress_.critic)} {
  Check(trainees, drill);
  // A yard has bodies with wings or without, and each kind has its share of the yards.
  std::array<std::vector<Trainee>, 2> kinds;
  for (const Trainee& trainee : trainees)
    kinds[trainee.body->wings.empty() ? 0 : 1].push_back(trainee);
  const auto winged = static_cast<int>(std::lround(kYards * static_cast<double>(kinds[1].size()) /
                                                   static_cast<double>(trainees.size())));
  const int winged_yards =
      std::clamp(winged, kinds[1].empty() ? 0 : 1, kinds[0].empty() ? kYards : kYards - 1);
  yards_.resize(kYards);
  pool.Run(kYards, [&](int i) {
    yards_[i] = std::make_unique<Yard>(technique_, kinds[i < winged_yards ? 1 : 0], drill,
                                       Noise(seed).Branch(progress_.lessons).Branch(i));
  });

  experience_ = {.senses = Filled(kRows, technique_.policy.layers[0].weights[0].rows(), 0.0F),
                 .actions = Filled(kRows, kHalfActions, 0.0F),
                 .used = Filled(kRows, kHalfActions, 0.0F)};
  for (Eigen::ArrayXf* column :
       {&experience_.boldness, &experience_.likelihood, &experience_.worth, &experience_.advantage})
    column->resize(kRows);
  std::iota(order_.begin(), order_.end(), 0);
  for (const int which : {kPolicy, kCritic}) {
    shares_[which].assign(kShares, {.values = technique_.policy.MakeValues(kShare)});
    gradients_[which].resize(kShares);
  }
}

Lesson Practice::Explore(ThreadPool& pool) {
  Halves spread;
  for (const int half : {0, 1}) spread[half] = progress_.log_spread[half].unaryExpr(&Exponential);
  std::array<Tally, kYards> tallies;
  pool.Run(kYards, [&](int i) {
    tallies[i] = yards_[i]->Explore(technique_.policy, progress_.critic, spread, progress_.stage,
                                    kSteps, i * kSteps * Yard::kWorlds, experience_);
  });

  Lesson lesson{.harness = progress_.stage.harness,
                .polish = progress_.stage.polish,
                .spread = 0.5 * (spread[0].mean() + spread[1].mean()),
                .terms = std::vector<double>(technique_.cost.terms.size())};
  for (const Tally& tally : tallies) {
    lesson.reward += tally.reward / kRows;
    for (std::size_t i = 0; i < lesson.terms.size(); ++i) lesson.terms[i] += tally.terms[i] / kRows;
    constexpr double kRemembered = 200.0;  // Episodes.
    progress_.success += (tally.successes - progress_.success * tally.episodes) /
                         std::max<double>(kRemembered, tally.episodes);
  }
  lesson.success = progress_.success;
  return lesson;
}

void Practice::Advance(double done) {
  Stage& stage = progress_.stage;
  if (progress_.success > 0.5) {
    stage.harness = std::max(stage.harness - 0.008, 0.0);
    if (stage.harness == 0.0) stage.polish += 0.004;
  }
  stage.harness =
      std::min(stage.harness, drill_.harness * std::clamp((0.7 - done) / 0.4, 0.0, 1.0));
  stage.polish = std::clamp(std::max(stage.polish, (done - 0.5) / 0.4), 0.0, 1.0);
  stage.discount = std::lerp(0.975, 0.985, stage.polish);
}

/// Each band of worth is normalised by itself, or the small gains of a bad state would be drowned.
void Practice::NormaliseAdvantages() {
  constexpr int kBand = kRows / 8;
  std::ranges::sort(order_, {}, [&](int row) { return std::pair(experience_.worth[row], row); });
  for (int first = 0; first < kRows; first += kBand) {
    const std::span rows = std::span(order_).subspan(first, kBand);
    double mean = 0.0;
    double square = 0.0;
    for (const int row : rows) {
      mean += experience_.advantage[row] / double{kBand};
      square += Square(experience_.advantage[row]) / kBand;
    }
    const double scale = 1.0 / std::sqrt(std::max(square - mean * mean, 1e-12));
    for (const int row : rows)
      experience_.advantage[row] =
          static_cast<float>(std::clamp(scale * (experience_.advantage[row] - mean), -4.0, 4.0));
  }
}

void Practice::Gather(std::span<const int> rows, const Network& network, Share& share) const {
  for (const int half : {0, 1}) {
    Rows& inputs = share.values.front()[half];
    inputs.resize(std::ssize(rows), inputs.cols());
    for (int i = 0; i < std::ssize(rows); ++i)
      inputs.row(i) = experience_.senses[half].row(rows[i]);
  }
  network.Forward(share.values);
}

void Practice::Whiten(ThreadPool& pool) {
  pool.Run(2, [&](int which) {
    const Network& network = which == kPolicy ? technique_.policy : progress_.critic;
    Share sample{.values = network.MakeValues(kBatch)};
    Gather(std::span(order_).first(kBatch), network, sample);
    for (int layer = 0; layer < std::ssize(network.layers); ++layer)
      learners_[which].Whiten(layer, sample.values[layer]);
  });
}

void Practice::FindPolicySlopes(std::span<const int> rows, Share& share) const {
  using Row = Eigen::Array<float, 1, kHalfActions>;
  share.slopes = Filled(kShare, kHalfActions, 0.0F);
  share.spread_slope = Filled(1, kHalfActions, 0.0F);
  share.drift = 0.0;
  std::array<Row, 2> spread;
  for (const int half : {0, 1}) spread[half] = progress_.log_spread[half].unaryExpr(&Exponential);
  for (int i = 0; i < kShare; ++i) {
    const int row = rows[i];
    std::array<Row, 2> noise;
    float change = -experience_.likelihood[row];
    for (const int half : {0, 1}) {
      const Row used = experience_.used[half].row(row);
      noise[half] =
          used * (experience_.actions[half].row(row) - share.values.back()[half].row(i)).array() /
          (experience_.boldness[row] * spread[half]);
      change -= (0.5F * noise[half].square() + used * progress_.log_spread[half].array()).sum();
    }
    change = std::clamp(change, -3.0F, 3.0F);
    const float ratio = std::exp(change);
    const float advantage = experience_.advantage[row];
    const bool is_clipped = advantage > 0.0F ? ratio > 1.0F + kClip : ratio < 1.0F - kClip;
    const float pull = is_clipped ? 0.0F : ratio * advantage / kBatch;
    share.drift += (ratio - 1.0F - change) / kBatch;
    for (const int half : {0, 1}) {
      const Row mean = share.values.back()[half].row(i);
      share.slopes[half].row(i) =
          0.05F / kBatch * (mean - mean.max(-kEasyAction).min(kEasyAction)) -
          pull * noise[half] / (experience_.boldness[row] * spread[half]);
      share.spread_slope[half].array() -=
          pull * (noise[half].square() - experience_.used[half].row(row).array());
    }
  }
}

void Practice::FindCriticSlopes(std::span<const int> rows, Share& share) const {
  share.slopes = Filled(kShare, kHalfActions, 0.0F);
  for (int i = 0; i < kShare; ++i)
    share.slopes[0](i, 0) = (share.values.back()[0](i, 0) - goals_[rows[i]]) / kBatch;
}

double Practice::Descend(std::span<const int> rows, ThreadPool& pool) {
  const std::array networks{&technique_.policy, &progress_.critic};
  pool.Run(2 * kShares, [&](int job) {
    const int which = job / kShares;
    const std::span own = rows.subspan(static_cast<std::size_t>(job % kShares) * kShare, kShare);
    Share& share = shares_[which][job % kShares];
    Gather(own, *networks[which], share);
    which == kPolicy ? FindPolicySlopes(own, share) : FindCriticSlopes(own, share);
    gradients_[which][job % kShares].Find(*networks[which], share.values, share.slopes);
  });
  const auto layers = static_cast<int>(technique_.policy.layers.size());
  pool.Run(2 * layers, [&](int job) {
    const int which = job / layers;
    const float rate = progress_.patience > 0 ? 0.0F : static_cast<float>(progress_.rate);
    learners_[which].Descend(job % layers, gradients_[which], which == kPolicy ? rate : kCriticRate,
                             *networks[which]);
  });

  const auto narrowest = static_cast<float>(std::log(std::lerp(0.4, 0.18, progress_.stage.polish)));
  for (const int half : {0, 1}) {
    Rows slope = Rows::Constant(1, kHalfActions, -kEntropyBonus);
    for (const Share& share : shares_[kPolicy]) slope += share.spread_slope[half];
    spread_moments_[half].Normalise(slope);
    progress_.log_spread[half] = (progress_.log_spread[half] - kSpreadRate * slope)
                                     .cwiseMax(narrowest)
                                     .cwiseMin(std::log(kWidestSpread));
  }
  double drift = 0.0;
  for (const Share& share : shares_[kPolicy]) drift += share.drift;
  return drift;
}

Lesson Practice::Learn(double done, ThreadPool& pool) {
  Lesson lesson = Explore(pool);
  if (progress_.lessons++ == 0) {
    // The first lesson only finds the scale of the rewards.
    progress_.critic.layers.back().bias[0] = static_cast<float>(lesson.reward);
    progress_.stage.failure = 1.5 * lesson.reward - drill_.softness;
    --progress_.patience;
    Advance(done);
    return lesson;
  }
  goals_ = experience_.worth + experience_.advantage;
  NormaliseAdvantages();
  double drift = 0.0;
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    for (int i = kRows - 1; i > 0; --i) std::swap(order_[i], order_[dice_.Below(i + 1)]);
    if (epoch == 0) Whiten(pool);
    drift = 0.0;
    for (int first = 0; first < kRows; first += kBatch)
      drift += Descend(std::span(order_).subspan(first, kBatch), pool) * kBatch / kRows;
  }
  const double allowed =
      std::lerp(0.04, 0.02, progress_.stage.polish) * std::clamp((1.0 - done) / 0.15, 0.2, 1.0);
  if (progress_.patience == 0)
    progress_.rate *= std::pow(std::clamp(allowed / std::max(drift, 1e-9), 0.5, 2.0), 0.3);
  progress_.patience = std::max(progress_.patience - 1, 0);
  Advance(done);
  return lesson;
}

}  // namespace thew::search
