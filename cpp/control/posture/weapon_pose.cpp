#include "control/posture/weapon_pose.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kMostRoll = 2.3;    ///< rad. No arm cuts from straight below.
constexpr double kMostAimYaw = 1.0;  ///< rad to either side.
constexpr double kMostAimPitch = 0.9;
constexpr double kMostOpen = 1.15;  ///< Beyond the furthest form that is planned on.
constexpr double kLeastOpen = -0.3;
constexpr double kShortestThrust = 0.08;  ///< m.

// The lines between which a guard has its point towards the free side.
constexpr double kHighGuardFrom = -0.4;
constexpr double kLowGuardFrom = 2.4;

/// From 0 to 1, with these slopes at the two ends.
double Ease(double s, double first, double last) {
  return s * (first + s * (3.0 - 2.0 * first - last + s * (first + last - 2.0)));
}

/// The place `length` along the blade, in the plane, with the hand on the plane's x axis.
Vec2 OnBlade(double radius, double lag, double length) {
  return {radius + length * std::cos(lag), length * std::sin(lag)};
}

double AngleOf(const Vec2& v) { return std::atan2(v.y(), v.x()); }

/// With the place `length` along the blade in a direction from the origin.
WeaponPose Across(const Vec3& toward, double roll, double radius, double lag, double length) {
  WeaponPose pose = WeaponPose::Zero();
  pose[kPlaneYaw] = std::clamp(AngleOf(toward.head<2>()), -kMostAimYaw, kMostAimYaw);
  pose[kPlanePitch] =
      std::clamp(std::atan2(toward.z(), toward.head<2>().norm()), -kMostAimPitch, kMostAimPitch);
  pose[kPlaneRoll] = roll;
  pose[kHandArc] = -AngleOf(OnBlade(radius, lag, length));
  pose[kBladeLag] = lag;
  pose[kHandRadius] = radius;
  return pose;
}

}  // namespace

Frame PoseOf(const WeaponPose& pose) {
  const Mat3 plane = YawPitchRoll(pose[kPlaneYaw], -pose[kPlanePitch], pose[kPlaneRoll]);
  const auto in_plane = [&](double angle) -> Vec3 {
    return std::cos(angle) * plane.col(0) + std::sin(angle) * plane.col(2);
  };
  Frame frame{.origin = pose[kHandRadius] * in_plane(pose[kHandArc])};
  frame.rotation.col(0) = in_plane(pose[kHandArc] + pose[kBladeLag]);
  frame.rotation.col(1) = plane.col(1);
  frame.rotation.col(2) = frame.rotation.col(0).cross(plane.col(1));
  return frame;
}

WeaponPose ReadyPose(const Gains& gains, bool aside) {
  WeaponPose pose = WeaponPose::Zero();
  pose[kPlaneYaw] = aside ? -gains.carry_aside : 0.0;
  pose[kHandArc] = gains.carry_arc;
  pose[kBladeLag] = gains.carry_lag;
  pose[kHandRadius] = gains.carry_radius;
  pose[kTrunkTwist] = gains.carry_twist;
  return pose;
}

WeaponPose GuardPose(const Gains& gains, double line) {
  double roll = line + 0.5 * kPi;
  if (line > kHighGuardFrom) roll -= line > kLowGuardFrom ? 2.0 * kPi : kPi;
  const double up = std::cos(line);
  const Vec3 toward(1.0, -gains.guard_spread * std::sin(line),
                    gains.guard_level + (up > 0.0 ? gains.guard_rise : gains.guard_sink) * up);
  WeaponPose pose = Across(toward, std::max(roll, -gains.guard_roll), gains.guard_radius,
                           gains.guard_lag, gains.guard_strong);
  pose[kTrunkTwist] = gains.guard_twist * pose[kPlaneYaw] + gains.carry_twist;
  return pose;
}

WeaponPose BindPose(const Gains& gains, const Vec3& toward) {
  WeaponPose pose =
      Across(toward, -gains.press_roll, gains.press_radius, gains.press_lag, gains.press_strong);
  // The blade stands square to the push, so that the other does not slide along it.
  pose[kHandArc] = -std::asin(std::min(gains.press_strong / pose[kHandRadius], 0.9));
  pose[kBladeLag] = gains.press_lag - pose[kHandArc];
  pose[kTrunkLean] = gains.press_lean;
  return pose;
}

StrokePath::StrokePath(const Gains& gains, const Vec3& target)
    : gains_(&gains), first_(Across(target, 0.0, 1.0, 0.0, 0.0)), last_(first_) {
  last_[kTrunkLean] = gains.cut_lean + gains.low_lean * std::max(-last_[kPlanePitch], 0.0);
}

