// Something that happened to a character.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/math.h"

namespace thew {

struct Event {
  enum class Kind : std::uint8_t {
    kStep,       ///< Where the foot landed; how far it moved.
    kFall,       ///< Where the body is; its speed.
    kPush,       ///< The force; its duration.
    kStagger,    ///< Where the foot landed; the speed that outside forces gave.
    kKnockback,  ///< The velocity that outside forces gave; its size.
    kSlip,       ///< Where the foot is; the friction needed, the friction had, and the surface.
    kJump,       ///< The velocity at take-off; the height that it is worth.
    kLanding,    ///< Where the body is; its downward speed, and its time in the air.
    kInjury,     ///< Where the link is; the severity.
  };
  Kind kind = Kind::kStep;
  double time = 0.0;
  int character = 0;  ///< Its id.
  int link = 0;
  Vec3 vector = Vec3::Zero();
  std::array<double, 3> figures{};
};

/// Appends the events of one character at one time.
class Chronicle {
 public:
  Chronicle(int character, double time, std::vector<Event>& events)
      : character_(character), time_(time), events_(&events) {}

  void Add(Event::Kind kind, int link, const Vec3& vector, const std::array<double, 3>& figures) {
    events_->push_back({.kind = kind,
                        .time = time_,
                        .character = character_,
                        .link = link,
                        .vector = vector,
                        .figures = figures});
  }

 private:
  int character_;
  double time_;
  std::vector<Event>* events_;
};

}  // namespace thew
