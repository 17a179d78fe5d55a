// A character's eye: what it notices now, and when that reaches its controller.
#pragma once

#include <vector>

#include "sense/track.h"

namespace thew::world {

struct TickContext;

struct Sight {
  static constexpr int kMostTracks = 16;
  static constexpr int kTicksPerGlance = 4;
  static constexpr int kMostGlances = 26;  ///< That are on their way, at the longest delay.

  std::vector<sense::Track> tracks;  ///< What it knows.
  std::vector<sense::Track>
      coming;             ///< What it will know, oldest first. No planner is given these.
  double searched = 0.0;  ///< See `Vision`.
  bool opened = false;

  /// Makes room, so that looking at a scene of this many things allocates nothing.
  void Reserve(int things);
  void Forget(int id);
  void Visit(Archive& archive) {
    archive.List("tracks", tracks, kMostTracks);
    archive.List("coming", coming, kMostTracks * kMostGlances);
    archive.Field("searched", searched);
    archive.Field("opened", opened);
  }
};

/// Notes what is in view, and passes on what it noted long enough ago. At its first glance, it
/// knows at once whatever is in view and still: that has been there for a while.
void Glance(const TickContext& context, int index);

}  // namespace thew::world
