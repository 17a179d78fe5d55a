#include "search/athlete/athlete_env.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "planning/athlete/limits.h"
#include "planning/body_params.h"

namespace thew::search {
namespace {

using namespace planning::athlete;
using planning::FieldOf;
using planning::Halves;
using planning::kLayout;

constexpr int kMomentActions = 24;  ///< Between the moments that are kept for a retry.
constexpr int kMostRetries = 2;
constexpr double kStumbling = 0.2;  ///< The share of the starts on level ground.
/// The share of the others that are one jump from the solve's own stance, and their length in s.
constexpr double kOneJump = 0.4;
constexpr double kOneJumpLasts = 2.6;
constexpr double kPushEvery = 8.0;   ///< s.
constexpr double kPushTime = 0.2;    ///< s.
constexpr double kJumpAgain = 1.3;   ///< s.
constexpr double kCallingOff = 0.3;  ///< Jumps a second, until so many seconds after each.
constexpr double kCalledOffBy = 0.35;
/// The solve moves a lent arm harder than the reflex does, so the chest is also jostled. N/kg.
constexpr double kJostle = 0.6;
/// Feet that go this deep into each other's margins may trip, m, and at the second often do.
constexpr std::array kTripping{0.022, 0.06};
constexpr float kTellingSlip = 0.03F;  ///< The term `kSlip` from which it feels the friction.

}  // namespace

AthleteEnv::AthleteEnv(const Roster& roster, const AthleteConfig& config, bool is_rough,
                       Noise noise, const planning::Kernel& kernel)
    : roster_(roster),
      config_(config),
      is_rough_(is_rough),
      batch_(roster.topology(), kWorlds, kernel),
      terms_(static_cast<std::size_t>(kTermCount) * kernel.width),
      episodes_(kWorlds),
      observations_{planning::Rows(kWorlds, kObservations), planning::Rows(kWorlds, kObservations)},
      sums_(kWorlds) {
  for (int world = 0; world < kWorlds; ++world) {
    rngs_.emplace_back(noise.Branch(world));
    Restart(world);
    Command(world);
  }
  for (int pack = 0; pack < batch_.pack_count(); ++pack) {
    batch_.Advance(pack, {}, 0);
    Observe(pack);
  }
}

AthleteEnv::Terms AthleteEnv::TakeTerms() {
  Terms means{};
  for (Terms& sums : sums_) {
    for (int i = 0; i < kTermCount; ++i)
      means[i] += std::exchange(sums[i], 0.0) / (kWorlds * std::max(steps_, 1));
  }
  steps_ = 0;
  return means;
}

void AthleteEnv::Restart(int world) {
  Rng& rng = rngs_[world];
  const auto any_of = [&](const auto& all) -> const auto& {
    return all[rng.Below(static_cast<int>(all.size()))];
  };
  const Roster::Member& member = any_of(roster_.members());
  const bool stumbles =
      !is_rough_ && !member.stumbles.empty() && rng.Chance(kStumbling * config_.variety);
  planning::World<float> fresh{.body = member.params,
                               .state = stumbles ? any_of(member.stumbles) : member.standing};
  roster_.Vary(config_.variety, rng, fresh);
  Episode& episode = episodes_[world];
  episode.member = &member;
  episode.circumstances = DrawCircumstances(config_, roster_.topology(), is_rough_, rng, fresh);
  episode.script = {.move_left = stumbles          ? rng.Between(0.5, 2)
                                 : rng.Chance(0.5) ? 0.0
                                                   : rng.Between(0, 1)};
  episode.retries = 0;
  episode.is_one_jump = !is_rough_ && !stumbles && rng.Chance(kOneJump * config_.variety);
  if (episode.is_one_jump)
    episode.script = {.move_left = kOneJumpLasts, .posture_left = kOneJumpLasts};

  const double heading =
      is_rough_ && rng.Chance(0.7) ? rng.Between(-0.3, 0.3) : rng.Between(-kPi, kPi);
  planning::State<float>& state = fresh.state;
  const Quat turn = Turn(heading, Vec3::UnitZ());
  const auto& [w, x, y, z] = state.orientation;
  const Eigen::Quaternionf turned = (turn * Quat(w, x, y, z)).cast<float>();
  state.orientation = {turned.w(), turned.x(), turned.y(), turned.z()};
  state.velocity = planning::ToTriple(turn * planning::ToVec3(state.velocity));
  state.spin = planning::ToTriple(turn * planning::ToVec3(state.spin));
  const planning::Course<float>& course = fresh.around.course;
  const float on_top = rng.Chance(0.5) ? 1.0F : 0.0F;
  state.place.x = static_cast<float>(rng.Between(-0.3, 0.3)) +
                  on_top * (course.count * course.run + course.flat);
  state.place.z += on_top * course.rise * course.count + course.bump;
  batch_.Set(world, FieldOf(kLayout), fresh);
}

void AthleteEnv::Retry(int world) {
  Episode& episode = episodes_[world];
  if (episode.script.age < 2 * kMomentActions + 12 || episode.retries >= kMostRetries ||
      !rngs_[world].Chance(config_.retrying))
    return Restart(world);
  const Moment& moment = episode.earlier[1] = episode.earlier[0];
  episode.script = moment.script;
  ++episode.retries;
  batch_.Set(world, FieldOf(kLayout.state), moment.state);
  batch_.Set(world, FieldOf(kLayout.athlete), moment.athlete);
}

bool AthleteEnv::Command(int world) {
  Rng& rng = rngs_[world];
  Episode& episode = episodes_[world];
  Script& script = episode.script;
  auto command = batch_.Get(world, FieldOf(kLayout.athlete.command));
  bool is_new = false;
  script.move_left -= kPeriod;
  if (script.move_left < 0.0) {
    script.move_left = DrawMove(config_, batch_.Get(world, FieldOf(kLayout.around)), rng, command);
    is_new = true;
  }
  script.posture_left -= kPeriod;
  if (script.posture_left < 0.0) {
    is_new |= DrawPosture(config_, rng, command);
    script.posture_left = rng.Between(0.4, 4);
  }
  const float since_jump =
      script.age > 0 ? batch_.Get(world, FieldOf(kLayout.athlete.memory.since_jump)) : 2.0F;
  const bool jumps =
      episode.is_one_jump
          ? script.age == 0
          : since_jump > kJumpAgain && rng.Chance(episode.circumstances.jumpiness * kPeriod);
  command.jump =
      jumps ? static_cast<float>(std::min(rng.Between(kJumps[0], 1.7 * kJumps[1]), kJumps[1])) : 0;
  const bool calls_off = since_jump < kCalledOffBy && rng.Chance(kCallingOff * kPeriod);
  if (calls_off) command.jump = -1.0F;
  script.arms_left -= kPeriod;
  if (script.arms_left < 0.0) {
    const planning::BodyParams<float>& body = episode.member->params;
    const bool has_both = body.grips[kLeft].share + body.grips[kRight].share > 0.0F;
    for (int side = 0; side < 2; ++side) {
      if (script.age > 0 && !rng.Chance(0.3)) continue;
      const bool is_lent = has_both || body.held_masses[side] > 0.0F || rng.Chance(config_.lending);
      command.lent[side] = is_lent ? 1.0F : 0.0F;
    }
    script.pose = rng.Below(static_cast<int>(episode.member->poses.size()));
    script.arms_left = rng.Chance(0.5) ? rng.Between(0.2, 0.6) : rng.Between(0.6, 3);
  }
  batch_.Set(world, FieldOf(kLayout.athlete.command), command);

  script.push_left -= kPeriod;
  if (script.push_left < 0.01) script.push.setZero();
  const bool pushes = rng.Chance(kPeriod / kPushEvery);
  if (pushes) {
    const double speed = config_.push * rng.Between(0, 1) * rng.Between(0.5, 1);
    script.push =
        Rotate(rng.Between(-kPi, kPi), {speed * episode.member->params.mass / kPushTime, 0.0});
    script.push_left = kPushTime;
  }
  return is_new || jumps || calls_off || pushes;
}

void AthleteEnv::MoveArms(int world) {
  using Angles = std::array<float, kArmAxes>;
  const Episode& episode = episodes_[world];
  for (const int side : {kLeft, kRight}) {
    if (batch_.Get(world, FieldOf(kLayout.athlete.command.lent[side])) == 0.0F) continue;
    const Angles& pose = episode.member->poses[episode.script.pose][side];
    Angles aims = batch_.Get(
        world, planning::Field<Angles>{FieldOf(kLayout.state.targets[kArms[side]]).first});
    for (int k = 0; k < kArmAxes; ++k)
      aims[k] += std::clamp(0.5F * (pose[k] - aims[k]), -0.3F, 0.3F);
    batch_.Set(world, planning::Field<Angles>{FieldOf(kLayout.state.aims[kArms[side]]).first},
               aims);
  }
}

void AthleteEnv::Disturb(int world) {
  Rng& rng = rngs_[world];
  Episode& episode = episodes_[world];
  Script& script = episode.script;
  const auto lent = batch_.Get(world, FieldOf(kLayout.athlete.command.lent));
  const double size =
      config_.variety * (lent[kLeft] + lent[kRight] + 0.3) * kJostle * episode.member->params.mass;
  for (double& each : script.jostle) each += 0.25 * (size * rng.Normal() - each);
  const Vec2 push = script.push + script.jostle;
  batch_.Set(world, FieldOf(kLayout.around.push), planning::ToTriple(Vec3(push.x(), push.y(), 0)));
  if (const Circumstances& lasting = episode.circumstances; lasting.haul_rate > 0.0) {
    const double share = std::sin(lasting.haul_rate * script.age * kPeriod);
    batch_.Set(world, FieldOf(kLayout.around.haul),
               planning::ToTriple(share * planning::ToVec3(lasting.haul)));
  }
}

VecEnv::Outcome AthleteEnv::Judge(int world, Terms& terms) {
  Rng& rng = rngs_[world];
  const double tripping = (terms[kOverlap] - kTripping[0]) / (kTripping[1] - kTripping[0]);
  if (rng.Chance(0.25 * config_.variety * std::min(tripping, 1.0))) terms[kFallen] = 1.0;
  std::array<double, 2> costs{};
  for (int i = 0; i < kTermCount; ++i) {
    costs[i < kFirstOfStyle ? 0 : 1] += config_.weights[i] * terms[i];
    sums_[world][i] += terms[i];
  }
  if (terms[kSlip] > kTellingSlip) {
    const float error = 0.3F * batch_.Get(world, FieldOf(kLayout.around.slickness));
    for (const auto field : {FieldOf(kLayout.around.friction), FieldOf(kLayout.around.slickness)})
      batch_.Set(world, field, batch_.Get(world, field) - error);
  }

  // After a fall it costs at most what is ordinary for the command, or the fall would count twice.
  const float asked = batch_.Get(world, FieldOf(kLayout.athlete.command.forward));
  Outcome outcome{.reward = static_cast<float>(-costs[0] - 2.0 * std::log1p(0.5 * costs[1])),
                  .lowest_after = -2.5F - 0.6F * std::abs(asked),
                  .highest_after = std::numeric_limits<float>::max()};
  if (terms[kFallen] > 0.0) {
    outcome.ending = Ending::kFailed;
    Retry(world);
  } else if (episodes_[world].is_one_jump ? episodes_[world].script.move_left < kPeriod
                                          : rng.Chance(kPeriod / config_.life)) {
    outcome.ending = Ending::kTruncated;
    Restart(world);
  } else if (Episode& episode = episodes_[world]; ++episode.script.age % kMomentActions == 0) {
    episode.earlier = {episode.earlier[1],
                       {episode.script, batch_.Get(world, FieldOf(kLayout.state)),
                        batch_.Get(world, FieldOf(kLayout.athlete))}};
  }
  return outcome;
}

void AthleteEnv::Observe(int pack) {
  const int first = pack * batch_.width();
  const planning::AthleteKernel& kernel = batch_.kernel().athlete;
  kernel.remember(batch_.PackAt(pack), {}, 0.0);
  kernel.observe(batch_.PackAt(pack), {},
                 {&observations_[0](first, 0), &observations_[1](first, 0)});
}

void AthleteEnv::Step(const Halves& actions, const Halves& /*means*/,
                      std::span<Outcome, kWorlds> outcomes) {
  const int width = batch_.width();
  const planning::AthleteKernel& kernel = batch_.kernel().athlete;
  for (int pack = 0, first = 0; first < kWorlds; ++pack, first += width) {
    std::array<double, kWorlds> jerks{};
    for (int world = first; world < first + width; ++world) {
      const auto last = batch_.Get(world, FieldOf(kLayout.state.actions));
      for (int k = 0; k < kUsedActions; ++k)
        jerks[world] += Square(actions[0](world, k) - last[k]) +
                        Square(actions[1](world, k) - last[planning::kHalfActions + k]);
    }
    kernel.act(batch_.PackAt(pack), {&actions[0](first, 0), &actions[1](first, 0)});
    for (int world = first; world < first + width; ++world) {
      MoveArms(world);
      Disturb(world);
    }
    kernel.step(batch_.PackAt(pack), terms_.data());

    bool has_moved = false;
    for (int lane = 0, world = first; lane < width; ++lane, ++world) {
      Terms terms;
      for (int i = 0; i < kTermCount; ++i) terms[i] = terms_.data()[i * width + lane];
      terms[kJerk] = std::min(jerks[world], 100.0);
      Outcome& outcome = outcomes[world] = Judge(world, terms);
      has_moved |= outcome.ending != Ending::kNone;
      if (Command(world) && outcome.ending == Ending::kNone) outcome.ending = Ending::kLuck;
    }
    if (has_moved) batch_.Advance(pack, {}, 0);
    Observe(pack);
  }
  ++steps_;
}

}  // namespace thew::search