StrokePath StrokePath::Cut(const Gains& gains, const Vec3& target, double length, double side,
                           double most_wound) {
  StrokePath path(gains, target);
  WeaponPose& first = path.first_;
  WeaponPose& last = path.last_;
  const auto reach = [&](double open) {
    last[kHandRadius] = std::lerp(gains.cut_near_radius, gains.cut_far_radius, open);
    last[kBladeLag] = std::lerp(gains.cut_near_lag, gains.cut_far_lag, open);
    return OnBlade(last[kHandRadius], last[kBladeLag], length);
  };
  path.ranges_ = {reach(0.0).norm(), reach(1.0).norm()};
  // The arm opens until the weapon is at the target's range, which grows with it almost evenly.
  double open = 0.5;
  for (int pass = 0; pass < 4; ++pass) {
    open += (target.norm() - reach(open).norm()) / std::max(path.ranges_[1] - path.ranges_[0], 0.1);
    open = std::clamp(open, kLeastOpen, kMostOpen);
  }
  last[kHandArc] = -AngleOf(reach(open));

  const double sideways = std::sin(std::clamp(side, -kMostRoll, kMostRoll));
  const double rising = std::max(-std::cos(side), 0.0);
  first[kPlaneRoll] = last[kPlaneRoll] = std::clamp(side, -kMostRoll, kMostRoll);
  first[kHandArc] =
      gains.cut_arc - gains.cut_across * std::max(-sideways, 0.0) - gains.cut_rising * rising;
  first[kBladeLag] = std::min(gains.cut_lag, most_wound - first[kHandArc]);
  first[kHandRadius] = gains.cut_radius;
  const double facing = first[kPlaneYaw] + gains.cut_twist;
  first[kTrunkTwist] = facing - gains.cut_wind * sideways;
  last[kTrunkTwist] = facing + gains.cut_unwind * sideways;
  return path;
}

// The weapon slides along its own line, which ends at the target.
StrokePath StrokePath::Thrust(const Gains& gains, const Vec3& target, double length) {
  StrokePath path(gains, target);
  path.thrusts_ = true;
  const double drop = std::min(gains.stab_drop, 0.7 * length);
  const double along = std::sqrt(Square(length) - Square(drop));
  const double least = gains.stab_from + kShortestThrust;
  const double most = std::max(gains.stab_to, least);
  path.ranges_ = Vec2(std::lerp(least, most, 0.4), most).array() + along;
  path.last_hand_ = {std::clamp(target.norm() - along, least, most), -drop};
  path.rise_ = std::atan2(drop, std::max(target.norm() - path.last_hand_.x(), along));
  path.first_hand_ =
      path.last_hand_ - (path.last_hand_.x() - gains.stab_from) * Vec2(1.0, std::tan(path.rise_));
  path.first_[kPlaneRoll] = path.last_[kPlaneRoll] = -gains.stab_roll;
  path.first_[kTrunkTwist] = path.first_[kPlaneYaw] - gains.stab_wind;
  path.last_[kTrunkTwist] = path.last_[kPlaneYaw] + gains.stab_unwind;
  path.last_[kTrunkLean] += gains.stab_lean - gains.cut_lean;
  return path;
}

WeaponPose StrokePath::At(double progress) const {
  const Gains& gains = *gains_;
  WeaponPose pose = first_ + progress * (last_ - first_);
  if (thrusts_) {
    const Vec2 hand = first_hand_ + progress * (last_hand_ - first_hand_);
    pose[kHandRadius] = hand.norm();
    pose[kHandArc] = AngleOf(hand);
    pose[kBladeLag] = rise_ - pose[kHandArc];
    return pose;
  }
  // The trunk turns first and the blade last, like a whip.
  const auto ease = [&](WeaponPosePart part, double early, double late) {
    pose[part] = std::lerp(first_[part], last_[part], Ease(progress, early, late));
  };
  ease(kHandArc, gains.cut_arc_early, gains.cut_arc_late);
  ease(kBladeLag, gains.cut_lag_early, gains.cut_lag_late);
  ease(kHandRadius, gains.cut_radius_early, gains.cut_radius_late);
  ease(kTrunkTwist, gains.cut_trunk_early, gains.cut_trunk_late);
  ease(kTrunkLean, gains.cut_trunk_early, gains.cut_trunk_late);
  return pose;
}

}  // namespace thew::control
