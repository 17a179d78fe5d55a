// The undisturbed walk at the present pace, on a linear inverted pendulum.
#pragma once

#include "control/locomotion/pace.h"

namespace thew::control {

/// What armour adds to the width of a track, so that the knees pass each other, m.
inline double RoomForLegs(const body::Body& body) {
  return 3.0 * body.BulkOf(body.legs[kLeft].thigh);
}

/// With the pressure at p, the capture point c runs away from it: dc/dt = omega (c - p).
/// Played backwards from future steps, that says where it has to be now.
class Gait {
 public:
  Gait(const Context& context, const sense::Balance& balance, const TerrainPreview& preview,
       const Pace& pace);

  /// It is shorter when the other leg is the worse one to stand on.
  [[nodiscard]] double swing_time(int side) const { return swing_times_[side]; }
  [[nodiscard]] double transfer_time() const { return transfer_time_; }
  /// For how long at the end of a swing the standing foot is on its toe, s.
  [[nodiscard]] double toe_time() const { return toe_time_; }
  /// How far ahead of the middle of the sole the pressure then is, m.
  [[nodiscard]] double toe() const { return toe_; }
  /// Least distance between the centres of the soles, m.
  [[nodiscard]] double narrowest() const { return narrowest_; }

  /// From the middle of a flat sole to where the pressure rolls. It arrives as far behind.
  [[nodiscard]] Vec2 Roll(double yaw) const { return Rotate(yaw, {roll_, 0.0}); }
  /// From the middle of a sole to where the pressure leaves it: the toe, in a long step.
  [[nodiscard]] Vec2 Leave(double yaw) const { return Rotate(yaw, {leave_, 0.0}); }
  /// From the foot on side `stance` to the next footstep.
  [[nodiscard]] Vec2 Stride(int stance, double yaw) const;
  /// The capture point as the other foot lifts, when the foot on side `stance` is at `place`.
  [[nodiscard]] Vec2 CaptureAtLift(const Vec2& place, int stance, double yaw) const;
  /// The capture point `time` before it is at `end`, as the pressure goes from `from` to `to`.
  [[nodiscard]] Vec2 Rewind(const Vec2& end, const Vec2& from, const Vec2& to, double time) const;

 private:
  double omega_;
  Vec2 swing_times_;
  double transfer_time_;
  double narrowest_;
  double roll_;
  double toe_;
  double leave_;
  double toe_time_;
  double turn_per_step_;
  Vec2 travel_;  ///< For each step, in the body's frame.
  double width_;
  double stagger_;  ///< How far the left foot stays ahead.
};

}  // namespace thew::control
