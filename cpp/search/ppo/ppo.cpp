#include "search/ppo/ppo.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace thew::search {
namespace {

using planning::Halves;
using planning::kHalfActions;
using planning::Network;
using planning::Rows;

constexpr int kPolicy = 0;
constexpr int kCritic = 1;
constexpr std::size_t kChunk = 128;  ///< Rows that are worked on at once, so as to stay in cache.
constexpr std::size_t kWhiteningRows = 2048;
constexpr float kDrawingBack = 0.05F;  ///< The weight of the square beyond `easy_action`.

}  // namespace

void PpoConfig::Check(int worlds) const {
  Require(steps >= 1 && steps <= 1024, "steps must be from 1 to 1024");
  Require(minibatch >= 1 && worlds * steps % minibatch == 0, "minibatch must divide the ",
          worlds * steps, " samples of an iteration");
  Require(shards >= 1 && minibatch % shards == 0, "shards must divide the minibatch");
  Require(advantage_bands >= 1 && worlds * steps % advantage_bands == 0,
          "advantage_bands must divide the samples of an iteration");
  Require(epochs >= 1 && whiten_every >= 1, "epochs and whiten_every must be at least 1");
  Require(least_std > 0.0 && least_std <= most_std,
          "least_std must be above 0, and up to most_std");
  Require(lowest_value <= highest_value && largest_value_error > 0.0 && largest_advantage > 0.0,
          "the limits of values and advantages must leave some room");
}

Halves LogStd(double deviation) {
  const Rows half = Rows::Constant(1, kHalfActions, static_cast<float>(std::log(deviation)));
  return {half, half};
}

void PutLogStd(const Halves& log_std, planning::Tensors& tensors) {
  tensors.matrices["spread.even"] = log_std[0];
  tensors.matrices["spread.odd"] = log_std[1];
}

Halves LogStdIn(const planning::Tensors& tensors) {
  return {tensors.Get("spread.even", 1, kHalfActions), tensors.Get("spread.odd", 1, kHalfActions)};
}

Ppo::Ppo(ActorCritic agent, Noise noise)
    : agent_(std::move(agent)),
      noise_(noise),
      learners_{Learner(agent_.policy), Learner(agent_.critic)} {}

double Ppo::Collect(std::span<VecEnv* const> envs, const PpoConfig& config, ThreadPool& pool) {
  const auto count = static_cast<int>(envs.size());
  config.Check(count * VecEnv::kWorlds);
  const int each = config.steps * VecEnv::kWorlds;
  storage_.Resize(count * each, agent_.policy.layers[0].weights[0].rows());
  const Noise noise = noise_.Branch(collections_++);
  pool.Run(count, [&](int i) {
    Rng rng(noise.Branch(i));
    storage_.Collect(agent_, config, *envs[i], rng, i * each);
  });
  return std::accumulate(storage_.reward.begin(), storage_.reward.end(), 0.0) / (count * each);
}

void Ppo::Forward(std::span<const int> rows, const Network& network, Shard& shard) const {
  shard.values.resize(network.layers.size() + 1);
  for (const int half : {0, 1}) {
    Rows& inputs = shard.values.front()[half];
    inputs.resize(std::ssize(rows), storage_.observations[half].cols());
    for (int i = 0; i < std::ssize(rows); ++i)
      inputs.row(i) = storage_.observations[half].row(rows[i]);
    shard.by_outputs[half].setZero(std::ssize(rows), kHalfActions);
  }
  network.Forward(shard.values);
}

void Ppo::Whiten(ThreadPool& pool) {
  pool.Run(2, [&](int which) {
    Shard sample;
    Forward(std::span(order_).first(std::min(kWhiteningRows, order_.size())), NetworkOf(which),
            sample);
    for (int layer = 0; layer < std::ssize(NetworkOf(which).layers); ++layer)
      learners_[which].optimizer.Whiten(layer, sample.values[layer]);
  });
}

void Ppo::FindPolicyLoss(std::span<const int> rows, const PpoConfig& config, Shard& shard) const {
  using Row = Eigen::Array<float, 1, kHalfActions>;
  const auto row_of = [](const Rows& matrix, int row) { return Row::Map(&matrix(row, 0)); };
  const float share = 1.0F / static_cast<float>(config.minibatch);
  const auto easy = static_cast<float>(config.easy_action);
  std::array<Row, 2> precision;
  for (const int half : {0, 1})
    precision[half] = agent_.log_std[half].unaryExpr([](float x) { return std::exp(-x); });
  for (int i = 0; i < std::ssize(rows); ++i) {
    const int row = rows[i];
    const float timidity = 1.0F / storage_.boldness[row];
    std::array<Row, 2> noise;
    float change = -storage_.log_probability[row];
    for (const int half : {0, 1}) {
      const Row used = row_of(storage_.used[half], row);
      noise[half] = timidity * used * precision[half] *
                    (row_of(storage_.actions[half], row) - row_of(shard.values.back()[half], i));
      change -= (0.5F * noise[half].square() + used * row_of(agent_.log_std[half], 0)).sum();
    }
    change = std::clamp(change, -3.0F, 3.0F);
    const float ratio = std::exp(change);
    const float advantage = storage_.advantage[row];
    const bool is_clipped = (advantage > 0.0F ? ratio - 1.0F : 1.0F - ratio) > config.clip;
    const float pull = is_clipped ? 0.0F : share * ratio * advantage;
    shard.kl += share * (ratio - 1.0F - change);
    for (const int half : {0, 1}) {
      const Row mean = row_of(shard.values.back()[half], i);
      Row::Map(&shard.by_outputs[half](i, 0)) =
          kDrawingBack * share * (mean - mean.max(-easy).min(easy)) -
          pull * timidity * noise[half] * precision[half];
      Row::Map(shard.by_log_std[half].data()) -=
          pull * (noise[half].square() - row_of(storage_.used[half], row));
    }
  }
}

