// The geometry of wielding: where a weapon is held, and the paths of cuts and thrusts.
// It is written for a right hand, in a frame that has its origin in the chest and x ahead.
#pragma once

#include <cstdint>

#include "base/capsule.h"
#include "control/gains.h"

namespace thew::control {

/// A weapon's pose and the trunk's. The hand and the blade lie in one plane through the origin.
using WeaponPose = Eigen::Matrix<double, 8, 1>;

/// Angles are in radians.
enum WeaponPosePart : std::uint8_t {
  kPlaneYaw,
  kPlanePitch,  ///< Upward.
  kPlaneRoll,   ///< From upright, with its top towards the weapon's side.
  kHandArc,     ///< Round the origin, in that plane, from its x axis towards its top.
  kBladeLag,    ///< Of the blade, on from the line of the hand.
  kHandRadius,  ///< m.
  kTrunkTwist,
  kTrunkLean,
};

/// The hand's place and the weapon's axes.
Frame PoseOf(const WeaponPose& pose);

/// @param aside Whether it makes room for something in the other hand.
WeaponPose ReadyPose(const Gains& gains, bool aside);

/// The blade lies across the way of a blow from `line`, which is an angle like a roll.
WeaponPose GuardPose(const Gains& gains, double line);

/// The blade slants across the front, so that it crosses another that is held the same way.
/// @param toward Where the blade's strong part should be, as a direction.
WeaponPose BindPose(const Gains& gains, const Vec3& toward);

/// The forms that an attack passes through, from 0 when it is wound up to 1 at its target.
class StrokePath {
 public:
  /// @param length From the hand to the place on the weapon that is to meet the target.
  /// @param side The angle from which a cut comes, like a roll.
  /// @param most_wound The furthest that the blade starts from the line to the target, rad.
  static StrokePath Cut(const Gains& gains, const Vec3& target, double length, double side,
                        double most_wound);
  static StrokePath Thrust(const Gains& gains, const Vec3& target, double length);

  [[nodiscard]] WeaponPose At(double progress) const;
  /// The nearest and the furthest target that it meets with no step, m from the origin.
  [[nodiscard]] const Vec2& ranges() const { return ranges_; }

 private:
  StrokePath(const Gains& gains, const Vec3& target);

  const Gains* gains_;
  bool thrusts_ = false;
  WeaponPose first_;
  WeaponPose last_;
  Vec2 ranges_ = Vec2::Zero();
  Vec2 first_hand_ = Vec2::Zero();  ///< Of a thrust, in its plane.
  Vec2 last_hand_ = Vec2::Zero();
  double rise_ = 0.0;
};

}  // namespace thew::control
