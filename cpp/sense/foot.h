// A foot, and the ground under it, as they are seen and felt.
#pragma once

#include "sense/percept.h"

namespace thew::sense {

/// The ground that a foot last felt.
struct Tread {
  Plane plane;
  double fresh_for = 0.0;  ///< s until the eye is trusted again.
  double sliding = 0.0;    ///< s for which the foot has slid under load.

  void Visit(Archive& archive) {
    archive.Group("plane", plane);
    archive.Field("fresh_for", fresh_for);
    archive.Field("sliding", sliding);
  }
};

struct Foot {
  Vec3 hip;
  Vec3 ankle;
  Vec3 sole;           ///< Its centre.
  Vec3 sole_velocity;  ///< In the world's frame.
  Vec3 spin;
  Mat3 rotation;

  physics::Spot spot;  ///< What is under it, with the plane that it feels if it does.
  Vec3 normal;
  double yaw = 0.0;
  Mat3 flat;               ///< Its frame if it lay flat on the ground at that yaw.
  double pitch = 0.0;      ///< From there, positive with the heel up.
  double clearance = 0.0;  ///< Height of the sole's lowest corner, m.

  Vec3 force;          ///< The ground's, on it and its toes, in body weights.
  double load = 0.0;   ///< The part of that along the normal.
  double shear = 0.0;  ///< The rest.
  double slip = 0.0;   ///< Speed over the ground of the point that bears the load, m/s.

  [[nodiscard]] Vec2 place() const { return sole.head<2>(); }
  [[nodiscard]] const Plane& ground() const { return spot.plane; }
  /// The point of the sole that is `x` ahead of its centre.
  [[nodiscard]] Vec3 Along(double x) const { return sole + x * rotation.col(0); }
};

/// @param dt The time since `tread` was last updated.
Foot FeelFoot(const body::Body& body, const Percept& percept, int side, double dt, Tread& tread);

/// The same, with no memory.
inline Foot MeasureFoot(const body::Body& body, const Percept& percept, int side) {
  Tread tread;
  return FeelFoot(body, percept, side, 0.0, tread);
}

}  // namespace thew::sense
