// Names for what happened, read off the physics afterwards. No controller reads them.
#pragma once

#include <array>

#include "sense/percept.h"
#include "world/event.h"

namespace thew::world {

struct Labels {
  explicit Labels(const body::Body& body)
      : load(Vector::Zero(body.skeleton.link_count())), impact(load) {}

  struct FootContact {
    Vec3 last_place = Vec3::Zero();  ///< Of the sole, when it last bore weight.
    bool lifted = false;             ///< Whether it has been clear of the ground since.
    double slid = 0.0;               ///< m, since it was last still.
    double needed = 0.0;             ///< The most friction that it was asked for meanwhile.

    void Visit(Archive& archive) {
      archive.Field("last_place", last_place);
      archive.Field("lifted", lifted);
      archive.Field("slid", slid);
      archive.Field("needed", needed);
    }
  };
  /// The movement of a body that is getting clear, from where it began.
  struct Evading {
    enum class Name : std::uint8_t { kFlinch, kSlip, kWeave, kDuck, kSidestep, kRetreat };
    double heading = 0.0;
    Vec3 head = Vec3::Zero();
    Vec3 com = Vec3::Zero();

    void Visit(Archive& archive) {
      archive.Field("heading", heading);
      archive.Field("head", head);
      archive.Field("com", com);
    }
  };
  std::optional<Evading> evading;
  std::array<FootContact, 2> feet;
  bool fallen = false;
  Vector load;    ///< The force on each link over the last tick, in body weights.
  Vector impact;  ///< Its sharpest recent rise from one tick to the next, fading.

  Vec3 shove = Vec3::Zero();   ///< The velocity that pushes and other bodies gave, fading.
  double hardest_shove = 0.0;  ///< Its greatest size since it was last slight.
  bool staggered = false;      ///< Whether a step has answered it.
  double jumping = 0.0;        ///< s since a `Jump` was spent, until the feet leave the ground.
  bool jumped = false;         ///< Whether they have yet to return to it.
  double airborne = 0.0;       ///< s since anything touched the ground.
  double sink = 0.0;           ///< Downward speed on the last tick.
  bool stalled = false;

  void Visit(Archive& archive) {
    archive.Group("evading", evading);
    archive.Group("foot_l", feet[kLeft]);
    archive.Group("foot_r", feet[kRight]);
    archive.Field("fallen", fallen);
    archive.Field("load", load);
    archive.Field("impact", impact);
    archive.Field("shove", shove);
    archive.Field("hardest_shove", hardest_shove);
    archive.Field("staggered", staggered);
    archive.Field("jumping", jumping);
    archive.Field("jumped", jumped);
    archive.Field("airborne", airborne);
    archive.Field("sink", sink);
    archive.Field("stalled", stalled);
  }
};

/// What a tick's labels are read from.
struct Evidence {
  const body::Body& body;
  const sense::Percept& percept;  ///< With a survey that misses nothing.
  const physics::Terrain& terrain;
  Vec3 push;             ///< N.
  bool travels = false;  ///< Whether the body means to step.
  bool evades = false;   ///< Likewise to get clear. That sets only when its movement is read.
  const Vector* shear = nullptr;  ///< The friction that a controller counted on for each link.
};

/// The labels of a body that has no past.
Labels FirstLabels(const body::Body& body, const sense::Percept& percept);

/// Updates the labels after a tick, and tells of its events.
void ReadLabels(const Evidence& evidence, Labels& labels, EventWriter& writer);

}  // namespace thew::world
