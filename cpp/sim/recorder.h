// Collects frames and events as a world ticks. It only reads the world.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "world/world.h"

namespace thew {

/// Some consecutive frames of a recording. Take them whenever the cast changes, and each track
/// then has all of the frames or none.
struct Frames {
  struct Track {
    int frame_size = 0;
    std::vector<double> values;  ///< Frame after frame, each with every channel in turn.
  };
  std::vector<double> times;
  std::map<int, Track> tracks;  ///< By the id of a character, a prop or a joint.
  std::vector<Event> events;
};

class Recorder {
 public:
  /// Takes its first frame now. @param rate Frames a second, at most one for each tick.
  Recorder(const World& world, double rate);

  /// Makes room, so that the next `ticks` allocate nothing.
  void Reserve(const World& world, int ticks);
  void AfterTick(const World& world);
  /// Takes a frame now, unless this tick already has one.
  void Mark(const World& world);
  /// Hands over what has gathered since the last call.
  Frames Take();

 private:
  Frames::Track& TrackOf(const World& world, int index);
  /// Calls `visit(track, write)` for each prop and joint. `write(frame)` fills in a frame of it.
  template <class Visit>
  void EachPropTrack(const World& world, const Visit& visit);

  double rate_;
  std::int64_t first_tick_;
  std::int64_t last_marked_ = -1;
  std::map<int, AuditResult> worst_;  ///< Since the last frame, by character id.
  Frames frames_;
};

}  // namespace thew
