// Collects frames and events as a world ticks. It only reads the world.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/sampling.h"
#include "world/world.h"

namespace thew::sim {

/// Some consecutive frames of a recording. Take them whenever the cast changes, and each track
/// then has all of the frames or none.
struct Frames {
  struct Track {
    int frame_size = 0;
    std::vector<double> values;  ///< Frame after frame, each with every channel in turn.
  };
  std::vector<double> times;
  std::map<int, Track> tracks;  ///< By the id of a character, a prop or a joint.
  std::vector<world::Event> events;
};

class Recorder {
 public:
  /// Takes its first frame now, and others at even times, which may fall inside ticks.
  /// @param rate Frames a second, at most one for each tick.
  Recorder(const world::World& world, double rate);

  /// Makes room, so that the next `ticks` allocate nothing.
  void Reserve(const world::World& world, int ticks);
  void AfterTick(const world::World& world);
  /// Takes a frame now, unless this tick already has one.
  void Mark(const world::World& world);
  /// Hands over what has gathered since the last call.
  Frames Take();

 private:
  /// What is kept of one track from tick to tick.
  struct Sampler {
    explicit Sampler(Sampling given);
    void Fold(double share);
    /// Adds a frame that falls at `share` of the last tick.
    void Append(double share, Frames::Track& track);

    Sampling sampling;
    std::vector<double> sums;    ///< Since the last frame.
    std::vector<double> tick;    ///< The last one.
    std::vector<double> before;  ///< The one before that, if `has_before`.
    std::vector<double> last;    ///< The last frame.
    double ticks = 0.0;          ///< In `sums`.
    bool has_before = false;
  };

  /// Calls `visit(sampler, track, write)` for each character, prop and joint. `write(frame, whole)`
  /// fills in a frame of it, or at least the channels that are of an interval.
  template <class Visit>
  void EachTrack(const world::World& world, const Visit& visit);
  [[nodiscard]] double DueAt(std::int64_t frame) const;

  double rate_;
  std::int64_t first_tick_;
  std::int64_t next_frame_ = 1;
  std::int64_t last_marked_ = -1;
  std::map<int, Sampler> samplers_;  ///< By id.
  Frames frames_;
};

}  // namespace thew::sim
