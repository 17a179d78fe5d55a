#include "sim/recorder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/channels.h"
#include "sim/prop_channels.h"

namespace thew {
namespace {

constexpr std::size_t kEventsPerCharacterSecond = 32;

/// Grows by doubling, so that many small reservations cost no more than one large.
template <class T>
void MakeRoom(std::vector<T>& vector, std::size_t more) {
  const std::size_t needed = vector.size() + more;
  if (needed > vector.capacity()) vector.reserve(std::max(needed, 2 * vector.capacity()));
}

}  // namespace

Recorder::Recorder(const World& world, double rate) : rate_(rate), first_tick_(world.state().tick) {
  Require(rate > 0.0 && rate <= kTicksPerSecond, "rate must be above 0 and at most ",
          kTicksPerSecond, " frames a second, not ", rate);
  Mark(world);
}

Frames::Track& Recorder::TrackOf(const World& world, int index) {
  const auto [entry, added] = frames_.tracks.try_emplace(world.scene().characters[index].id);
  if (added) entry->second.frame_size = FrameSize(world.BodyOf(index));
  return entry->second;
}

template <class Visit>
void Recorder::EachPropTrack(const World& world, const Visit& visit) {
  const auto track = [&](int id, int size) -> Frames::Track& {
    return frames_.tracks.try_emplace(id, Frames::Track{.frame_size = size}).first->second;
  };
  const Scene& scene = world.scene();
  for (int i = 0; i < std::ssize(scene.props); ++i) {
    visit(track(scene.props[i].id, PropFrameSize(*scene.props[i].rigid)),
          [&](std::span<double> frame) { WritePropFrame(world, i, frame); });
  }
  for (int i = 0; i < std::ssize(scene.joints); ++i) {
    visit(track(scene.joints[i].id, kJointFrameSize),
          [&](std::span<double> frame) { WriteJointFrame(world, i, frame); });
  }
}

void Recorder::Reserve(const World& world, int ticks) {
  const auto frames = static_cast<std::size_t>(ticks * rate_ * kTick) + 2;
  const std::vector<Character>& characters = world.scene().characters;
  MakeRoom(frames_.times, frames);
  MakeRoom(frames_.events, kEventsPerCharacterSecond *
                               (characters.size() + world.scene().props.size()) *
                               (ticks / kTicksPerSecond + 1));
  for (int i = 0; i < std::ssize(characters); ++i) {
    Frames::Track& track = TrackOf(world, i);
    MakeRoom(track.values, frames * track.frame_size);
    worst_.try_emplace(characters[i].id);
  }
  EachPropTrack(world, [&](Frames::Track& track, const auto&) {
    MakeRoom(track.values, frames * track.frame_size);
  });
}

void Recorder::AfterTick(const World& world) {
  frames_.events.insert(frames_.events.end(), world.events().begin(), world.events().end());
  for (int i = 0; i < std::ssize(world.scene().characters); ++i) {
    AuditResult& worst = worst_[world.scene().characters[i].id];
    for (const auto field : {&AuditResult::force, &AuditResult::torque, &AuditResult::shift,
                             &AuditResult::integration}) {
      worst.*field = std::max(worst.*field, world.Report(i).audit.*field);
    }
  }
  const auto frames_due = [&](std::int64_t tick) {
    return std::floor(static_cast<double>(tick - first_tick_) * rate_ / kTicksPerSecond);
  };
  const std::int64_t tick = world.state().tick;
  if (frames_due(tick) > frames_due(tick - 1)) Mark(world);
}

void Recorder::Mark(const World& world) {
  if (last_marked_ == world.state().tick) return;
  last_marked_ = world.state().tick;
  for (int i = 0; i < std::ssize(world.scene().characters); ++i) {
    View view(world, i);
    view.audit = std::exchange(worst_[world.scene().characters[i].id], {});
    Frames::Track& track = TrackOf(world, i);
    track.values.resize(track.values.size() + track.frame_size);
    WriteFrame(view, std::span(track.values).last(track.frame_size));
  }
  EachPropTrack(world, [](Frames::Track& track, const auto& write) {
    track.values.resize(track.values.size() + track.frame_size);
    write(std::span(track.values).last(track.frame_size));
  });
  frames_.times.push_back(world.state().time());
}

Frames Recorder::Take() { return std::exchange(frames_, {}); }

}  // namespace thew