void Ppo::FindCriticLoss(std::span<const int> rows, const PpoConfig& config, Shard& shard) const {
  const float share = 1.0F / static_cast<float>(config.minibatch);
  const auto most = static_cast<float>(config.largest_value_error);
  const Rows& said = shard.values.back()[0];
  for (int i = 0; i < std::ssize(rows); ++i) {
    const auto wanted = storage_.returns.row(rows[i]);
    shard.by_outputs[0](i, 0) = share * std::clamp(said(i, 0) - wanted[0], -most, most);
    if (config.failure_penalty > 0.0)
      shard.by_outputs[0](i, 1) = share * (Logistic(said(i, 1)) - wanted[1]);
  }
}

double Ppo::Descend(std::span<const int> rows, const PpoConfig& config,
                    const std::array<double, 2>& rates, ThreadPool& pool) {
  std::vector<int> taught;
  for (const int which : {kPolicy, kCritic}) {
    if (rates[which] == 0.0) continue;
    taught.push_back(which);
    learners_[which].shards.resize(config.shards);
    learners_[which].gradients.resize(config.shards);
    Transpose(NetworkOf(which), learners_[which].transposed);
  }
  const std::size_t size = rows.size() / config.shards;
  pool.Run(static_cast<int>(taught.size()) * config.shards, [&](int job) {
    const int which = taught[job / config.shards];
    const int index = job % config.shards;
    Learner& learner = learners_[which];
    Shard& shard = learner.shards[index];
    shard.kl = 0.0;
    for (Rows& half : shard.by_log_std) half.setZero(1, kHalfActions);
    for (std::size_t first = 0; first < size; first += kChunk) {
      const std::span chunk = rows.subspan(index * size + first, std::min(kChunk, size - first));
      Forward(chunk, NetworkOf(which), shard);
      which == kPolicy ? FindPolicyLoss(chunk, config, shard)
                       : FindCriticLoss(chunk, config, shard);
      learner.gradients[index].Find(learner.transposed, shard.values, shard.by_outputs, first > 0);
    }
  });
  std::vector<std::pair<int, int>> layers;
  for (const int which : taught) {
    for (int i = 0; i < std::ssize(NetworkOf(which).layers); ++i) layers.emplace_back(which, i);
  }
  pool.Run(static_cast<int>(layers.size()), [&](int job) {
    const auto [which, layer] = layers[job];
    learners_[which].optimizer.Descend(layer, learners_[which].gradients,
                                       static_cast<float>(rates[which]), NetworkOf(which));
  });
  if (rates[kPolicy] == 0.0) return 0.0;
  DescendStd(config);
  double kl = 0.0;
  for (const Shard& shard : learners_[kPolicy].shards) kl += shard.kl;
  return kl;
}

void Ppo::DescendStd(const PpoConfig& config) {
  for (const int half : {0, 1}) {
    Rows gradient = Rows::Constant(1, kHalfActions, static_cast<float>(-config.entropy_bonus));
    for (const Shard& shard : learners_[kPolicy].shards) gradient += shard.by_log_std[half];
    std_adams_[half].Normalise(gradient);
    agent_.log_std[half] = (agent_.log_std[half] - static_cast<float>(config.std_rate) * gradient)
                               .cwiseMax(static_cast<float>(std::log(config.least_std)))
                               .cwiseMin(static_cast<float>(std::log(config.most_std)));
  }
}

void Ppo::Update(const PpoConfig& config, bool teaches_policy, ThreadPool& pool) {
  storage_.NormaliseAdvantages(config);
  order_.resize(storage_.advantage.size());
  std::iota(order_.begin(), order_.end(), 0);
  const auto count = static_cast<int>(order_.size());
  Rng rng(noise_.Branch(-1 - updates_));
  double kl = 0.0;
  for (int epoch = 0; epoch < config.epochs; ++epoch) {
    for (int i = count - 1; i > 0; --i) std::swap(order_[i], order_[rng.Below(i + 1)]);
    if (epoch == 0 && updates_ % config.whiten_every == 0) Whiten(pool);
    const std::array rates{teaches_policy ? agent_.rate : 0.0,
                           epoch < config.critic_epochs ? config.critic_rate : 0.0};
    kl = 0.0;
    for (int first = 0; first < count; first += config.minibatch)
      kl += Descend(std::span(order_).subspan(first, config.minibatch), config, rates, pool) *
            config.minibatch / count;
  }
  ++updates_;
  if (teaches_policy)
    agent_.rate *= std::pow(std::clamp(config.desired_kl / std::max(kl, 1e-9), 0.5, 2.0),
                            config.kl_adaptation);
}

}  // namespace thew::search
