#include "search/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "search/reduced_model.h"
#include "world/flat_state.h"

namespace thew::search {
namespace {

constexpr double kTooLate = 0.03;  ///< s before a threat, after which no change of mind can tell.
constexpr double kTimeToStep = 0.22;  ///< s.
constexpr double kBolder = 2.4;       ///< Scales the reduced model's darts, for one candidate.

int TicksIn(double seconds) { return static_cast<int>(std::ceil(seconds / world::kTick)); }

}  // namespace

void Search::Pending::Visit(Archive& archive) {
  archive.Integer("threat", threat, 0, std::numeric_limits<int>::max());
  archive.Integer("ticks", ticks, 1, kLongest);
  archive.Integer("delay", delay, 1, kLongest);
  archive.Group("choice", choice);
  Require(choice.count > 0, "snapshot: a search has no candidates");
}

void Search::Visit(Archive& archive) {
  archive.Integer("rested", rested_, std::int64_t{0}, std::int64_t{1} << 53U);
  archive.Group("pending", pending_);
  if (!pending_) return;
  struct Start {
    Search& search;
    void Visit(Archive& inner) const { search.start_.Visit(inner, search.prediction_.scene()); }
  } start{*this};
  archive.Group("start", start);
  world::CheckState(prediction_.scene(), start_);
}

void Search::Refit(const world::World& world, int index) {
  if (!prediction_.Fit(world, index)) return;
  pending_.reset();
  lanes_.clear();
  start_ = world::BlankState(prediction_.scene());
  start_.characters[0].sight.Reserve(world::Sight::kMostTracks);
  scale_.emplace(world.BodyOf(index));
}

std::size_t Search::FrameRoom() const {
  return static_cast<std::size_t>(observer_.size) * observer_.FrameCount(kLongest);
}

void Search::Observe(const Observer& observer) {
  if (observer == observer_) return;
  observer_ = observer;
  frames_.assign(FrameRoom() * world::Choice::kMost, 0.0);
  std::ranges::fill(lanes_, Lane{});
  kept_ticks_ = 0;
}

std::span<const double> Search::Frames(int candidate) const {
  if (kept_ticks_ == 0) return {};
  return std::span(frames_).subspan(
      candidate * FrameRoom(),
      static_cast<std::size_t>(observer_.size) * observer_.FrameCount(kept_ticks_));
}

void Search::Review(world::World& world, int index, int threads) {
  Refit(world, index);
  const world::CharacterState& state = world.state().characters[index];
  const control::Evasion evasion = state.evasion();
  const bool refined = state.advice.IsFor(evasion);
  // A user's skill has the legs, so no dodge would be carried out.
  const bool answers = evasion.left > 0.0 && evasion.threat != control::Evasion::kNone &&
                       state.intents.skill() == nullptr;
  if (pending_ && (!answers || !refined || evasion.threat != pending_->threat)) pending_.reset();
  if (state.gains.Of<control::EvadeGains>().search_budget < 1.0 && !pending_) return;

  // The worlds are built ahead of the first threat.
  const int count = std::min(threads, world::Choice::kMost);
  prediction_.Open(world, index, count);
  if (std::ssize(lanes_) != count) lanes_.assign(count, Lane{});
  if (answers && !pending_ && evasion.due > kTooLate && (!refined || world.state().tick >= rested_))
    Begin(world, index);
}

void Search::Begin(world::World& world, int index) {
  const world::CharacterState& state = world.state().characters[index];
  const control::Evasion evasion = state.evasion();
  const bool refined = state.advice.IsFor(evasion);
  const sense::Percept percept = world.Perceive(index);
  const control::GainSet fitted = scale_->Apply(state.gains, control::WithHands({}, percept.held));
  SearchGains gains(fitted);
  const std::int64_t now = world.state().tick;
  const double budget = std::floor(gains.search_budget);
  Pending pending{.threat = evasion.threat,
                  .ticks = std::min(TicksIn(evasion.due + gains.search_beyond), kLongest)};
  world::Choice& choice = pending.choice;
  const int patience = TicksIn(gains.search_patience);
  // With little time left, it confirms fewer.
  const int wait = std::min(patience, static_cast<int>((evasion.due - kTooLate) / world::kTick));
  choice.count = std::min(static_cast<int>((budget * wait - kReducedModelSteps) / pending.ticks),
                          world::Choice::kMost);
  pending.delay = std::clamp(
      static_cast<int>(std::ceil((choice.count * pending.ticks + kReducedModelSteps) / budget)), 1,
      kLongest);

  std::array<control::Dodge, world::Choice::kMost> screened;
  ReducedModel(percept, world.BodyOf(index), gains, state).Screen(now, screened);
  const bool confirms = choice.count > 1;
  // The reduced model's best is better than the derived dodge, but not than one that is confirmed.
  const control::Dodge former = evasion.dodge;
  const bool first = !refined;
  if (first) world.SetDodge(index, screened[0]);
  rested_ = now + (confirms ? pending.delay : patience);
  if (!confirms) return;

  choice.dodges.row(0) = state.evasion().dodge.Packed();
  for (int i = 1; i < choice.count; ++i)
    choice.dodges.row(i) = screened[first ? i : i - 1].Packed();
  if (first) choice.dodges.row(choice.count - 1) = former.Packed();
  // The reduced model is wary of steps. Only a rollout can tell whether one would do.
  if (choice.count > 2 && evasion.due > kTimeToStep) {
    gains.sketch_speed *= kBolder;
    gains.sketch_push *= kBolder;
    ReducedModel(percept, world.BodyOf(index), gains, state)
        .Screen(now, std::span(screened).first(1));
    choice.dodges.row(choice.count - (first ? 2 : 1)) = screened[0].Packed();
  }
  prediction_.Capture(world, index, start_);
  pending_ = pending;
  std::ranges::fill(lanes_, Lane{});
}

void Search::Work(int lane, std::int64_t tick) {
  if (!pending_) return;
  const Pending& pending = *pending_;
  Lane& own = lanes_[lane];
  const int stride = static_cast<int>(lanes_.size());
  const int share = (pending.choice.count - lane + stride - 1) / stride * pending.ticks;
  const auto passed =
      static_cast<int>(std::clamp<std::int64_t>(tick - start_.tick, 0, pending.delay));
  const int goal = share * passed / pending.delay;
  while (own.spent < goal) {
    if (own.candidate < 0 || own.rollout.done()) {
      own.candidate = own.candidate < 0 ? lane : own.candidate + stride;
      const std::span<double> frames =
          std::span(frames_).subspan(own.candidate * FrameRoom(), FrameRoom());
      std::ranges::fill(frames, std::numeric_limits<double>::quiet_NaN());
      own.rollout.Begin(prediction_.lane(lane), start_,
                        {.ticks = pending.ticks,
                         .dodge = control::Dodge::From(pending.choice.dodges.row(own.candidate)),
                         .delay = pending.delay,
                         .frames = frames},
                        observer_);
    }
    own.spent += own.rollout.Advance(goal - own.spent);
    if (!own.rollout.done()) continue;
    own.spent = (own.candidate / stride + 1) * pending.ticks;  // Even if it failed early.
    results_.terms.row(own.candidate) = own.rollout.terms().Packed();
    results_.heads.row(own.candidate) = own.rollout.head();
  }
}

void Search::Conclude(world::World& world, int index) {
  if (!pending_ || world.state().tick < start_.tick + pending_->delay) return;
  const auto& gains = world.state().characters[index].gains.Of<control::EvadeGains>();
  world::Choice choice = pending_->choice;
  choice.tick = world.state().tick;
  choice.terms.topRows(choice.count) = results_.terms.topRows(choice.count);
  choice.heads.topRows(choice.count) = results_.heads.topRows(choice.count);
  Eigen::Matrix<double, world::Choice::kMost, 1> scores =
      choice.terms * world::Terms::WeightsOf(gains).Packed();
  scores[0] += gains.search_loyalty;
  scores.head(choice.count).maxCoeff(&choice.chosen);
  kept_ticks_ = pending_->ticks;
  pending_.reset();
  world.SetDodge(index, control::Dodge::From(choice.dodges.row(choice.chosen)));
  world.SetChoice(index, choice);
}

}  // namespace thew::search
