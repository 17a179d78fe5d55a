// What the planners ask of the body. Only the whole-body solve turns this into torque.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/capsule.h"
#include "body/body.h"
#include "body/joints.h"
#include "control/solve/contact_patch.h"

namespace thew::control {

/// A point of a link should accelerate so, weighted along each column of `axes`.
struct PointTask {
  int link = 0;
  Vec3 point = Vec3::Zero();
  Vec3 goal = Vec3::Zero();  ///< Where it is meant to be. This is shown, and not solved for.
  Vec3 acceleration = Vec3::Zero();
  Mat3 axes = Mat3::Identity();
  Vec3 weights = Vec3::Zero();
};

/// A link should have this angular acceleration, weighted about each column of `axes`.
struct OrientationTask {
  int link = 0;
  Mat3 goal = Mat3::Identity();  ///< The frame that it is meant to have. Likewise only shown.
  Vec3 acceleration = Vec3::Zero();
  Mat3 axes = Mat3::Identity();
  Vec3 weights = Vec3::Zero();
};

/// A link should accelerate by `acceleration` plus some push times `lead`, and the solve chooses
/// that push. The vectors have the link's angular part, then the linear part of its `point`.
struct PathTask {
  int link = 0;
  Vec3 point = Vec3::Zero();
  Frame goal;  ///< The place of that point and the weapon's axes. Only shown.
  Vec6 acceleration = Vec6::Zero();
  Vec6 lead = Vec6::Zero();
  Mat3 angular_axes = Mat3::Identity();
  Mat3 linear_axes = Mat3::Identity();
  Vec6 weights = Vec6::Zero();  ///< About and along those.
  double push = 0.0;            ///< That is wanted.
  double push_weight = 1.0;
};

/// Two links are joined at a point, and the solve chooses the force between them.
struct LoopClosure {
  int link = 0;
  int other = 0;
  Vec3 point = Vec3::Zero();
};

/// A link's angular acceleration about `axis`, or that of its `point` along `axis`, should be at
/// least `least`.
struct LinkLimit {
  int link = 0;
  Vec3 axis = Vec3::UnitY();
  std::optional<Vec3> point;
  double least = 0.0;
  double weight = 1.0;
  int against = -1;  ///< If it is a link, the acceleration is over that of its `against_point`.
  Vec3 against_point = Vec3::Zero();
};

/// A force that a link should draw from what it touches, outside the supports.
struct ForceTask {
  int link = 0;
  Vec3 point = Vec3::Zero();
  Vec3 force = Vec3::Zero();  ///< On the link, N.
  bool moves_body = true;  ///< If not, only the joints count on it: the body feels it for itself.
};

/// The force that darkfire should give. The solve shares it among the vents, and chooses their
/// couple.
struct ThrustTask {
  Vec3 force = Vec3::Zero();  ///< N.
  double most = 0.0;          ///< At each vent, along each of the world's axes, N.
};

/// Any number of pulls on one axis. Their squared errors add up to one, about their weighted mean.
struct JointPulls {
  double angle = 0.0;  ///< The mean of their goals. This is shown, and not solved for.
  double acceleration = 0.0;
  double weight = 0.0;

  void Add(double goal, double pull, double more_weight) {
    if (more_weight == 0.0) return;
    weight += more_weight;
    angle = std::lerp(angle, goal, more_weight / weight);
    acceleration = std::lerp(acceleration, pull, more_weight / weight);
  }
};

/// An axis is drawn to an angle, and brakes before the ends of a range.
struct JointTask {
  double angle = 0.0;
  double rate = 0.0;
  double frequency = 0.0;     ///< Of the pull, rad/s.
  double acceleration = 0.0;  ///< On top of the pull.
  double weight = 0.0;
  double lower = 0.0;
  double upper = 0.0;
  double brake_rate = 0.0;  ///< 1/s. Higher brakes later.
  bool is_driven = false;   ///< By a skill. The solve then takes it to coast, whatever that needs.

  double yielded = 0.0;  ///< The share of `weight` that is left to others' tasks.
  JointPulls added;      ///< Those tasks.

  /// Keeps it at `least` or above, as far as its range allows.
  void KeepAbove(double least) { lower = std::max(lower, std::min(least, upper)); }

  /// The acceleration that it asks of an axis at this angle and rate.
  [[nodiscard]] double Pull(double angle_now, double rate_now) const {
    return acceleration +
           Spring(frequency, std::clamp(angle, lower, upper) - angle_now, rate - rate_now);
  }
  /// Its own pull, with those that have been added.
  [[nodiscard]] JointPulls Sum(double angle_now, double rate_now) const {
    JointPulls sum{angle, Pull(angle_now, rate_now), (1.0 - yielded) * weight};
    sum.Add(added.angle, added.acceleration, added.weight);
    return sum;
  }
};

/// The least bend of an elbow whose hand has an objective, rad. A straight one is singular.
inline constexpr double kStraightestElbow = 0.1;

struct Tasks {
  static constexpr int kMostLinkLimits = 20;
  static constexpr int kMostObjectives = 128;  ///< That the caller may add.

  explicit Tasks(const body::Body& body) : joints(body.skeleton.axes.size()) {
    points.reserve(body.skeleton.links.size() + kMostObjectives);
    orientations.reserve(body.skeleton.links.size() + kMostObjectives);
    link_limits.reserve(kMostLinkLimits);
    forces.reserve(body.arms.size() + kMostObjectives);
  }

  /// Drops those that planners add, or set on only some ticks. The rest are set on every tick.
  void Clear() {
    forces.clear();
    paths = {};
    closure.reset();
    points.clear();
    orientations.clear();
    link_limits.clear();
    vents.reset();
    shear.setZero();
    boost = shear_weight = 0.0;
  }

  /// The root goes with the first axis, which is never lent to the solve.
  [[nodiscard]] bool IsDriven(int dof) const {
    return joints[std::max(dof - physics::kRootDofs, 0)].is_driven;
  }

  std::vector<PointTask> points;
  std::vector<OrientationTask> orientations;
  std::vector<LinkLimit> link_limits;
  std::vector<ForceTask> forces;
  std::array<std::optional<PathTask>, 2> paths;  ///< For each hand.
  std::optional<LoopClosure> closure;
  std::vector<JointTask> joints;  ///< One for each axis.

  Supports supports;
  Vec3 pressure = Vec3::Zero();  ///< Where the supports' force should act.
  double pressure_weight = 0.0;
  double thrust = 0.0;  ///< The vertical force that the supports should give, in body weights.
  double thrust_weight = 0.0;
  Vec2 shear = Vec2::Zero();  ///< The horizontal force that they should give, over the vertical.
  double shear_weight = 0.0;
  std::optional<ThrustTask> vents;
  double boost = 0.0;  ///< From 0 to 1: how much of darkfire's torque the joints may have.
  double most_excitation = 1.0;
  double most_arm_excitation = 1.0;
};

}  // namespace thew::control
