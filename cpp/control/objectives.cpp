#include "control/objectives.h"

#include <algorithm>
#include <limits>

namespace thew::control {
namespace {

// A target that is further off pulls no harder, or it would throw the body over.
constexpr double kLargestDistance = 0.2;  ///< m.
constexpr double kLargestAngle = 0.5;     ///< rad.

constexpr double kLargestFigure = 1e6;
constexpr double kHighestFrequency = 200.0;

struct Mount {
  int link;
  Frame frame;  ///< In the world.
};

std::optional<Mount> MountOf(const Context& context, const Objective& objective) {
  const body::Dynamics& model = context.percept.model;
  if (objective.subject == Objective::Subject::kBody)
    return Mount{objective.part, {model.Centre(objective.part), model.Rotation(objective.part)}};
  const std::optional<int> side = HandWith(context.percept.held, objective.subject);
  if (!side) return std::nullopt;
  const equipment::Held& held = context.percept.held[*side];
  return Mount{held.load.link,
               {model.PointOn(held.load.link, held.load.com), held.Placed(model).rotation}};
}

PointTask PointTaskOf(const Context& context, const Objective& objective, const Mount& mount) {
  const Vec3 point = mount.frame * objective.point;
  // An axis with no weight is free, so its error must not dilute the others'.
  const Vec3 error = (objective.weights.array() > 0.0).select(objective.target - point, 0.0);
  const Vec3 lag = objective.velocity - context.percept.model.Velocity(mount.link, point);
  return {.link = mount.link,
          .point = point,
          .goal = point + error,
          .acceleration = objective.acceleration +
                          Spring<Vec3>(objective.frequency,
                                       ClampLength(error, kLargestDistance * context.length), lag),
          .weights = objective.weights};
}

OrientationTask OrientationTaskOf(const Context& context, const Objective& objective,
                                  const Mount& mount) {
  const Mat3 frame =
      Turn(objective.target.norm(), objective.target.normalized()).toRotationMatrix();
  const Vec3 error = ClampLength(RotationError(frame, mount.frame.rotation), kLargestAngle);
  const Vec3 lag = objective.velocity - context.percept.model.AngularVelocity(mount.link);
  return {.link = mount.link,
          .goal = frame,
          .acceleration = objective.acceleration + Spring<Vec3>(objective.frequency, error, lag),
          .weights = objective.weights};
}

JointTask JointTaskOf(const Context& context, const Objective& objective,
                      const JointTask& posture) {
  const double target = std::clamp(objective.target.x(), posture.lower, posture.upper);
  const double error =
      std::clamp(target - context.Angle(objective.part), -kLargestAngle, kLargestAngle);
  return {.angle = target,
          .acceleration = objective.acceleration.x() +
                          Spring(objective.frequency, error,
                                 objective.velocity.x() - context.Rate(objective.part)),
          .weight = objective.weights.x()};
}

}  // namespace

std::optional<int> Objective::AxisOf(const body::Body& body) const {
  if (subject != Subject::kBody || weights.isZero(0.0)) return std::nullopt;
  if (kind == Kind::kJoint) return part;
  const int link = body.skeleton.WeldOf(part);
  return link == body::Body::kPelvis ? -1 : body.skeleton.links[link].first_axis;
}

void Objective::Check(const body::Body& body) const {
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

void Objective::Visit(Archive& archive) {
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

std::optional<int> HandWith(const equipment::Holdings& held, Objective::Subject subject) {
  for (const int side : {kRight, kLeft}) {
    const bool shields = held[side].shields();
    if (subject == Objective::Subject::kShield ? shields : held[side].leads() && !shields)
      return side;
  }
  return std::nullopt;
}

void RequestForObjectives(const Context& context, std::span<const Objective> objectives,
                          Requests& requests) {
  for (const Objective& objective : objectives) {
    if (objective.weights.isZero(0.0)) continue;
    if (objective.subject != Objective::Subject::kBody) {
      if (const std::optional<int> side = HandWith(context.percept.held, objective.subject))
        requests.free_weapons[*side] = true;
    } else if (objective.kind == Objective::Kind::kPoint) {
      for (const int side : {kLeft, kRight}) {
        const body::Leg& leg = context.body.legs[side];
        requests.free_legs[side] |= objective.part == leg.foot || objective.part == leg.toes;
      }
    }
  }
}

void PlanObjectives(const Context& context, std::span<const Objective> objectives,
                    TaskList& tasks) {
  for (const Objective& objective : objectives) {
    if (objective.kind == Objective::Kind::kJoint) {
      tasks.Add(objective.part, JointTaskOf(context, objective, tasks.PostureOf(objective.part)));
    } else if (const std::optional<Mount> mount = MountOf(context, objective); !mount) {
      continue;
    } else if (objective.kind == Objective::Kind::kPoint) {
      tasks.Add(PointTaskOf(context, objective, *mount));
    } else {
      tasks.Add(OrientationTaskOf(context, objective, *mount));
    }
  }
}

}  // namespace thew::control
