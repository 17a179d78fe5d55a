#include "control/objectives.h"

#include <algorithm>
#include <limits>

namespace thew {
namespace {

// A target that is further off pulls no harder, or it would throw the body over.
constexpr double kLargestDistance = 0.2;  ///< m.
constexpr double kLargestAngle = 0.5;     ///< rad.

constexpr double kLargestFigure = 1e6;
constexpr double kHighestFrequency = 200.0;

/// The hand that leads what an objective is on.
std::optional<int> HolderOf(const Context& context, const Goal& goal) {
  for (const int side : {kRight, kLeft}) {
    const Held& held = context.percept.held[side];
    if (goal.subject == Goal::Subject::kShield ? held.shields() : held.leads() && !held.shields())
      return side;
  }
  return std::nullopt;
}

struct Mount {
  int link;
  Frame frame;  ///< In the world.
};

std::optional<Mount> MountOf(const Context& context, const Goal& goal) {
  const Dynamics& model = context.percept.model;
  if (goal.subject == Goal::Subject::kBody)
    return Mount{goal.part, {model.Centre(goal.part), model.Rotation(goal.part)}};
  const std::optional<int> side = HolderOf(context, goal);
  if (!side) return std::nullopt;
  const Held& held = context.percept.held[*side];
  return Mount{held.load.link, held.Placed(model)};
}

PointObjective PointTaskOf(const Context& context, const Goal& goal, const Mount& mount) {
  const Vec3 point = mount.frame * goal.point;
  // An axis with no weight is free, so its error must not dilute the others'.
  const Vec3 error = (goal.weights.array() > 0.0).select(goal.target - point, 0.0);
  const Vec3 lag = goal.velocity - context.percept.model.Velocity(mount.link, point);
  return {.link = mount.link,
          .point = point,
          .goal = point + error,
          .acceleration = goal.acceleration +
                          Spring<Vec3>(goal.frequency,
                                       ClampLength(error, kLargestDistance * context.length), lag),
          .weights = goal.weights};
}

TurnObjective TurnTaskOf(const Context& context, const Goal& goal, const Mount& mount) {
  const Mat3 frame = Turn(goal.target.norm(), goal.target.normalized()).toRotationMatrix();
  const Vec3 error = ClampLength(RotationError(frame, mount.frame.rotation), kLargestAngle);
  const Vec3 lag = goal.velocity - context.percept.model.AngularVelocity(mount.link);
  return {.link = mount.link,
          .goal = frame,
          .acceleration = goal.acceleration + Spring<Vec3>(goal.frequency, error, lag),
          .weights = goal.weights};
}

JointObjective JointTaskOf(const Context& context, const Goal& goal,
                           const JointObjective& posture) {
  const double target = std::clamp(goal.target.x(), posture.lower, posture.upper);
  const double error = std::clamp(target - context.Angle(goal.part), -kLargestAngle, kLargestAngle);
  return {
      .angle = target,
      .acceleration = goal.acceleration.x() +
                      Spring(goal.frequency, error, goal.velocity.x() - context.Rate(goal.part)),
      .weight = goal.weights.x()};
}

}  // namespace

void Goal::Check(const Body& body) const {
  const int parts = kind == Kind::kJoint ? body.skeleton.axis_count() : body.skeleton.link_count();
  Require(part >= 0 && part < parts, "an objective is on a part that does not exist");
  Require(kind != Kind::kJoint || subject == Subject::kBody, "what is held has no joints");
  for (const Vec3& v : {point, target, velocity, acceleration, weights}) {
    Require(v.allFinite() && v.cwiseAbs().maxCoeff() <= kLargestFigure,
            "an objective's figures must be at most ", kLargestFigure);
  }
  Require(weights.minCoeff() >= 0.0, "an objective's weight cannot be negative");
  Require(frequency >= 0.0 && frequency <= kHighestFrequency,
          "an objective's frequency must be from 0 to ", kHighestFrequency, " rad/s, not ",
          frequency);
}

void Goal::Visit(Archive& archive) {
  archive.Choice("kind", kind, Kind::kJoint);
  archive.Choice("subject", subject, Subject::kShield);
  archive.Integer("part", part, 0, std::numeric_limits<int>::max());
  archive.Field("point", point);
  archive.Field("target", target);
  archive.Field("velocity", velocity);
  archive.Field("acceleration", acceleration);
  archive.Field("weights", weights);
  archive.Field("frequency", frequency);
}

void RequestForGoals(const Context& context, std::span<const Goal> goals, Requests& requests) {
  for (const Goal& goal : goals) {
    if (goal.weights.isZero(0.0)) continue;
    if (goal.subject != Goal::Subject::kBody) {
      if (const std::optional<int> side = HolderOf(context, goal))
        requests.free_weapons[*side] = true;
    } else if (goal.kind == Goal::Kind::kPoint) {
      for (const int side : {kLeft, kRight}) {
        const Leg& leg = context.body.legs[side];
        requests.free_legs[side] |= goal.part == leg.foot || goal.part == leg.toes;
      }
    }
  }
}

void PlanGoals(const Context& context, std::span<const Goal> goals, TaskList& tasks) {
  for (const Goal& goal : goals) {
    if (goal.kind == Goal::Kind::kJoint) {
      tasks.Add(goal.part, JointTaskOf(context, goal, tasks.PostureOf(goal.part)));
    } else if (const std::optional<Mount> mount = MountOf(context, goal); !mount) {
      continue;
    } else if (goal.kind == Goal::Kind::kPoint) {
      tasks.Add(PointTaskOf(context, goal, *mount));
    } else {
      tasks.Add(TurnTaskOf(context, goal, *mount));
    }
  }
}

}  // namespace thew
