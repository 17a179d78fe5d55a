#include "control/posture/wielding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "body/joint_table.h"
#include "control/posture/pressing.h"
#include "control/posture/stroke.h"

namespace thew::control {
namespace {

// A weapon that is further off than this is pulled no harder, or it would throw the body over.
constexpr double kLargestStray = 0.3;  ///< m.
constexpr double kLargestSkew = 0.9;   ///< rad.

constexpr double kHeldOut = 0.75;        ///< Of a stroke's path.
constexpr double kWeakestEffort = 0.35;  ///< The share of its speed that a stroke has at no effort.
constexpr double kInstant = 1e-3;        ///< s, or of a path: the step of finite differences.

/// The change from one form's pose to another's: a rotation vector, then how the point moves.
Vec6 PoseChange(const Frame& from, const WeaponPose& pose, const Vec3& point) {
  const Frame to = PoseOf(pose);
  const Mat3 turn = to.rotation * from.rotation.transpose();
  const Vec3 small(turn(2, 1) - turn(1, 2), turn(0, 2) - turn(2, 0), turn(1, 0) - turn(0, 1));
  return Spatial(0.5 * small, to * point - from * point);
}

/// The speed along its path at which a cut can still be stopped above the floor, 1/s.
double StoppableSpeed(const Context& context, const Chest& chest, const StrokePath& path,
                      int side) {
  const equipment::Held& held = context.percept.held[side];
  const Vec3 tip(held.hilt->tip - held.anchor.x(), 0.0, 0.0);
  const Frame last = PoseOf(path.At(1.0));
  const Vec3 out = last * tip;
  const Vec3 travel = PoseChange(last, path.At(1.0 + kInstant), tip).tail<3>() / kInstant;
  // The tip goes round a circle, on which its height is `swing` times a cosine.
  const Vec2 heights(out.z(), -out.norm() * travel.normalized().z());
  const double swing = heights.norm();
  const double depth = context.percept.terrain.Floor(chest.origin).plane.HeightOf(chest.origin);
  const double to_floor =
      std::acos(-std::clamp(depth / swing, -1.0, 1.0)) - std::atan2(heights.y(), heights.x());
  const double room = std::clamp(to_floor, 0.3, context.gains.cut_room);
  return context.gains.cut_restraint * out.norm() * std::sqrt(2.0 * Agility(context, side) * room) /
         travel.norm();
}

/// In a stroke, the push is the acceleration along its path.
Course Strike(const Context& context, const Chest& chest, const Stroke& stroke,
              const Wielding& wielding, PathTask& task) {
  const Gains& gains = context.gains;
  const bool cuts = stroke.kind == Stroke::Kind::kSwing;
  const StrokePath path = PathOf(context, chest, stroke);
  const WeaponPose here = path.At(stroke.progress);
  const WeaponPose ahead = path.At(stroke.progress + kInstant);
  const WeaponPose behind = path.At(stroke.progress - kInstant);
  Course course{.lead = (ahead - behind) / (2.0 * kInstant)};
  course.drift = (ahead - 2.0 * here + behind) * Square(stroke.speed / kInstant) +
                 Spring<WeaponPose>(gains.join_rate, here - wielding.pose,
                                    course.lead * stroke.speed - wielding.rate);

  double top = std::lerp(kWeakestEffort, 1.0, stroke.effort) *
               (cuts ? chest.Pace(gains) * StoppableSpeed(context, chest, path, stroke.hand)
                     : gains.stroke_pace * gains.stab_speed);
  // A thrust that comes early is carried in by the body, but a cut has to be on time.
  if (stroke.due > 0.0 && (cuts || stroke.progress > kHeldOut))
    top = std::min(top, gains.charge_timing * (1.0 - stroke.progress) / stroke.due);
  task.push = std::min(gains.stroke_drive, gains.stroke_governor * (top - stroke.speed));
  task.push_weight = cuts ? gains.cut_push_weight : gains.stab_push_weight;

  // Precision matters only near the target.
  const double late = std::lerp(gains.early_share, 1.0, Square(std::min(stroke.progress, 1.0)));
  const Vec3 linear =
      cuts ? Vec3(gains.range_weight * late, gains.plane_weight * late, gains.along_weight)
           : Vec3(gains.stab_along_weight, gains.stab_line_weight * late,
                  gains.stab_line_weight * late);
  const double edge = gains.edge_weight * (cuts ? late : 0.1);
  task.weights = Spatial({edge, gains.lag_weight, gains.flat_weight}, linear);
  return course;
}

/// Where the weapon should be when it is not in a stroke.
WeaponPose GoalOf(const Context& context, const Chest& chest, int side, const WeaponPlan& weapons) {
  const Wielding& wielding = weapons.wieldings[side];
  const Requests& requests = context.requests;
  const equipment::Held& other = context.percept.held[1 - side];
  if (wielding.following > 0.0) return wielding.stop;
  if (requests.Attacks(side)) {
    return PathOf(context, chest, *requests.stroke).At(0.0);
  }
  const bool first = !other.wields() || side == kRight;
  if (requests.press && requests.press->hand == side) {
    const std::optional<Vec3>& foe = requests.press->foe;
    Vec3 toward = Vec3::UnitX();
    if (foe) {
      // Each meets the other half-way.
      toward = chest.Local(0.5 * (*foe + chest.origin));
      toward.x() = std::max(toward.x(), context.gains.press_radius);
      toward.z() += context.gains.press_level;
    }
    return BindPose(context.gains, toward);
  }
  if (requests.guard && !other.shields() && !requests.stroke) {
    const double line = WrapAngle(-chest.mirror * *requests.guard);
    const bool nearer = std::abs(std::sin(line)) < 0.1 ? first : std::sin(line) > 0.0;
    if (!other.wields() || nearer) return GuardPose(context.gains, line);
  }
  return ReadyPose(context.gains, other.leads());
}

/// Otherwise a push of 1 is a critically damped move, and spent muscles lower it.
Course MoveTo(const Context& context, int side, double pace, const WeaponPose& goal,
              const WeaponPlan& weapons, const Wielding& wielding, PathTask& task) {
  const Gains& gains = context.gains;
  const bool follows = wielding.following > 0.0;
  // An arm's pace is set by how fast its muscles answer, and not by the swing of the legs.
  const double response =
      context.body.muscles[body::RaisingMuscle(context.body.arms[side].elbow)].activation_speed;
  const double quickness =
      context.time * std::sqrt(response / body::HumanActivationSpeed(body::Region::kArm));
  const double rate =
      follows ? (wielding.recalled ? gains.recall_rate : gains.follow_rate)
              : std::lerp(gains.carry_rate, pace * quickness * gains.wind_rate, weapons.engaged);
  Course course{.drift = -gains.coast_rate * wielding.rate};
  course.lead = Spring<WeaponPose>(rate, goal - wielding.pose, -wielding.rate) - course.drift;
  task.push = 1.0;
  task.push_weight = follows ? gains.follow_push_weight : gains.wind_push_weight;
  const double share = follows ? gains.follow_weight : gains.wind_weight;
  task.weights =
      share * Spatial({gains.wind_edge_share, gains.wind_angle_share, gains.wind_angle_share},
                      Vec3::Ones());
  return course;
}

void DriveTrunk(const Chest& chest, const Wielding& wielding, const Course& course,
                TrunkDrive& trunk) {
  const auto parts = [&](const WeaponPose& pose) {
    return Vec2(pose[kTrunkLean], chest.mirror * pose[kTrunkTwist]);
  };
  trunk.angles += parts(wielding.pose);
  trunk.rates += parts(wielding.rate);
  trunk.accelerations += parts(course.drift + wielding.push * course.lead);
}

}  // namespace

Course PlanWielding(const Context& context, const Chest& chest, double balance_weight, int side,
                    WeaponPlan& weapons, Tasks& tasks) {
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const equipment::Held& held = context.percept.held[side];
  const Requests& requests = context.requests;
  Wielding& wielding = weapons.wieldings[side];
  if (!std::exchange(wielding.placed, true))
    wielding.pose = ReadyPose(gains, context.percept.held[1 - side].leads());

  PathTask& task = tasks.paths[side].emplace();
  const bool strikes = requests.Strikes(side);
  const Course course =
      strikes ? Strike(context, chest, *requests.stroke, wielding, task)
              : MoveTo(context, side, chest.Pace(gains), GoalOf(context, chest, side, weapons),
                       weapons, wielding, task);
  DriveTrunk(chest, wielding, course, weapons.drive);

  const bool wards = requests.wards && !requests.stroke && wielding.following == 0.0;
  const double length =
      StrikingLength(held, requests.stroke ? requests.stroke->kind : Stroke::Kind::kSwing);
  const Vec3 along(strikes ? length : length * (wards ? gains.guard_point : gains.wind_point), 0.0,
                   0.0);
  const Frame pose = PoseOf(wielding.pose);
  const WeaponPose bend = wielding.pose + 0.5 * Square(kInstant) * course.drift;
  const Vec6 next = PoseChange(pose, bend + kInstant * wielding.rate, along);
  const Vec6 last = PoseChange(pose, bend - kInstant * wielding.rate, along);

  // A mirror turns the sense of every rotation.
  const Mat3 axes = chest.axes();
  const auto in_world = [&](const Vec6& v) {
    return Spatial(chest.mirror * (axes * v.head<3>()), axes * v.tail<3>());
  };
  const Vec6 velocity = in_world(next - last) / (2.0 * kInstant);
  const Frame wanted = chest.InWorld(pose);
  const Mat3& goal = wanted.rotation;

  // Either edge may lead.
  Frame actual = held.Placed(model);
  task.point = actual * (held.anchor + along);
  if (held.frame.rotation(1, 1) < 0.0) actual.rotation.rightCols<2>() *= -1.0;
  const int link = held.load.link;
  const Vec3 stray = wanted * along - task.point;
  const double rate =
      strikes ? gains.strike_rate
              : (wards ? gains.guard_rate
                       : std::lerp(gains.carry_hold_rate, gains.hold_rate, weapons.engaged));
  task.link = link;
  task.goal = {task.point + stray, goal};
  task.acceleration =
      in_world(next + last) / Square(kInstant) +
      Spatial(
          Spring<Vec3>(wards ? gains.guard_rate
                             : std::lerp(gains.carry_hold_rate, gains.blade_rate, weapons.engaged),
                       ClampLength(RotationError(goal, actual.rotation), kLargestSkew),
                       velocity.head<3>() - model.AngularVelocity(link)),
          Spring<Vec3>(rate, ClampLength(stray, kLargestStray * context.length),
                       chest.velocity + velocity.tail<3>() - model.Velocity(link, task.point)));
  if (wards && requests.press && requests.press->hand == side) {
    PushAlong(context, chest, link, task.point, stray, weapons.yielded, task.acceleration.tail<3>(),
              tasks);
  }
  constexpr double kNudge = 1e-6;
  task.lead = in_world(PoseChange(pose, wielding.pose + kNudge * course.lead, along)) / kNudge;
  task.angular_axes = actual.rotation;
  task.linear_axes = goal;
  task.weights *= balance_weight *
                  std::lerp(gains.carry_share, wards ? gains.guard_share : 1.0, weapons.engaged);
  const double spared = std::lerp(1.0, gains.charge_weight_share, chest.running * weapons.engaged);
  task.weights *= spared;
  task.push_weight *= spared;
  return course;
}

void FollowThrough(const Context& context, const Stroke& stroke, WeaponPlan& weapons) {
  if (!stroke.loosed || stroke.kind == Stroke::Kind::kThrow) return;
  const Gains& gains = context.gains;
  Wielding& wielding = weapons.wieldings[stroke.hand];
  wielding.following = gains.follow_time;
  wielding.stop = wielding.pose;
  wielding.push = 1.0;
  wielding.recalled = stroke.progress < 1.0 && stroke.blocked == 0.0;
  if (stroke.blocked > 0.0) {
    wielding.rate.setZero();
  } else if (stroke.kind == Stroke::Kind::kSwing && !wielding.recalled) {
    WeaponPose& stop = wielding.stop;
    stop[kHandArc] -= gains.follow_arc;
    stop[kHandRadius] = gains.follow_radius;
    stop[kTrunkLean] += gains.follow_lean;
    stop[kBladeLag] = std::max(stop[kBladeLag], gains.follow_lag);
  }
}

void AdvanceWielding(const Context& context, double push, int side, WeaponPlan& weapons) {
  const double dt = context.dt;
  const Requests& requests = context.requests;
  Wielding& wielding = weapons.wieldings[side];
  const bool strikes = requests.Strikes(side);
  wielding.push =
      strikes ? std::max(push, -requests.stroke->speed / dt) : std::clamp(push, 0.2, 1.5);
  const Course& course = weapons.courses[side];
  const WeaponPose acceleration = course.drift + wielding.push * course.lead;
  wielding.pose += dt * (wielding.rate + 0.5 * dt * acceleration);
  wielding.rate += dt * acceleration;
  if (strikes) return;
  const bool calm = requests.stroke && wielding.rate.norm() < context.gains.follow_calm;
  wielding.following = calm ? 0.0 : std::max(wielding.following - dt, 0.0);
}

void SlackenArm(const Context& context, int side, double strayed, Tasks& tasks) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const body::Arm& arm = body.arms[side];
  const Vec3 shoulder = body::ShoulderAngles(body, side, gains.slack_spread, gains.slack_raise);
  const int first = arm.shoulder_axis;
  const bool helps = !context.percept.held[side].leads();
  const double weight = gains.slack_weight * (1.0 + gains.untangling * Square(strayed));
  for (int axis = arm.first_axis; axis < arm.first_axis + arm.axis_count; ++axis) {
    JointTask& joint = tasks.joints[axis];
    joint.angle = body.joints[axis].rest_angle;
    joint.rate = 0.0;
    joint.weight = weight;
    if (axis < first) {
      joint.weight = gains.slack_clavicle_weight;
    } else if (axis < arm.elbow) {
      joint.angle = shoulder[axis - first];
    } else if (axis == arm.elbow) {
      joint.angle = gains.slack_elbow;
      joint.KeepAbove(kStraightestElbow);
    } else {
      joint.weight *= helps ? gains.slack_helper_share : gains.slack_wrist_share;
    }
  }
}

}  // namespace thew::control
