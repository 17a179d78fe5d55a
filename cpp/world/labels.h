// Names for what happened, read off the physics afterwards. No controller reads them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sense/percept.h"

namespace thew {

struct Event {
  enum class Kind : std::uint8_t { kStep, kFall, kPush };
  Kind kind = Kind::kStep;
  double time = 0.0;
  int character = 0;  ///< Its id.
  int link = 0;
  Vec3 vector = Vec3::Zero();  ///< Where a foot landed, where the body fell, or a push's force.
  double figure = 0.0;  ///< How far the foot moved, the body's speed, or the push's duration.
};

struct Labels {
  explicit Labels(const Body& body)
      : load(Vector::Zero(body.skeleton.link_count())), impact(load) {}

  struct Footing {
    Vec3 last_place = Vec3::Zero();  ///< Of the sole, when it last bore weight.
    bool lifted = false;             ///< Whether it has been clear of the ground since.

    void Visit(Archive& archive) {
      archive.Field("last_place", last_place);
      archive.Field("lifted", lifted);
    }
  };
  std::array<Footing, 2> feet;
  bool fallen = false;
  Vector load;    ///< The force on each link over the last tick, in body weights.
  Vector impact;  ///< Its sharpest recent rise from one tick to the next, fading.

  void Visit(Archive& archive) {
    archive.Group("foot_l", feet[kLeft]);
    archive.Group("foot_r", feet[kRight]);
    archive.Field("fallen", fallen);
    archive.Field("load", load);
    archive.Field("impact", impact);
  }
};

/// The labels of a body that has no past.
Labels FirstLabels(const Body& body, const Percept& percept);

/// Updates the labels after a tick, and appends its steps and falls to `events`.
void ReadLabels(const Body& body, const Percept& percept, int id, double time, Labels& labels,
                std::vector<Event>& events);

}  // namespace thew
