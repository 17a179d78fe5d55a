#include "sim/recorder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/channels.h"
#include "sim/prop_channels.h"

namespace thew::sim {
namespace {

constexpr std::size_t kEventsPerCharacterSecond = 32;
constexpr double kRounding = 1e-7;  ///< Of a tick.

/// Grows by doubling, so that many small reservations cost no more than one large.
template <class T>
void MakeRoom(std::vector<T>& vector, std::size_t more) {
  const std::size_t needed = vector.size() + more;
  if (needed > vector.capacity()) vector.reserve(std::max(needed, 2 * vector.capacity()));
}

}  // namespace

Recorder::Recorder(const world::World& world, double rate)
    : rate_(rate), first_tick_(world.state().tick) {
  Require(rate > 0.0 && rate <= world::kTicksPerSecond, "rate must be above 0 and at most ",
          world::kTicksPerSecond, " frames a second, not ", rate);
  Mark(world);
}

Recorder::Sampler::Sampler(Sampling given)
    : sampling(std::move(given)), sums(sampling.size()), tick(sums), before(sums), last(sums) {}

template <class Visit>
void Recorder::EachTrack(const world::World& world, const Visit& visit) {
  const auto call = [&](int id, const auto& sampling_of, const auto& write) {
    auto sampler = samplers_.find(id);
    if (sampler == samplers_.end()) sampler = samplers_.emplace(id, sampling_of()).first;
    Frames::Track& track = frames_.tracks[id];
    track.frame_size = sampler->second.sampling.size();
    visit(sampler->second, track, write);
  };
  const world::Scene& scene = world.scene();
  for (int i = 0; i < std::ssize(scene.characters); ++i) {
    call(
        scene.characters[i].id, [&] { return SamplingOf(world.BodyOf(i)); },
        [&](std::span<double> frame, bool whole) { WriteFrame(View(world, i), frame, whole); });
  }
  for (int i = 0; i < std::ssize(scene.props); ++i) {
    call(
        scene.props[i].id, [&] { return SamplingOf(PropColumns(*scene.props[i].rigid)); },
        [&](std::span<double> frame, bool) { WritePropFrame(world, i, frame); });
  }
  for (int i = 0; i < std::ssize(scene.joints); ++i) {
    call(
        scene.joints[i].id, [] { return SamplingOf(JointColumns()); },
        [&](std::span<double> frame, bool) { WriteJointFrame(world, i, frame); });
  }
}

void Recorder::Reserve(const world::World& world, int ticks) {
  const world::Scene& scene = world.scene();
  const auto frames = static_cast<std::size_t>(ticks * rate_ * world::kTick) + 2;
  MakeRoom(frames_.times, frames);
  MakeRoom(frames_.events, kEventsPerCharacterSecond *
                               (scene.characters.size() + scene.props.size()) *
                               (ticks / world::kTicksPerSecond + 1));
  EachTrack(world, [&](Sampler&, Frames::Track& track, const auto&) {
    MakeRoom(track.values, frames * track.frame_size);
  });
  if (samplers_.size() == scene.characters.size() + scene.props.size() + scene.joints.size())
    return;
  std::erase_if(samplers_, [&](const auto& entry) {
    return std::max({scene.Find(entry.first), scene.FindProp(entry.first),
                     scene.FindJoint(entry.first)}) < 0;
  });
}

/// In ticks since the first frame.
double Recorder::DueAt(std::int64_t frame) const {
  const double due = static_cast<double>(frame) * world::kTicksPerSecond / rate_;
  return std::abs(due - std::round(due)) < kRounding ? std::round(due) : due;
}

void Recorder::AfterTick(const world::World& world) {
  frames_.events.insert(frames_.events.end(), world.events().begin(), world.events().end());
  const auto now = static_cast<double>(world.state().tick - first_tick_);
  const double due = DueAt(next_frame_);
  const bool takes = due <= now;
  const double share = takes ? due - (now - 1.0) : 1.0;
  next_frame_ += takes ? 1 : 0;
  const bool precedes = DueAt(next_frame_) < now + 1.0;  // A frame that falls inside the next tick.
  EachTrack(world, [&](Sampler& own, Frames::Track& track, const auto& write) {
    write(own.tick, takes || precedes);
    own.Fold(share);
    if (takes) own.Append(share, track);
    if (share < 1.0) own.Fold(1.0 - share);
    own.has_before = precedes;
    if (precedes) own.before = own.tick;
  });
  if (!takes) return;
  frames_.times.push_back((static_cast<double>(first_tick_) + due) / world::kTicksPerSecond);
  last_marked_ = share == 1.0 ? world.state().tick : -1;
}

void Recorder::Sampler::Fold(double share) {
  sampling.Fold(tick, share, ticks, sums);
  ticks += share;
}

void Recorder::Sampler::Append(double share, Frames::Track& track) {
  track.values.insert(track.values.end(), tick.begin(), tick.end());
  const std::span frame = std::span(track.values).last(tick.size());
  if (share < 1.0 && has_before) sampling.Interpolate(before, share, frame);
  if (ticks > 0.0) sampling.Finish(sums, std::exchange(ticks, 0.0), frame);
  sampling.Align(last, frame);
  std::ranges::copy(frame, last.begin());
}

void Recorder::Mark(const world::World& world) {
  if (std::exchange(last_marked_, world.state().tick) == world.state().tick) return;
  EachTrack(world, [](Sampler& own, Frames::Track& track, const auto& write) {
    write(own.tick, true);
    own.Append(1.0, track);
  });
  frames_.times.push_back(world.state().time());
}

Frames Recorder::Take() { return std::exchange(frames_, {}); }

}  // namespace thew::sim
