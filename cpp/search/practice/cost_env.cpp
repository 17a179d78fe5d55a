#include "search/practice/cost_env.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/names.h"
#include "planning/body_params.h"

namespace thew::search {
namespace {

using planning::FieldOf;
using planning::Halves;
using planning::kHalfActions;
using planning::kLayout;

constexpr double kHeldFor = 1.0;        ///< s for which an aim is met before its episode ends.
constexpr float kWorstStrain = 1.5F;    ///< rad. A body that is strained more has blown up.
constexpr float kFastest = 30.0F;       ///< m/s. So has a faster one.
constexpr float kWorstGrip = 100.0F;    ///< And one whose grips bear so many times too much.
constexpr double kWorstCost = 1e6;      ///< Of a second. A float has no digits left for the rest.
constexpr double kMannersWeight = 0.6;  ///< That which polish adds.
constexpr double kMostManners = 5.0;
constexpr double kJerkWeight = 0.006;
constexpr double kJoltsPerSecond = 0.4;
constexpr double kJolt = 0.15;     ///< m/s.
constexpr double kRecently = 0.7;  ///< s.

}  // namespace

CostEnv::CostEnv(const planning::SkillSpec& spec, const std::vector<BodySample>& samples,
                 const EnvConfig& config, const Curriculum& curriculum, Noise noise)
    : spec_(spec),
      config_(config),
      curriculum_(curriculum),
      rng_(noise.Branch(0)),
      starts_(samples, spec.cost, config, Rng(noise.Branch(1))),
      batch_(starts_.topology(), kWorlds),
      single_(starts_.topology(), 1, planning::Kernels().front()),
      bound_(spec, *samples.front().body, starts_.topology()),
      episodes_(kWorlds),
      observations_(spec.policy.MakeValues(kWorlds).front()) {
  std::size_t longest = bound_.program().instructions().size();
  if (config.aids) {
    const planning::Cost& aids = config.aids->spec().cost;
    aids_.emplace(aids.formula, aids.cues[0], *samples.front().body, starts_.topology());
    longest = std::max(longest, aids_->instructions().size());
  }
  registers_ = planning::LaneMemory(longest * batch_.width());
  TakeTally();
  // The first episodes are cut short, so that they do not all end together.
  for (int world = 0; world < kWorlds; ++world) {
    Restart(world);
    Episode& episode = episodes_[world];
    episode.steps_left = 1 + rng_.Below(std::max(episode.steps_left, 1));
    episode.counts = false;
  }
}

CostEnv::Tally CostEnv::TakeTally() {
  return std::exchange(tally_, {.terms = std::vector<double>(bound_.term_count())});
}

void CostEnv::Observe(planning::Batch& batch, int pack, int first) {
  const int width = batch.width();
  if (aids_) batch.Run(pack, aids_->instructions(), registers_);
  for (int lane = 0; lane < width; ++lane) {
    const auto aid = [&](int which, float least, float most) {
      if (!aids_) return 1.0F;
      const float value = registers_.data()[aids_->register_of(which) * width + lane];
      return std::isnan(value) ? 1.0F : std::clamp(value, least, most);
    };
    Episode& episode = episodes_[first + lane];
    episode.boldness = aid(EnvConfig::kBoldness, 0.1F, 10.0F);
    batch.Set(pack * width + lane, FieldOf(kLayout.around.harness),
              static_cast<float>(episode.harness) * aid(EnvConfig::kHarness, 0.0F, 1.0F));
  }
  batch.Run(pack, bound_.program().instructions(), registers_);
  for (int lane = 0; lane < width; ++lane)
    bound_.Observe({registers_.data() + lane, width},
                   {&observations_[0](first + lane, 0), &observations_[1](first + lane, 0)});
}

void CostEnv::Restart(int world) {
  planning::World<float> fresh{};
  const EnvConfig::Start start = starts_.Draw(rng_, fresh);
  episodes_[world] = {
      .counts = !EnvConfig::IsAid(start),
      .steps_left = static_cast<int>(config_.seconds[start] / (spec_.period * planning::kTick)),
      .harness = std::max(curriculum_.harness * rng_.Between(-0.1, 1.0), 0.0)};
  single_.Set(0, FieldOf(kLayout), fresh);
  single_.Advance(0, {}, 0);
  Observe(single_, 0, world);
  batch_.Set(world, FieldOf(kLayout), single_.Get(0, FieldOf(kLayout)));
}

void CostEnv::Jolt(int world) {
  if (!rng_.Chance(kJoltsPerSecond * spec_.period * planning::kTick)) return;
  planning::Triple<float> velocity = batch_.Get(world, FieldOf(kLayout.state.velocity));
  velocity.x += static_cast<float>(config_.variety * kJolt * rng_.Normal());
  velocity.y += static_cast<float>(config_.variety * kJolt * rng_.Normal());
  batch_.Set(world, FieldOf(kLayout.state.velocity), velocity);
}

void CostEnv::Judge(const planning::LaneResults& results, int world) {
  planning::BoundSkill::Verdict& verdict = episodes_[world].verdict = bound_.Judge(results);
  const auto means = batch_.Get(world, FieldOf(kLayout.readings.means));
  const Vec3 velocity = planning::ToVec3(batch_.Get(world, FieldOf(kLayout.readings.com_velocity)));
  const bool is_sound = means.strain < kWorstStrain && velocity.norm() < kFastest &&
                        means.grip_loads[kLeft] + means.grip_loads[kRight] < kWorstGrip;
  if (!is_sound) {
    verdict = {.wanted = static_cast<float>(10.0 * config_.softness), .has_failed = true};
    return;
  }
  for (int term = 0; term < bound_.term_count(); ++term) {
    const float rate = bound_.Term(results, term);
    const std::string& name = spec_.cost.terms[term].name;
    Require(std::isfinite(rate), "the term ", Quoted(name), " came to ", rate,
            "; look for a division by zero, or the logarithm or root of a negative number");
    Require(rate < kWorstCost, "the term ", Quoted(name), " came to ", rate,
            " a second, which is too large to learn from; use metres, or a lower weight");
    tally_.terms[term] += rate;
  }
  ++tally_.actions;
}

VecEnv::Outcome CostEnv::Conclude(int world, double jerk) {
  Episode& episode = episodes_[world];
  const auto& [wanted, manners, is_done, has_failed] = episode.verdict;
  const double period = spec_.period * planning::kTick;
  const double reward =
      -config_.softness * std::log1p((wanted + manners) / config_.softness) -
      kMannersWeight * curriculum_.polish * std::min(manners + kJerkWeight * jerk, kMostManners);
  episode.recent_reward += LagShare(period, kRecently) * (reward - episode.recent_reward);
  episode.hardest = std::min(episode.hardest, episode.recent_reward);
  episode.steps_done = is_done ? episode.steps_done + 1 : 0;
  episode.has_succeeded |= episode.steps_done * period >= planning::Cost::kDoneFor;

  const auto failure = static_cast<float>(curriculum_.failure);
  Outcome outcome{static_cast<float>(reward), Ending::kNone, failure, failure};
  if (--episode.steps_left > 0 && !has_failed && episode.steps_done * period <= kHeldFor)
    return outcome;
  outcome.ending = has_failed ? Ending::kFailed : Ending::kTruncated;
  if (!has_failed) tally_.hardest = std::min(tally_.hardest, episode.hardest);
  tally_.episodes += episode.counts ? 1 : 0;
  tally_.successes += episode.counts && episode.has_succeeded && !has_failed ? 1 : 0;
  Restart(world);
  return outcome;
}

void CostEnv::Step(const Halves& actions, const Halves& means,
                   std::span<Outcome, kWorlds> outcomes) {
  std::array<double, kWorlds> jerks{};
  for (int world = 0; world < kWorlds; ++world) {
    const auto last = batch_.Get(world, FieldOf(kLayout.state.actions));
    for (int i = 0; i < planning::kActionCount; ++i) {
      if (bound_.Uses(i))
        jerks[world] += Square(means[i / kHalfActions](world, i % kHalfActions) - last[i]);
    }
    Jolt(world);
  }
  const int width = batch_.width();
  for (int pack = 0, first = 0; first < kWorlds; ++pack, first += width) {
    bound_.Act({&actions[0](first, 0), &actions[1](first, 0)}, batch_.PackAt(pack), width);
    batch_.Advance(pack, {.dt = static_cast<float>(config_.stride * planning::kTick)},
                   spec_.period / config_.stride);
    Observe(batch_, pack, first);
    for (int lane = 0; lane < width; ++lane) Judge({registers_.data() + lane, width}, first + lane);
  }
  for (int world = 0; world < kWorlds; ++world) outcomes[world] = Conclude(world, jerks[world]);
}

}  // namespace thew::search
