// What a world remembers of things that touch, so that one blow is one event.
#pragma once

#include <array>

#include "world/event.h"

namespace thew::world {

struct ContactPair {
  static constexpr int kMost = 100000;

  std::array<Party, 2> parties;  ///< The one that struck, then the other.
  double since = 0.0;            ///< When they began to touch, s.
  double last = 0.0;             ///< When they last did.
  bool bound = false;            ///< Whether it has been called a bind.

  // Of its latest impact.
  bool told = false;
  double start = 0.0;
  Vec3 point = Vec3::Zero();
  std::array<int, 2> facets{};  ///< Of a party whose part is a plate.
  Vec3 impulse = Vec3::Zero();  ///< On the second, N·s.
  double closing = 0.0;         ///< m/s.
  double sliding = 0.0;
  double energy = 0.0;  ///< That the two have lost to it, J.
  double gained = 0.0;  ///< The part of that from this tick.

  void Visit(Archive& archive) {
    archive.Group("first", parties[0]);
    archive.Group("second", parties[1]);
    archive.Field("since", since);
    archive.Field("last", last);
    archive.Field("bound", bound);
    archive.Field("told", told);
    archive.Field("start", start);
    archive.Field("point", point);
    archive.Integer("first_facet", facets[0], 0, std::numeric_limits<int>::max());
    archive.Integer("second_facet", facets[1], 0, std::numeric_limits<int>::max());
    archive.Field("impulse", impulse);
    archive.Field("closing", closing);
    archive.Field("sliding", sliding);
    archive.Field("energy", energy);
    archive.Field("gained", gained);
  }
};

/// A character or a prop that is inside a trigger. Both are ids.
struct TriggerOverlap {
  int trigger = 0;
  int visitor = 0;

  bool operator==(const TriggerOverlap&) const = default;
  void Visit(Archive& archive) {
    archive.Integer("trigger", trigger, 0, std::numeric_limits<int>::max());
    archive.Integer("visitor", visitor, 0, std::numeric_limits<int>::max());
  }
};

}  // namespace thew::world
