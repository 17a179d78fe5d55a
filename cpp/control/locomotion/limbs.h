// The angles that a roll wants of the joints.
#pragma once

#include <array>
#include <span>

#include "control/context.h"

namespace thew::control {

/// A number for each axis of a body.
using AxisValues = Eigen::Matrix<double, body::Body::kMostAxes, 1>;

/// Wishes for the joints add up, each by its share. With none, a joint is at its rest angle.
class Limbs {
 public:
  struct LegWish {
    double hip = 0.0;  ///< Flexion. All of these are in rad.
    double spread = 0.0;
    double twist = 0.0;  ///< Inward.
    double knee = 0.0;
    double ankle = 0.0;
    double toes = 0.0;
  };
  struct ArmWish {
    double across = 0.0;
    double raise = 0.0;
    double twist = 0.0;  ///< Inward.
    double elbow = 0.0;
    double wrist = 0.0;  ///< Bent back, with the palm turned down.
  };

  /// `body` must outlive this.
  explicit Limbs(const body::Body& body) : body_(&body) {
    for (int axis = 0; axis < body.skeleton.axis_count(); ++axis)
      angles_[axis] = body.joints[axis].rest_angle;
  }

  void Wish(int side, double share, const LegWish& wish) {
    const body::Leg& leg = body_->legs[side];
    Add(leg.hip_flex, share, std::array{wish.hip, wish.spread, wish.twist, wish.knee, wish.ankle});
    Add(leg.toe, share, std::array{wish.toes});
  }
  void Wish(int side, double share, const ArmWish& wish) {
    Add(body_->arms[side].shoulder_axis, share,
        std::array{wish.across, wish.raise, wish.twist, wish.elbow, wish.wrist, -wish.wrist});
  }
  /// @param bend About the body's x, y and z, as shares of each joint's range.
  void Wish(body::Region region, double share, const Vec3& bend) {
    const std::vector<physics::Axis>& axes = body_->skeleton.axes;
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
      if (body_->regions[axis] != region) continue;
      const double part = axes[axis].direction.dot(bend);
      angles_[axis] += share * part * (part > 0.0 ? axes[axis].upper : -axes[axis].lower);
    }
  }

  [[nodiscard]] double angle(int axis) const { return angles_[axis]; }

 private:
  void Add(int axis, double share, std::span<const double> wishes) {
    for (const double wish : wishes) {
      angles_[axis] += share * (wish - body_->joints[axis].rest_angle);
      ++axis;
    }
  }

  const body::Body* body_;
  AxisValues angles_ = AxisValues::Zero();
};

}  // namespace thew::control
