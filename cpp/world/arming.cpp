#include "world/arming.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <vector>

#include "control/handling.h"

namespace thew {
namespace {

constexpr int kPasses = 60;
constexpr double kAngleWeight = 0.15;  ///< m for each radian.
constexpr double kSeedWeight = 0.012;  ///< Likewise, for a joint's distance from its first guess.
constexpr double kRangeMargin = 0.05;  ///< rad.

/// Where the controller holds one hand's weapon or shield at rest, for a body at the origin.
Frame RestingFrame(const Body& body, const Gains& gains, const Holdings& held, int side,
                   const Vec3& com) {
  const Chest chest{.origin = {com.x() + gains.chest_ahead, SideSign(side) * gains.chest_aside,
                               body.arms[side].shoulder.z() - gains.chest_drop},
                    .mirror = -SideSign(side)};
  if (held[side].shields()) return chest.InWorld(RestingShield(gains, *held[side].hilt));
  Frame frame = chest.InWorld(PoseOf(ReadyForm(gains, held[1 - side].leads())));
  frame.origin -= frame.rotation * held[side].anchor;
  return frame;
}

}  // namespace

std::array<Hand, 2> ArmedHands(const Equipment& equipment) {
  constexpr double kFirm = 0.3;
  std::array<Hand, 2> hands;
  for (const int side : {kLeft, kRight}) {
    const Prop* prop = equipment[side];
    if (prop == nullptr) continue;
    const bool helped = prop->hilt->two_handed() && equipment[1 - side] == nullptr;
    hands[side] = {.role = Hand::Role::kLeads,
                   .prop = prop->id,
                   .anchor = prop->hilt->Seat(helped),
                   .turn = prop->hilt->InHand(side),
                   .activation = kFirm};
    if (!helped) continue;
    hands[1 - side] = {.role = Hand::Role::kHelps,
                       .prop = prop->id,
                       .anchor = prop->hilt->second_hand * Vec3::UnitX(),
                       .helps = true,
                       .activation = kFirm};
  }
  return hands;
}

Holdings HoldingsOf(const Body& body, const Equipment& equipment, const std::array<Hand, 2>& hands) {
  Holdings held;
  for (const int side : {kLeft, kRight}) {
    const Prop* prop = equipment[side] != nullptr ? equipment[side] : equipment[1 - side];
    if (prop != nullptr) held[side] = HeldBy(body, side, hands[side], prop->rigid.get(), prop->hilt.get());
  }
  return held;
}

// Damped least squares, from a guess with bent elbows.
void ReadyArms(const Body& body, const Holdings& held, const Start& start, Vector& angles) {
  if (!held[kLeft].leads() && !held[kRight].leads()) return;
  Gains gains = GainScale(body).Apply(start.gains);
  BlendGains(BlendsOfHands(held), gains);
  std::vector<int> free;
  for (const int side : {kLeft, kRight}) {
    if (held[side].role == Hand::Role::kOpen) continue;
    const Arm& arm = body.arms[side];
    const int first = body.skeleton.links[arm.upper_arm].first_axis;
    Eigen::Vector4d guess;
    guess << BallAngles(body, arm.upper_arm,
                        Turn(-0.4, Vec3::UnitY()) * Turn(SideSign(side) * 0.25, Vec3::UnitX()) *
                            Turn(-SideSign(side) * 0.6, Vec3::UnitZ()) * arm.hanging),
        1.4;
    for (int axis = first; axis < arm.first_axis + arm.axis_count; ++axis) {
      if (start.pose.contains(axis)) continue;
      if (axis - first < guess.size()) angles[axis] = guess[axis - first];
      free.push_back(axis);
    }
  }
  const int twist = body.skeleton.links[body.chest].first_axis + 2;
  if (!start.pose.contains(twist) && held[kLeft].wields() != held[kRight].wields()) {
    angles[twist] = std::clamp((held[kRight].wields() ? 1.0 : -1.0) * gains.ready_twist,
                               body.joints[twist].min_angle, body.joints[twist].max_angle);
  }

  const Vector seed = angles(free);
  Dynamics model(body.skeleton);
  const auto errors = [&](const Vector& at) {
    model.Move(MotionAt(body, at));
    Vector error(12 + seed.size());
    error << Vector::Zero(12), kSeedWeight * (seed - at(free));
    for (const int side : {kLeft, kRight}) {
      auto own = error.segment<6>(Eigen::Index{6} * side);
      if (held[side].leads()) {
        const Frame goal = RestingFrame(body, gains, held, side, model.com());
        const Frame actual = held[side].Placed(model);
        own = Spatial(kAngleWeight * RotationError(goal.rotation, actual.rotation),
                      goal.origin - actual.origin);
      } else if (held[side].role == Hand::Role::kHelps) {
        constexpr double kMustMeet = 5.0;
        own.tail<3>() = kMustMeet * (held[1 - side].Placed(model) * held[side].anchor -
                                     model.Centre(body.arms[side].hand));
      }
    }
    return error;
  };
  for (int pass = 0; pass < kPasses; ++pass) {
    constexpr double kNudge = 1e-6;
    const Vector error = errors(angles);
    Eigen::MatrixXd slopes(error.size(), free.size());
    for (int k = 0; k < slopes.cols(); ++k) {
      slopes.col(k) = (error - errors(angles + kNudge * Vector::Unit(angles.size(), free[k]))) / kNudge;
    }
    Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
    normal.diagonal().array() += 0.003;
    angles(free) += ClampLength(Vector(normal.llt().solve(slopes.transpose() * error)), 0.3);
    for (const int axis : free) {
      const JointSpec& joint = body.joints[axis];
      const double margin = std::min(kRangeMargin, 0.25 * (joint.max_angle - joint.min_angle));
      angles[axis] = std::clamp(angles[axis], joint.min_angle + margin, joint.max_angle - margin);
    }
  }
}

Motion MotionInHand(const Dynamics& model, const Held& held) {
  const Mat3 axes = held.Placed(model).rotation;
  const Vec3 centre = model.PointOn(held.load.link, held.load.com);
  Motion motion{.position = Vector(kRootPositions),
                .velocity = Spatial(model.Velocity(held.load.link, centre),
                                    axes.transpose() * model.AngularVelocity(held.load.link)),
                .warm_start = Vector::Zero(kRootDofs)};
  motion.position.head<3>() = centre;
  motion.SetQuatAt(3, Quat(axes));
  return motion;
}

}  // namespace thew
