#include "control/locomotion/stride.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kPassing = 0.25;        ///< m in which a foot turns from its lane to its footstep.
constexpr double kTrailRate = 18.0;      ///< 1/s with which a thigh brakes as it swings back.
constexpr double kSlowFold = 0.75;       ///< Of the knee's bend, that a run on the spot keeps.
constexpr double kLongestStride = 0.55;  ///< s before landing at which a leg is at its most folded.

}  // namespace

void PlanStride(const Context& context, const sense::Balance& balance, const Pace& pace,
                const Footstep& step, Tasks& tasks) {
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const body::Leg& leg = context.body.legs[step.side];
  const sense::Foot& foot = balance.feet[step.side];
  const Mat3 frame = YawPitchRoll(pace.heading, 0.0, 0.0);
  const Vec3 across = frame.col(1);
  const double speed = balance.velocity.norm();
  const double briskness = std::min(speed / (kRunningSpeed * context.time), 1.0);
  const double left = std::max(step.time_left(), 0.0);
  const auto horizon = [&](double time) { return std::max(time, gains.stride_horizon); };
  const double span =
      std::min(step.duration, kLongestStride * context.time / (1.0 - gains.fold_share));

  // The knee is already giving way as the foot lands, which slows the foot both down and forward.
  const double yield = gains.run_knee_yield * briskness;
  const double until_folded = left - (1.0 - gains.fold_share) * span;
  const double folded = gains.fold_knee * std::lerp(kSlowFold, 1.0, briskness);
  JointTask& bend = tasks.joints[leg.knee];
  const bool folds = until_folded > 0.5 * gains.stride_horizon;
  const double due = horizon(folds ? until_folded : left - gains.knee_lead);
  bend.angle =
      folds ? std::min(folded, 0.9 * bend.upper) : gains.run_landing_knee + yield * (due - left);
  bend.frequency = 0.0;
  bend.acceleration =
      Cubic(bend.angle - context.Angle(leg.knee), context.Rate(leg.knee), folds ? 0.0 : yield, due);
  bend.weight = gains.stride_knee_weight * context.support();

  // The thigh's angle is from straight down, and positive forward.
  const Vec2 hip = foot.hip.head<2>() + left * balance.velocity;
  const double out = Rotate(-pace.heading, step.place - hip).x() - leg.sole.x();
  const double length = leg.Length(gains.run_landing_knee);
  const double landing =
      std::asin(std::clamp(out / length, -0.7, 0.7)) + 0.5 * gains.run_landing_knee;
  const double retraction = gains.retraction * speed / length - 0.5 * yield;
  const Vec3 thigh = frame.transpose() * model.Rotation(leg.thigh).col(2);
  const double angle = std::atan2(-thigh.x(), thigh.z());
  const double rate = -model.AngularVelocity(leg.thigh).dot(across);
  const double fall_time = (1.0 - gains.drive_share) * span;
  const double until_driven = left - fall_time;
  const bool drives = until_driven > 0.5 * gains.stride_horizon;
  const double goal =
      landing + (drives ? gains.drive_angle * briskness : -retraction * (horizon(left) - left));
  double acceleration =
      Cubic(goal - angle, rate, drives ? 0.0 : -retraction, horizon(drives ? until_driven : left));
  if (drives)
    acceleration = std::max(acceleration,
                            Spring(kTrailRate / context.time, -gains.stride_trail - angle, -rate));
  tasks.orientations.push_back(
      {.link = leg.thigh,
       .goal = Turn(angle - goal, across) * model.Rotation(leg.thigh),
       .acceleration = -acceleration * across,
       .axes = frame,
       .weights = {0.0, gains.stride_thigh_weight * context.support(), 0.0}});

  // Sideways, the foot keeps under its hip, and clear of the other, until it has passed it.
  const Vec3 place = step.ground.PointAt(step.place);
  const double outward = SideSign(step.side);
  const Vec3 to_other = frame.transpose() * (balance.feet[step.stance()].sole - foot.sole);
  const double lane =
      outward * std::max(outward * (foot.hip - foot.sole).dot(across) + gains.stride_spread,
                         outward * to_other.y() + gains.stride_gap);
  const double drift = balance.velocity.dot(across.head<2>());
  const double to_place = (place - foot.sole).dot(across);
  const double sideways = foot.sole_velocity.dot(across);
  const double share =
      SmoothStep(to_other.x() - gains.stride_passing, -kPassing * context.length, 0.0) *
      SmoothStep(left / span, 0.1, 0.3);
  const double swerve = std::lerp(Cubic(to_place, sideways, 0.0, horizon(left)),
                                  Spring(gains.stride_side_rate, lane, drift - sideways), share);
  // Lengthwise, it is left to the thigh and the knee until it has to come to rest.
  const Vec3 ahead = frame.col(0);
  const double stopping = Cubic((place - foot.sole).dot(ahead), foot.sole_velocity.dot(ahead), 0.0,
                                std::max(left, 0.5 * gains.stride_matching));
  const double due_share = 1.0 - SmoothStep(left / gains.stride_matching, 0.7, 1.3);
  tasks.points.push_back({.link = leg.foot,
                          .point = foot.sole,
                          .goal = place,
                          .acceleration = stopping * ahead + swerve * across,
                          .axes = frame,
                          .weights = context.support() * Vec3(due_share * gains.stride_match_weight,
                                                              gains.stride_side_weight, 0.0)});

  // The foot goes with the shin, and turns to meet the ground only as it nears it.
  const Mat3 flat = step.ground.Frame(step.yaw);
  const Mat3 strike = flat * Turn(gains.run_strike, Vec3::UnitY());
  const double near = 1.0 - SmoothStep(left / span, 0.15, 0.35);
  const Vec3 error = RotationError(strike, foot.rotation);
  tasks.orientations.push_back(
      {.link = leg.foot,
       .goal = strike,
       .acceleration = Spring<Vec3>(gains.stride_rate, error, -foot.spin),
       .axes = flat,
       .weights = Vec3::Constant(near * gains.stride_foot_weight * context.support())});

  // Whatever else, it keeps clear of the ground until it is nearly due.
  const Vec3 low = LowEnd(leg, foot);
  const Vec3 low_velocity = model.Velocity(leg.foot, low) - balance.carried;
  const double clear = SmoothStep(left, 0.03 * context.time, gains.stride_descent);
  if (clear > 0.0) {
    const Vec2 soon = low.head<2>() + std::min(left, 0.1 * context.time) * low_velocity.head<2>();
    const double level = Treadable(context, soon, low.z() - 0.2 * context.length).plane.point.z();
    const double rising = SmoothStep(step.airborne, 0.0, 0.1 * context.time);
    tasks.link_limits.push_back(
        {.link = leg.foot,
         .axis = Vec3::UnitZ(),
         .point = low,
         .least = Spring(gains.stride_lift_rate,
                         level + gains.stride_clearance * (clear + rising - 1.0) - low.z(),
                         -low_velocity.z()),
         .weight = clear * gains.stride_lift_weight * context.support() + 1e-6});
  }
  tasks.joints[leg.toe].angle = std::clamp(gains.stride_toes * foot.pitch, 0.2, 1.1);
  for (const int axis : {leg.hip_twist, leg.ankle, leg.ankle_roll}) {
    tasks.joints[axis].weight = gains.stride_joint_weight;
    tasks.joints[axis].frequency = gains.stride_rate;
  }
  tasks.joints[leg.ankle].angle = gains.stride_ankle;
}

}  // namespace thew::control
