#include "body/joints.h"

#include <algorithm>
#include <cmath>

namespace thew::body {
namespace {

// A ligament's stiffness and damping for each kg·m² of armature. The armature is the least inertia
// that an axis can have, so these are stable at any size.
constexpr double kLigamentStiffness = 60000.0;
constexpr double kLigamentDamping = 200.0;
constexpr double kLigamentOnset = 0.02;  ///< rad over which its damping sets in.

constexpr double kLargestSwing = 3.0;  ///< rad. The coordinates are singular at pi.

Vec3 Signs(const Body& body, const physics::Link& ball) {
  const physics::Axis* axes = &body.skeleton.axes[ball.first_axis];
  return {axes[0].direction.x(), axes[1].direction.y(), axes[2].direction.z()};
}

Vec3 Centres(const Body& body, const physics::Link& ball) {
  return Vec3(&body.centres[ball.first_axis]);
}

Vec3 SwingAndTwist(Quat quat) {
  if (quat.w() < 0.0) quat.coeffs() *= -1.0;
  const double cos_half = std::sqrt(Square(quat.w()) + Square(quat.z()));
  const double sin_half = std::sqrt(Square(quat.x()) + Square(quat.y()));
  const double twist = 2.0 * std::atan2(quat.z(), quat.w());
  const double product = cos_half * sin_half;
  const double scale = product > 1e-9 ? 2.0 * std::atan2(sin_half, cos_half) / product : 2.0;
  return {scale * (quat.w() * quat.x() - quat.y() * quat.z()),
          scale * (quat.w() * quat.y() + quat.x() * quat.z()), twist};
}

/// Angular velocity in the link's frame for unit rates of swing and twist.
Mat3 SpeedsOfRates(const Vec3& coordinates) {
  const Vec3 swing = ClampLength(Vec3(coordinates.x(), coordinates.y(), 0.0), kLargestSwing);
  const double angle = std::max(swing.norm(), 1e-4);
  const double first = (1.0 - std::cos(angle)) / Square(angle);
  const double second = (angle - std::sin(angle)) / (angle * Square(angle));
  const Mat3 untwist = Turn(-coordinates.z(), Vec3::UnitZ()).toRotationMatrix();
  Mat3 speeds = Mat3::Identity();
  for (int i = 0; i < 2; ++i) {
    const Vec3 across = swing.cross(Vec3::Unit(i));
    speeds.col(i) = untwist * (Vec3::Unit(i) - first * across + second * swing.cross(across));
  }
  return speeds;
}

double LigamentTorque(const physics::Axis& axis, double angle, double rate) {
  const double beyond = angle - std::clamp(angle, axis.lower, axis.upper);
  const double onset = std::min(std::abs(beyond) / kLigamentOnset, 1.0);
  const double torque =
      -axis.armature * (kLigamentStiffness * beyond + kLigamentDamping * onset * rate);
  return torque * beyond < 0.0 ? torque : 0.0;  // It never pulls outward.
}

}  // namespace

JointAngles::JointAngles(const Body& body)
    : angles_(Vector::Zero(body.skeleton.axis_count())),
      rates_(angles_),
      to_speeds_(body.skeleton.links.size(), Mat3::Identity()),
      to_rates_(to_speeds_) {}

void JointAngles::Read(const Body& body, const physics::Motion& motion) {
  rates_ = motion.velocity.tail(rates_.size());
  for (int i = 0; i < body.skeleton.link_count(); ++i) {
    const physics::Link& link = body.skeleton.links[i];
    if (!link.ball) {
      angles_.segment(link.first_axis, link.axis_count) =
          motion.position.segment(link.first_position, link.axis_count);
      continue;
    }
    const Vec3 signs = Signs(body, link);
    const Vec3 coordinates = SwingAndTwist(motion.QuatAt(link.first_position));
    angles_.segment<3>(link.first_axis) = Centres(body, link) + signs.cwiseProduct(coordinates);
    to_speeds_[i] = signs.asDiagonal() * SpeedsOfRates(coordinates) * signs.asDiagonal();
    to_rates_[i] = to_speeds_[i].inverse();
    rates_.segment<3>(link.first_axis) = to_rates_[i] * Vec3(rates_.segment<3>(link.first_axis));
  }
}

Vec3 JointAngles::Drift(const Body& body, int link) const {
  constexpr double kInstant = 1e-5;  // s.
  const physics::Link& ball = body.skeleton.links[link];
  const Vec3 signs = Signs(body, ball);
  const Vec3 now = signs.cwiseProduct(angles_.segment<3>(ball.first_axis) - Centres(body, ball));
  const Vec3 rates = signs.cwiseProduct(rates_.segment<3>(ball.first_axis));
  const Mat3 change = SpeedsOfRates(now + kInstant * rates) - SpeedsOfRates(now - kInstant * rates);
  return signs.cwiseProduct(change * rates) / (2.0 * kInstant);
}

Vec3 BallAngles(const Body& body, int link, const Quat& in_parent) {
  const physics::Link& ball = body.skeleton.links[link];
  return Centres(body, ball) +
         Signs(body, ball).cwiseProduct(SwingAndTwist(ball.rotation.conjugate() * in_parent));
}

Vec3 ShoulderAngles(const Body& body, int side, double outward, double forward) {
  const Arm& arm = body.arms[side];
  return BallAngles(
      body, arm.upper_arm,
      Turn(-forward, Vec3::UnitY()) * Turn(SideSign(side) * outward, Vec3::UnitX()) * arm.hanging);
}

physics::Motion MotionAt(const Body& body, const Vector& angles) {
  const physics::Skeleton& skeleton = body.skeleton;
  physics::Motion motion{.position = Vector::Zero(skeleton.position_count),
                         .velocity = Vector::Zero(skeleton.dof_count()),
                         .warm_start = Vector::Zero(skeleton.dof_count())};
  motion.SetQuatAt(3, Quat::Identity());
  for (const physics::Link& link : skeleton.links) {
    if (!link.ball) {
      motion.position.segment(link.first_position, link.axis_count) =
          angles.segment(link.first_axis, link.axis_count);
      continue;
    }
    const Vec3 coordinates =
        Signs(body, link).cwiseProduct(angles.segment<3>(link.first_axis) - Centres(body, link));
    const Vec3 swing(coordinates.x(), coordinates.y(), 0.0);
    motion.SetQuatAt(link.first_position,
                     Turn(swing.norm(), swing.normalized()) * Turn(coordinates.z(), Vec3::UnitZ()));
  }
  return motion;
}

Vector RestAngles(const Body& body) {
  Vector angles(body.skeleton.axis_count());
  for (int i = 0; i < angles.size(); ++i) angles[i] = body.joints[i].rest_angle;
  return angles;
}

void PassiveTorques(const Body& body, const JointAngles& joints, double tone, Vector& torques) {
  const Vector& angles = joints.angles();
  for (int i = 0; i < angles.size(); ++i) {
    torques[i] = tone * body.joints[i].stiffness * (body.joints[i].rest_angle - angles[i]);
  }
  for (int i = 0; i < body.skeleton.link_count(); ++i) {
    const physics::Link& link = body.skeleton.links[i];
    if (!link.ball) continue;
    Vec3 along_angles = torques.segment<3>(link.first_axis);
    for (int k = 0; k < 3; ++k) {
      const int axis = link.first_axis + k;
      along_angles[k] +=
          LigamentTorque(body.skeleton.axes[axis], angles[axis], joints.rates()[axis]);
    }
    torques.segment<3>(link.first_axis) = joints.ToRates(i).transpose() * along_angles;
  }
}

}  // namespace thew::body
