#include "control/goals.h"

#include <algorithm>
#include <limits>

namespace thew {
namespace {

// A target that is further off pulls no harder, or it would throw the body over.
constexpr double kLargestDistance = 0.2;  ///< m.
constexpr double kLargestAngle = 0.5;     ///< rad.

constexpr double kLargestFigure = 1e6;
constexpr double kHighestFrequency = 200.0;

void PlanPoint(const Context& context, const Goal& goal, Objectives& objectives) {
  const Dynamics& model = context.percept.model;
  const Vec3 point = model.Centre(goal.part) + model.Rotation(goal.part) * goal.point;
  // An axis with no weight is free, so its error must not dilute the others'.
  const Vec3 error = (goal.weights.array() > 0.0).select(goal.target - point, 0.0);
  objectives.points.push_back(
      {.link = goal.part,
       .point = point,
       .goal = point + error,
       .acceleration =
           goal.acceleration + Spring<Vec3>(goal.frequency,
                                            ClampLength(error, kLargestDistance * context.length),
                                            goal.velocity - model.Velocity(goal.part, point)),
       .weights = goal.weights});
}

void PlanTurn(const Context& context, const Goal& goal, Objectives& objectives) {
  const Dynamics& model = context.percept.model;
  const Mat3 frame = Turn(goal.target.norm(), goal.target.normalized()).toRotationMatrix();
  const Vec3 error = ClampLength(RotationError(frame, model.Rotation(goal.part)), kLargestAngle);
  objectives.turns.push_back(
      {.link = goal.part,
       .goal = frame,
       .acceleration =
           goal.acceleration +
           Spring<Vec3>(goal.frequency, error, goal.velocity - model.AngularVelocity(goal.part)),
       .weights = goal.weights});
}

/// An axis has one objective. Two squared errors add up to one, about their weighted mean.
void PlanJoint(const Context& context, const Goal& goal, Objectives& objectives) {
  if (goal.weights.x() == 0.0) return;
  const double angle = context.Angle(goal.part);
  const double rate = context.Rate(goal.part);
  JointObjective& joint = objectives.joints[goal.part];
  const double target = std::clamp(goal.target.x(), joint.lower, joint.upper);
  const double pull =
      goal.acceleration.x() + Spring(goal.frequency,
                                     std::clamp(target - angle, -kLargestAngle, kLargestAngle),
                                     goal.velocity.x() - rate);
  const double weight = joint.weight + goal.weights.x();
  const double mean = std::lerp(joint.Pull(angle, rate), pull, goal.weights.x() / weight);
  joint = {.angle = target,
           .acceleration = mean,
           .weight = weight,
           .lower = joint.lower,
           .upper = joint.upper,
           .brake_rate = joint.brake_rate};
}

}  // namespace

void Goal::Check(const Body& body) const {
  const int parts = kind == Kind::kJoint ? body.skeleton.axis_count() : body.skeleton.link_count();
  Require(part >= 0 && part < parts, "an objective is on a part that does not exist");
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
  archive.Integer("part", part, 0, std::numeric_limits<int>::max());
  archive.Field("point", point);
  archive.Field("target", target);
  archive.Field("velocity", velocity);
  archive.Field("acceleration", acceleration);
  archive.Field("weights", weights);
  archive.Field("frequency", frequency);
}

void PlanGoals(const Context& context, std::span<const Goal> goals, Objectives& objectives) {
  for (const Goal& goal : goals) {
    switch (goal.kind) {
      case Goal::Kind::kPoint:
        PlanPoint(context, goal, objectives);
        break;
      case Goal::Kind::kTurn:
        PlanTurn(context, goal, objectives);
        break;
      case Goal::Kind::kJoint:
        PlanJoint(context, goal, objectives);
        break;
    }
  }
}

}  // namespace thew
