#include "search/practice/yard.h"

#include <algorithm>
#include <cmath>

#include "planning/physique.h"

namespace thew::search {
namespace {

using planning::FieldOf;
using planning::Halves;
using planning::kHalfActions;
using planning::kLayout;
using planning::Rows;

constexpr double kTraceDecay = 0.85;  ///< The lambda of generalised advantage estimation.
constexpr double kHeldFor = 1.0;      ///< s for which an aim is met before its episode ends.
constexpr double kWorstCost = 1e6;    ///< A second that costs more is taken for a blow-up.
constexpr float kWorstStrain = 1.5F;  ///< So is this, rad.
constexpr double kJerkWeight = 0.006;
constexpr double kJoltsPerSecond = 0.4;
constexpr double kJolt = 0.15;  ///< m/s.

}  // namespace

Yard::Yard(const planning::Technique& technique, const std::vector<Trainee>& trainees,
           const Drill& drill, Noise noise)
    : drill_(drill),
      period_(technique.period),
      dice_(noise.Branch(0)),
      starts_(trainees, technique.cost, drill, Dice(noise.Branch(1))),
      batch_(starts_.topology(), kWorlds),
      single_(starts_.topology(), 1, planning::Kernels().front()),
      bound_(technique, *trainees.front().body, starts_.topology()),
      registers_(bound_.program().MakeRegisters(batch_.width())),
      episodes_(kWorlds),
      values_(technique.policy.MakeValues(kWorlds)) {}

void Yard::Sense(const planning::LaneResults& results, int world) {
  bound_.Sense(results, {&values_.front()[0](world, 0), &values_.front()[1](world, 0)});
}

void Yard::Restart(int world, const Stage& stage) {
  planning::World<float> fresh{};
  const Drill::Start start = starts_.Draw(dice_, fresh);
  episodes_[world] = {
      .start = start,
      .steps_left = static_cast<int>(drill_.seconds[start] / (period_ * planning::kTick)),
      .harness = static_cast<float>(std::max(stage.harness * dice_.Between(-0.1, 1.0), 0.0))};
  single_.Set(0, FieldOf(kLayout), fresh);
  single_.Advance(0, {}, 0);
  single_.Run(0, bound_.program().instructions(), registers_);
  Sense({registers_.data()}, world);
  batch_.Set(world, FieldOf(kLayout), single_.Get(0, FieldOf(kLayout)));
}

/// The harness is slack while a body lies on its back, or it would only be dragged into sitting.
void Yard::Disturb(int world) {
  const float hips = batch_.Get(world, FieldOf(kLayout.readings.links[0].clearance)) /
                     batch_.Get(world, FieldOf(kLayout.body.hip_height));
  const float belly =
      batch_.Get(world, FieldOf(kLayout.readings.links[batch_.topology().chest].axes[0].z));
  batch_.Set(world, FieldOf(kLayout.around.harness),
             episodes_[world].harness *
                 std::clamp(std::max(3.8F * hips - 0.8F, -0.5F * belly), 0.0F, 1.0F));
  if (!dice_.Chance(kJoltsPerSecond * period_ * planning::kTick)) return;
  planning::Triple<float> velocity = batch_.Get(world, FieldOf(kLayout.state.velocity));
  velocity.x += static_cast<float>(drill_.variety * kJolt * dice_.Normal());
  velocity.y += static_cast<float>(drill_.variety * kJolt * dice_.Normal());
  batch_.Set(world, FieldOf(kLayout.state.velocity), velocity);
}

void Yard::Observe(int pack, Tally& tally) {
  const int width = batch_.width();
  batch_.Run(pack, bound_.program().instructions(), registers_);
  for (int lane = 0, world = pack * width; lane < width; ++lane, ++world) {
    const planning::LaneResults results{registers_.data() + lane, width};
    Sense(results, world);
    planning::BoundSkill::Verdict& verdict = episodes_[world].verdict = bound_.Judge(results);
    if (!(verdict.wanted + verdict.manners < kWorstCost) ||
        batch_.Get(world, FieldOf(kLayout.readings.means.strain)) > kWorstStrain) {
      verdict = {.wanted = static_cast<float>(10.0 * drill_.softness), .has_failed = true};
      continue;
    }
    for (int term = 0; term < std::ssize(tally.terms); ++term)
      tally.terms[term] += bound_.Term(results, term);
  }
}

void Yard::Choose(const Halves& spread, int first_row, Experience& experience) {
  actions_ = values_.back();
  std::array<float, planning::kActionCount> log_spreads{};
  for (int i = 0; i < planning::kActionCount; ++i)
    log_spreads[i] = std::log(spread[i / kHalfActions](0, i % kHalfActions));
  for (int world = 0, row = first_row; world < kWorlds; ++world, ++row) {
    // It explores twice as boldly on the floor as on its feet.
    const float hips = batch_.Get(world, FieldOf(kLayout.readings.links[0].clearance)) /
                       batch_.Get(world, FieldOf(kLayout.body.hip_height));
    const float boldness = experience.boldness[row] =
        1.0F + std::clamp(2.0F - 2.7F * hips, 0.0F, 1.0F);
    experience.likelihood[row] = 0.0F;
    for (int i = 0; i < planning::kActionCount; ++i) {
      const int half = i / kHalfActions;
      const int k = i % kHalfActions;
      const float used = experience.used[half](row, k) = bound_.Uses(i) ? 1.0F : 0.0F;
      const float noise = bound_.Uses(i) ? static_cast<float>(dice_.Normal()) : 0.0F;
      actions_[half](world, k) += boldness * spread[half](0, k) * noise;
      experience.likelihood[row] -= 0.5F * noise * noise + used * log_spreads[i];
    }
  }
  for (const int half : {0, 1}) {
    experience.senses[half].middleRows(first_row, kWorlds) = values_.front()[half];
    experience.actions[half].middleRows(first_row, kWorlds) = actions_[half];
  }
}

Eigen::ArrayXf Yard::Worth(const planning::Network& critic) {
  critic.Forward(values_);
  return values_.back()[0].col(0);
}

Tally Yard::Explore(const planning::Network& policy, const planning::Network& critic,
                    const Halves& spread, const Stage& stage, int steps, int first_row,
                    Experience& experience) {
  for (int world = 0; world < kWorlds && !has_begun_; ++world) {
    Restart(world, stage);
    episodes_[world].steps_left = 1 + dice_.Below(std::max(episodes_[world].steps_left, 1));
  }
  has_begun_ = true;
  const int held_steps = static_cast<int>(kHeldFor / (period_ * planning::kTick));
  Tally tally{.terms = std::vector<double>(bound_.term_count())};
  Eigen::ArrayXf goes_on(steps * kWorlds);
  Eigen::ArrayXf worth = Worth(critic);
  for (int step = 0, row = first_row; step < steps; ++step, row += kWorlds) {
    policy.Forward(values_);
    Eigen::ArrayXf jerk = Eigen::ArrayXf::Zero(kWorlds);
    for (int i = 0; i < planning::kActionCount; ++i) {
      for (int world = 0; world < kWorlds && bound_.Uses(i); ++world)
        jerk[world] +=
            static_cast<float>(Square(values_.back()[i / kHalfActions](world, i % kHalfActions) -
                                      batch_.Get(world, FieldOf(kLayout.state.actions[i]))));
    }
    Choose(spread, row, experience);
    for (int world = 0; world < kWorlds; ++world) Disturb(world);
    for (int pack = 0; pack < batch_.pack_count(); ++pack) {
      const int first = pack * batch_.width();
      bound_.Act({&actions_[0](first, 0), &actions_[1](first, 0)}, batch_.PackAt(pack),
                 batch_.width());
      batch_.Advance(pack, {.dt = static_cast<float>(drill_.stride * planning::kTick)},
                     period_ / drill_.stride);
      Observe(pack, tally);
    }

    experience.worth.segment(row, kWorlds) = worth;
    worth = Worth(critic);
    bool any_ended = false;
    for (int world = 0; world < kWorlds; ++world) {
      Episode& episode = episodes_[world];
      const auto& [wanted, manners, is_done, has_failed] = episode.verdict;
      const double reward = -drill_.softness * std::log1p((wanted + manners) / drill_.softness) -
                            0.6 * stage.polish * std::min(manners + kJerkWeight * jerk[world], 5.0);
      const double after = has_failed ? stage.failure : worth[world];
      experience.advantage[row + world] =
          static_cast<float>(std::lerp(reward, after, stage.discount)) -
          experience.worth[row + world];
      tally.reward += reward;
      episode.steps_done = is_done ? episode.steps_done + 1 : 0;
      const bool ends = --episode.steps_left <= 0 || has_failed || episode.steps_done > held_steps;
      goes_on[step * kWorlds + world] = ends ? 0.0F : 1.0F;
      if (!ends) continue;
      if (!Drill::IsAid(episode.start)) {
        ++tally.episodes;
        tally.successes += !has_failed && episode.steps_done > held_steps / 2 ? 1 : 0;
      }
      Restart(world, stage);
      any_ended = true;
    }
    if (any_ended) worth = Worth(critic);
  }
  for (int step = steps - 2; step >= 0; --step) {
    const int row = first_row + step * kWorlds;
    experience.advantage.segment(row, kWorlds) +=
        static_cast<float>(stage.discount * kTraceDecay) *
        goes_on.segment(row - first_row, kWorlds) *
        experience.advantage.segment(row + kWorlds, kWorlds);
  }
  return tally;
}

}  // namespace thew::search
