#include "control/posture/arms.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kHangingSpread = 0.12;     ///< rad from the side, about which an arm swings.
constexpr double kLongestReach = 0.985;     ///< Of the arm's length: a straight elbow is singular.
constexpr double kLargestError = 0.45;      ///< Of the arm's length. It bounds the hand's speed.
constexpr double kLargestJointError = 0.6;  ///< rad. It bounds the speed of an arm that drops.
constexpr double kSlack = 0.02;             ///< Weight left to a reaching shoulder and elbow.
constexpr double kLegCentre = 0.38;  ///< Of the hip height: from a hip to its leg's centre of mass.
constexpr double kElbowsBack = 0.3;  ///< rad behind the trunk, about which a bent arm swings.
constexpr double kBracedFor = 0.6;   ///< s after a fall has ended.
constexpr double kFallingSpeed = 0.6;  ///< m/s downward, of the chest.
constexpr double kMostPress = 0.6;     ///< Body weights on each hand.
constexpr double kChestRoom = 0.55;    ///< Of the arm's length: how far ahead a hand crosses.

/// The angle by which the mass of the left leg is ahead of the right's, and its rate. That rate is
/// the legs' momentum about the vertical, which the arms take up so that the trunk need not.
Vec2 Scissor(const Context& context) {
  const body::Dynamics& model = context.percept.model;
  const Vec3 ahead = YawPitchRoll(context.percept.facing(), 0.0, 0.0).col(0);
  Vec2 moment = Vec2::Zero();
  double mass = 0.0;
  for (const int side : {kLeft, kRight}) {
    const body::Leg& leg = context.body.legs[side];
    const Vec3& hip = model.Pivot(leg.thigh);
    for (int link = leg.thigh; link <= leg.toes; ++link) {
      const Vec3& centre = model.Centre(link);
      const double part = context.body.skeleton.links[link].mass;
      const Vec3 velocity = model.Velocity(link, centre) - model.Velocity(leg.thigh, hip);
      moment += SideSign(side) * part * Vec2(ahead.dot(centre - hip), ahead.dot(velocity));
      mass += 0.5 * part;
    }
  }
  return moment / (mass * kLegCentre * context.body.hip_height);
}

void PlanArmSwing(const Context& context, const TrunkPlan& trunk, const Vec2& scissor, int side,
                  Tasks& tasks) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const double running = trunk.running;
  const double gain = -SideSign(side) * std::lerp(gains.arm_swing, gains.run_arm_swing, running);
  const double swing = gain * scissor[0] - running * kElbowsBack;
  const double rate = gain * scissor[1];
  // The arms hang with gravity when the chest leans forward. In flight they trail, under the stroke
  // of any wings.
  constexpr double kTrailing = 0.4;  // rad.
  const double hang = std::max(-context.percept.model.Rotation(body.chest)(2, 0) - 0.05, 0.0);
  const double lean = std::lerp(hang, kTrailing, context.requests.air().trailing);

  constexpr double kNudge = 1e-3;
  const Vec3 angles = body::ShoulderAngles(body, side, kHangingSpread, swing + lean);
  const Vec3 change = angles - body::ShoulderAngles(body, side, kHangingSpread, 0.0);
  const Vec3 rates =
      (body::ShoulderAngles(body, side, kHangingSpread, swing + lean + kNudge) - angles) *
      (rate / kNudge);
  const int first = body.arms[side].shoulder_axis;
  for (int k = 0; k < 3; ++k) {
    tasks.joints[first + k].angle += change[k];
    tasks.joints[first + k].rate = rates[k];
  }
  tasks.joints[body.arms[side].elbow].angle +=
      0.6 * std::clamp(swing, 0.0, 0.6) + running * gains.run_elbow;
}

/// The nearest place that the hand can be, by a way that leads round the front of the chest.
Vec3 NextPlace(const Context& context, int side, const Vec3& target) {
  const body::Dynamics& model = context.percept.model;
  const body::Arm& arm = context.body.arms[side];
  const Vec3& shoulder = model.Pivot(arm.upper_arm);
  const Mat3& chest = model.Rotation(context.body.chest);
  const Vec3 hand = chest.transpose() * (model.Centre(arm.hand) - shoulder);
  Vec3 goal = ClampLength(chest.transpose() * (target - shoulder), kLongestReach * arm.length);

  // A long move bows outward and forward, clear of the body and of the shoulder itself.
  const double distance = (goal - hand).norm() / arm.length;
  const double detour = SmoothStep(distance, 0.3, 1.0);
  if (goal.x() > -0.1 * arm.length) {
    goal.x() += detour * std::max(kChestRoom * 2.0 * arm.length - goal.x(), 0.0);
  } else {
    goal.y() += detour * SideSign(side) * arm.length;
  }
  return shoulder + chest * (hand + ClampLength(goal - hand, kLargestError * arm.length));
}

