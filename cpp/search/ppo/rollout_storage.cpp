#include "search/ppo/rollout_storage.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace thew::search {
namespace {

using planning::Halves;
using planning::kHalfActions;
using Ending = VecEnv::Ending;

constexpr int kWorlds = VecEnv::kWorlds;

/// The errors of the value and of the chance of a failure, over one step. A failure ends no costs,
/// so that it is never the cheap way out of them.
Eigen::Array2f TemporalDifference(const VecEnv::Outcome& outcome, const Eigen::Array2f& now,
                                  Eigen::Array2f next, float discount) {
  next[1] *= discount;
  // Luck must not be put down to the action before it. But it is a part of the chance of a failure.
  if (outcome.ending == Ending::kLuck) next[0] = now[0];
  if (outcome.ending == Ending::kTruncated) next = now;
  if (outcome.ending == Ending::kFailed)
    next = {std::clamp(now[0], outcome.lowest_after, outcome.highest_after), 1.0F};
  return Eigen::Array2f(std::lerp(outcome.reward, next[0], discount), next[1]) - now;
}

}  // namespace

float Logistic(float log_odds) {
  return 1.0F / (1.0F + std::exp(-std::clamp(log_odds, -30.0F, 30.0F)));
}

void RolloutStorage::Resize(int rows, Eigen::Index inputs) {
  for (const int half : {0, 1}) {
    observations[half].resize(rows, inputs);
    actions[half].resize(rows, kHalfActions);
    used[half].resize(rows, kHalfActions);
  }
  for (Eigen::ArrayXf* column : {&boldness, &log_probability, &reward, &value, &advantage})
    column->resize(rows);
  returns.resize(rows, 2);
}

void RolloutStorage::Sample(const Halves& means, const Halves& log_std, const VecEnv& env, Rng& rng,
                            int first, Halves& chosen) {
  chosen = means;
  log_probability.segment(first, kWorlds).setZero();
  for (int world = 0; world < kWorlds; ++world) boldness[first + world] = env.Boldness(world);
  for (int i = 0; i < planning::kActionCount; ++i) {
    const int half = i / kHalfActions;
    const int k = i % kHalfActions;
    used[half].block(first, k, kWorlds, 1).setConstant(env.Uses(i) ? 1.0F : 0.0F);
    if (!env.Uses(i)) continue;
    const float deviation = std::exp(log_std[half](0, k));
    for (int world = 0; world < kWorlds; ++world) {
      const auto noise = static_cast<float>(rng.Normal());
      chosen[half](world, k) += boldness[first + world] * deviation * noise;
      log_probability[first + world] -= 0.5F * noise * noise + log_std[half](0, k);
    }
  }
  for (const int half : {0, 1}) {
    observations[half].middleRows(first, kWorlds) = env.observations()[half];
    actions[half].middleRows(first, kWorlds) = chosen[half];
  }
}

void RolloutStorage::Collect(const ActorCritic& agent, const PpoConfig& config, VecEnv& env,
                             Rng& rng, int first) {
  const int count = config.steps * kWorlds;
  std::vector<Halves> values = agent.policy.MakeValues(kWorlds);
  std::vector<VecEnv::Outcome> outcomes(count);
  Halves chosen;
  for (int at = 0; at < count; at += kWorlds) {
    values.front() = env.observations();
    agent.policy.Forward(values);
    Sample(values.back(), agent.log_std, env, rng, first + at, chosen);
    env.Step(chosen, values.back(), std::span<VecEnv::Outcome, kWorlds>(&outcomes[at], kWorlds));
  }

  std::vector<Eigen::Array2f> said;
  for (int at = 0; at <= count; at += kWorlds) {
    const Halves& seen = at < count ? observations : env.observations();
    for (const int half : {0, 1})
      values.front()[half] = seen[half].middleRows(at < count ? first + at : 0, kWorlds);
    agent.critic.Forward(values);
    for (const auto& row : values.back()[0].rowwise())
      said.emplace_back(std::clamp<double>(row[0], config.lowest_value, config.highest_value),
                        Logistic(row[1]));
  }

  const auto discount = static_cast<float>(config.discount);
  const auto decay = static_cast<float>(config.discount * config.trace_decay);
  const auto value_decay = static_cast<float>(config.discount * config.value_trace_decay);
  for (int world = 0; world < kWorlds; ++world) {
    Eigen::Array2f gain = Eigen::Array2f::Zero();
    Eigen::Array2f surplus = Eigen::Array2f::Zero();
    for (int at = count - kWorlds + world; at >= 0; at -= kWorlds) {
      const VecEnv::Outcome& outcome = outcomes[at];
      const Eigen::Array2f error =
          TemporalDifference(outcome, said[at], said[at + kWorlds], discount);
      const float goes_on = outcome.ending == Ending::kNone ? 1.0F : 0.0F;
      const float lives_on = outcome.ending == Ending::kLuck ? 1.0F : goes_on;
      gain = error + decay * goes_on * gain;
      surplus = error + value_decay * Eigen::Array2f(goes_on, lives_on) * surplus;
      const int row = first + at;
      reward[row] = outcome.reward;
      value[row] = said[at][0];
      advantage[row] = gain[0] - static_cast<float>(config.failure_penalty) * gain[1];
      returns(row, 0) = said[at][0] + surplus[0];
      returns(row, 1) = std::clamp(said[at][1] + surplus[1], 0.0F, 1.0F);
    }
  }
}

void RolloutStorage::NormaliseAdvantages(const PpoConfig& config) {
  std::vector<int> order(advantage.size());
  std::iota(order.begin(), order.end(), 0);
  if (config.advantage_bands > 1)
    std::ranges::sort(order, {}, [&](int row) { return std::pair(value[row], row); });
  const std::size_t size = order.size() / config.advantage_bands;
  for (std::size_t first = 0; first < order.size(); first += size) {
    const std::span rows = std::span(order).subspan(first, size);
    const auto mean_of = [&](const auto& function) {
      double sum = 0.0;
      for (const int row : rows) sum += function(double{advantage[row]});
      return sum / static_cast<double>(size);
    };
    const auto change = [&](const auto& function) {
      for (const int row : rows) advantage[row] = static_cast<float>(function(advantage[row]));
    };
    const auto centre = [&] {
      change([mean = mean_of(std::identity())](double x) { return x - mean; });
    };
    centre();
    if (config.advantage_squash > 0.0) {
      std::vector<float> sizes;
      for (const int row : rows) sizes.push_back(std::abs(advantage[row]));
      const auto middle = sizes.begin() + std::ssize(sizes) / 2;
      std::ranges::nth_element(sizes, middle);
      change([knee = config.advantage_squash * *middle + 1e-9](double x) {
        return std::asinh(x / knee);
      });
      centre();
    }
    const double deviation = std::sqrt(mean_of([](double x) { return x * x; }) + 1e-12);
    change([&](double x) {
      return std::clamp(x / deviation, -config.largest_advantage, config.largest_advantage);
    });
  }
}

}  // namespace thew::search
