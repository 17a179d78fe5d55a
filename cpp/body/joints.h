// Joint angles, and the torque that a joint gives with no muscle.
#pragma once

#include <vector>

#include "body/body.h"

namespace thew::body {

/// One angle for each axis. A ball's three are a swing about x and y, as a rotation vector, then
/// a twist about z. Their rates differ from the speeds of its axes, which are fixed in the link.
class JointAngles {
 public:
  explicit JointAngles(const Body& body);

  void Read(const Body& body, const physics::Motion& motion);

  [[nodiscard]] const Vector& angles() const { return angles_; }
  [[nodiscard]] const Vector& rates() const { return rates_; }
  /// For a ball: the speeds of its axes, given the rates of its angles.
  [[nodiscard]] const Mat3& ToSpeeds(int link) const { return to_speeds_[link]; }
  [[nodiscard]] const Mat3& ToRates(int link) const { return to_rates_[link]; }
  /// For a ball: how fast those speeds change while the rates hold still.
  [[nodiscard]] Vec3 Drift(const Body& body, int link) const;

 private:
  Vector angles_;
  Vector rates_;
  std::vector<Mat3> to_speeds_;
  std::vector<Mat3> to_rates_;
};

/// The angles of a ball at which its link has the frame `in_parent`.
Vec3 BallAngles(const Body& body, int link, const Quat& in_parent);

/// Those of a shoulder whose arm is swung out to the side, and then forward, from hanging, rad.
Vec3 ShoulderAngles(const Body& body, int side, double outward, double forward);

/// A motionless body at the origin with these joint angles.
physics::Motion MotionAt(const Body& body, const Vector& angles);

Vector RestAngles(const Body& body);

/// Torque on each axis from stiffness, scaled by `tone`, and from the ligaments that stop a ball's
/// angles. Damping and the stops of hinges are the engine's.
void PassiveTorques(const Body& body, const JointAngles& joints, double tone, Vector& torques);

}  // namespace thew::body