void PlanReach(const Context& context, int side, const Vec3& target, double share, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const body::Arm& arm = context.body.arms[side];
  const Vec3& hand = model.Centre(arm.hand);
  const Vec3& shoulder = model.Pivot(arm.upper_arm);
  // Out of reach, the hand travels with the shoulder; within reach it holds still in the world.
  const double carried = SmoothStep((target - shoulder).norm() / arm.length, 0.95, 1.1);
  const Vec3 velocity = carried * model.Velocity(arm.upper_arm, shoulder);
  tasks.points.push_back({.link = arm.hand,
                          .point = hand,
                          .goal = target,
                          .acceleration = Spring<Vec3>(context.gains.reach_rate,
                                                       NextPlace(context, side, target) - hand,
                                                       velocity - model.Velocity(arm.hand, hand)),
                          .weights = Vec3::Constant(context.gains.reach_weight * share)});

  // The shoulder and elbow are left to follow, with just enough pull to keep the elbow low.
  const int first = arm.shoulder_axis;
  for (const int axis : {first, first + 1, first + 2, arm.elbow}) {
    JointTask& joint = tasks.joints[axis];
    joint.weight *= 1.0 - share * (1.0 - kSlack);
    joint.rate *= 1.0 - share;
  }
  tasks.joints[arm.elbow].KeepAbove(kStraightestElbow);
  // The shoulder girdle rises with the arm, and comes forward as the arm goes across.
  const double raised = std::max(context.Angle(first + 1) - 1.2, 0.0);
  tasks.joints[arm.first_axis].angle += 0.25 * share * raised;
  tasks.joints[arm.first_axis + 1].angle += 0.18 * share * context.Angle(first);
}

/// The hand goes between its shoulder and the ground that the shoulder is falling towards, and once
/// it is there it pushes against the fall.
void PlanBrace(const Context& context, int side, double share, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const body::Arm& arm = context.body.arms[side];
  const Vec3& shoulder = model.Pivot(arm.upper_arm);
  const Vec3 velocity = model.Velocity(arm.upper_arm, shoulder);
  const Vec3 outward = SideSign(side) * model.Rotation(context.body.chest).col(1);
  const Vec3 toward = (0.25 * velocity / context.time + 0.3 * outward - Vec3::UnitZ()).normalized();
  PlanReach(context, side, shoulder + 0.9 * arm.length * toward, share, tasks);
  tasks.points.back().acceleration += 2.0 * context.gains.reach_rate * velocity;

  if (context.percept.sensors.ground_force(arm.hand, 2) <= 0.0) return;
  const double press = std::clamp(-velocity.z() / context.time, 0.0, kMostPress);
  tasks.forces.push_back({.link = arm.hand,
                          .point = model.Centre(arm.hand),
                          .force = share * press * context.body.weight() * Vec3::UnitZ()});
}

}  // namespace

void PlanArms(const Context& context, const sense::Balance& balance, const TrunkPlan& trunk,
              std::array<bool, 2> busy, Reaching& reaching, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const int chest = context.body.chest;
  const bool falls =
      context.poise() < 0.9 && (model.Velocity(chest, model.Centre(chest)) - balance.carried).z() <
                                   -kFallingSpeed * context.time;
  reaching.bracing = falls ? 1.0 : std::max(reaching.bracing - context.dt / kBracedFor, 0.0);
  tasks.most_arm_excitation = std::max(tasks.most_excitation, reaching.bracing);
  const bool swings = !busy[kLeft] || !busy[kRight] || reaching.bracing > 0.0;
  const Vec2 scissor = swings ? Scissor(context) : Vec2::Zero();
  for (const int side : {kLeft, kRight}) {
    const body::Arm& arm = context.body.arms[side];
    const std::optional<Vec3>& target = context.requests.hands[side];
    if (busy[side] && reaching.bracing == 0.0) {
      reaching.share[side] = 0.0;
      continue;
    }
    PlanArmSwing(context, trunk, scissor, side, tasks);
    for (int axis = arm.first_axis; axis < arm.first_axis + arm.axis_count; ++axis) {
      const double angle = context.Angle(axis);
      double& goal = tasks.joints[axis].angle;
      goal = std::clamp(goal, angle - kLargestJointError, angle + kLargestJointError);
    }
    double& share = reaching.share[side];
    share = target ? share + LagShare(context.dt, 0.03 * context.time) * (1.0 - share) : 0.0;
    if (reaching.bracing > 0.0) {
      PlanBrace(context, side, reaching.bracing, tasks);
    } else if (target) {
      PlanReach(context, side, *target, share * context.poise(), tasks);
    }
  }
}

}  // namespace thew::control
