// One possible future, in full physics under the real controller, and its score by terms.
#pragma once

#include <optional>
#include <span>

#include "control/threat.h"
#include "search/search_gains.h"
#include "world/world.h"

namespace thew::search {

/// Writes the frames of a world's first character.
struct Observer {
  /// Called after each of a frame's `ticks`, which is the last if `ends`. The first frame has none.
  void (*write)(const world::World& world, int ticks, bool ends, std::span<double> frame) = nullptr;
  int (*size_for)(const body::Body& body) = nullptr;
  int size = 0;    ///< Of a frame.
  int stride = 1;  ///< Ticks from one to the next.

  bool operator==(const Observer&) const = default;

  /// With the size of this body's frames, which changes with its armour.
  [[nodiscard]] Observer FittedTo(const body::Body& body) const {
    return {write, size_for, size_for(body), stride};
  }
  [[nodiscard]] int FrameCount(int ticks) const { return ticks / stride + 1; }
};

/// What a rollout tries.
struct Trial {
  int ticks = 0;
  const control::Intents* intents =
      nullptr;  ///< If there are any, they replace those that it starts with.
  std::optional<control::Dodge> dodge;
  int delay = 0;  ///< Ticks before the dodge is taken up.
  /// Room for its frames, or none. Those after a failure of the physics are NaN.
  std::span<double> frames;
};

class Rollout {
 public:
  /// `world` is the rollout's own until it is done. @param start A state of that world.
  void Begin(world::World& world, const world::WorldState& start, const Trial& trial,
             const Observer& observer);
  /// @returns how many of at most `steps` it took.
  int Advance(int steps);

  [[nodiscard]] bool done() const { return tick_ >= trial_.ticks; }
  /// @pre It is done.
  [[nodiscard]] const world::Terms& terms() const { return terms_; }
  /// Where the head was when the threat was due.
  [[nodiscard]] const Vec3& head() const { return head_; }

 private:
  void Watch();
  void Judge();
  [[nodiscard]] std::span<double> FramesLeft() const;
  void Fail();

  world::World* world_ = nullptr;
  Trial trial_;
  Observer observer_;
  int tick_ = 0;
  SearchGains gains_;  ///< Scaled to its body.
  control::Threats threats_;
  int answered_ = 0;  ///< The id of the threat that `clearance` is about.
  int due_ = 0;
  Vec2 gaps_ = Vec2::Zero();  ///< The least to that threat, and to any other.
  double footing_ = 1.0;
  world::Terms sums_;
  world::Terms terms_;
  Vec3 head_ = Vec3::Zero();
};

/// The term for a least gap. Any touch costs far more than any clear pass.
inline double ClearanceTerm(double gap, double room) {
  return gap > 0.0 ? std::min(gap / room, 1.0) - 1.0 : 0.5 * gap / room - 1.5;
}

}  // namespace thew::search
