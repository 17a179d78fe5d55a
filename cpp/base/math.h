// Vector types and the small formulas that every layer uses.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace thew {

using Vec2 = Eigen::Vector2d;
using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quat = Eigen::Quaterniond;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A twist, wrench or momentum in world axes: the angular part, then the linear part.
using Vec6 = Eigen::Matrix<double, 6, 1>;

inline constexpr double kPi = std::numbers::pi;
/// With some slack. A larger angle is surely in degrees.
inline constexpr double kWholeTurn = 2.0 * kPi + 1e-3;
inline constexpr double kEarthGravity = 9.81;  ///< m/s². A channel's "body weight" is by this.

inline double Square(double x) { return x * x; }

/// The same angle in [-pi, pi].
inline double WrapAngle(double angle) { return std::remainder(angle, 2.0 * kPi); }

/// 0 at or below `low`, 1 at or above `high`, and smooth between.
inline double SmoothStep(double x, double low, double high) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);
}

/// Share of its error that a first-order lag removes in `dt`.
inline double LagShare(double dt, double time_constant) { return -std::expm1(-dt / time_constant); }

/// Acceleration of a critically damped spring of natural frequency `rate`.
template <class T>
T Spring(double rate, const T& error, const T& error_rate) {
  return rate * rate * error + 2.0 * rate * error_rate;
}

/// `v`, shortened to `length` if it is longer.
template <class Derived>
auto ClampLength(const Eigen::MatrixBase<Derived>& v, double length) {
  const double norm = v.norm();
  return (v * (norm > length ? length / norm : 1.0)).eval();
}

inline double Cross(const Vec2& a, const Vec2& b) { return a.x() * b.y() - a.y() * b.x(); }

/// `v` turned anticlockwise by `angle`.
inline Vec2 Rotate(double angle, const Vec2& v) { return Eigen::Rotation2Dd(angle) * v; }

inline Quat Turn(double angle, const Vec3& axis) { return Quat(Eigen::AngleAxisd(angle, axis)); }

/// Of the two quaternions of a rotation, the one that is nearer to `like`.
inline Quat Nearer(const Quat& quat, const Quat& like) {
  return quat.dot(like) < 0.0 ? Quat(-quat.coeffs()) : quat;
}

/// Yaw about z, then pitch about the new y (nose down), then roll about the new x.
inline Mat3 YawPitchRoll(double yaw, double pitch, double roll) {
  return (Turn(yaw, Vec3::UnitZ()) * Turn(pitch, Vec3::UnitY()) * Turn(roll, Vec3::UnitX()))
      .toRotationMatrix();
}

/// Heading of a frame, read from its y axis so that it holds at any pitch.
inline double Yaw(const Mat3& frame) { return std::atan2(-frame(0, 1), frame(1, 1)); }

/// The world-frame rotation vector that takes `actual` to `goal`.
inline Vec3 RotationError(const Mat3& goal, const Mat3& actual) {
  const Eigen::AngleAxisd error(Mat3(goal * actual.transpose()));
  return error.angle() * error.axis();
}

/// Of a quaternion as w, x, y, z, which need not have unit length.
inline Vec3 RotationVector(const Eigen::Vector4d& turn) {
  const double sine = turn.tail<3>().norm();
  return sine > 0.0 ? Vec3(2.0 * std::atan2(sine, turn[0]) / sine * turn.tail<3>()) : Vec3::Zero();
}

inline Vec6 Spatial(const Vec3& angular, const Vec3& linear) {
  Vec6 result;
  result.head<3>() = angular;
  result.tail<3>() = linear;
  return result;
}

/// The wrench, about the origin, of a force that acts at `point`.
inline Vec6 ForceAt(const Vec3& point, const Vec3& force) {
  return Spatial(point.cross(force), force);
}

/// The same wrench or momentum about a point that lies `offset` from the present one.
inline Vec6 Shifted(const Vec6& wrench, const Vec3& offset) {
  return Spatial(wrench.head<3>() - offset.cross(wrench.tail<3>()), wrench.tail<3>());
}

inline constexpr int kLeft = 0;
inline constexpr int kRight = 1;

/// +1 for the left side and -1 for the right: the sign of y in the body's frame.
constexpr double SideSign(int side) { return side == kLeft ? 1.0 : -1.0; }

}  // namespace thew
