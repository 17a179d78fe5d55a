#include "control/floorwork.h"

#include <algorithm>
#include <cmath>

namespace thew {
namespace {

constexpr double kLostFooting = 0.3;
constexpr double kAtRest = 0.4;        ///< m/s below which a fall is over.
constexpr double kSquatting = 0.65;    ///< Of the hip height: low enough to put the hands down.
constexpr double kHandOver = 0.1;      ///< s.
constexpr double kRollLean = 0.3;      ///< rad towards a roll sideways.
constexpr double kRollingSpeed = 6.0;  ///< rad/s of a joint's goal.
constexpr double kGoalLag = 0.06;      ///< s.
constexpr double kBeyondRange = 0.1;   ///< rad by which a goal may press a joint on its stop.
/// The most that a lagging muscle can damp a free limb, 1/s.
constexpr double kDampingRate = 40.0;

// An arm that presses keeps only this share of the pull to its angles, and this damping.
constexpr double kPressingPull = 0.11;
constexpr double kPressingDamping = 10.0;  ///< 1/s.

void PullJoints(const Context& context, const Vector& goals, Objectives& objectives) {
  const Body& body = context.body;
  const Gains& gains = context.gains;
  const Percept& percept = context.percept;
  for (int i = 0; i < body.skeleton.link_count(); ++i) {
    const Link& link = body.skeleton.links[i];
    const int first = link.first_axis;
    Vec3 error = Vec3::Zero();
    for (int k = 0; k < link.axis_count; ++k)
      error[k] = goals[first + k] - context.Angle(first + k);
    if (link.ball) error = percept.joints.ToSpeeds(i) * error;
    for (int k = 0; k < link.axis_count; ++k) {
      const int axis = first + k;
      const int dof = kRootDofs + axis;
      const double inertia = context.mass_matrix(dof, dof);
      const double strength = 0.5 * (body.muscles[RaisingMuscle(axis)].max_torque +
                                     body.muscles[LoweringMuscle(axis)].max_torque);
      const double stiffness =
          std::min(strength / gains.lying_give, inertia * Square(gains.lying_rate));
      const double damping = std::min(gains.lying_damping * stiffness, inertia * kDampingRate);
      objectives.joints[axis].torque =
          stiffness * error[k] - damping * percept.motion.velocity[dof];
    }
  }
}

void PressHands(const Context& context, const Limbs& limbs, Objectives& objectives) {
  const Dynamics& model = context.percept.model;
  for (const int side : {kLeft, kRight}) {
    const Arm& arm = context.body.arms[side];
    const Vec6 wrench = ForceAt(model.Pivot(arm.hand) - model.origin(), limbs.presses[side]);
    for (int axis = arm.shoulder_axis; axis <= arm.elbow; ++axis) {
      const int dof = kRootDofs + axis;
      double& torque = objectives.joints[axis].torque;
      const double slack = kPressingPull * torque - kPressingDamping *
                                                        context.mass_matrix(dof, dof) *
                                                        context.percept.motion.velocity[dof];
      torque = std::lerp(torque, slack, limbs.pressing) + wrench.dot(model.Twist(dof));
    }
  }
}

}  // namespace

bool KeepLow(const Context& context, double heading, Floorwork& floorwork, Intents& intents,
             Sightings& sightings) {
  const Gains& gains = context.gains;
  const std::optional<Roll>& roll = context.intents.roll;
  std::optional<Tumble>& tumble = floorwork.tumble;
  if (!roll) {
    tumble.reset();
  } else if (!tumble || tumble->asked != roll->direction) {
    tumble = BeginRoll(context, heading, *roll);
  }
  floorwork.spent = tumble && !FollowRoll(context, *tumble);
  if (tumble) {
    floorwork.owed = true;
    floorwork.low = 1.0;
    floorwork.rising = {.over = SideSign(tumble->lead())};
  }
  if (floorwork.spent) tumble.reset();

  if (floorwork.low > 0.0) {
    intents.move = {};
    intents.jump.reset();
    sightings.face.reset();
    intents.posture = tumble ? Posture{.crouch = 1.0,
                                       .lean_forward = gains.roll_lean,
                                       .lean_left = kRollLean * tumble->aim.y()}
                             : Posture{.crouch = floorwork.low * gains.handover_crouch,
                                       .lean_forward = floorwork.low * gains.handover_lean};
  }
  const Move& move = context.intents.move;
  return move.travels() || move.turn != 0.0 || context.intents.fight || floorwork.owed;
}

bool ShareWithFloor(const Context& context, bool rises, Balance& balance, BalanceMemory& memory,
                    Pace& pace, Carriage& carriage, Floorwork& floorwork) {
  const bool falls = balance.footing < kLostFooting;
  if (!falls && floorwork.low == 0.0) return false;
  const Gains& gains = context.gains;
  const Dynamics& model = context.percept.model;
  if (floorwork.share == 0.0) floorwork.goals = context.percept.joints.angles();
  if (const std::optional<Tumble>& tumble = floorwork.tumble) {
    balance.capture_point -= gains.roll_speed * tumble->way / balance.omega;
    if (floorwork.share > 0.0 || tumble->elapsed > gains.roll_crouch_time) {
      floorwork.share = 1.0;
      balance.footing = memory.footing = 0.0;
    }
    return false;
  }

  const double hips = balance.ground.HeightOf(model.origin()) / context.body.hip_height;
  const bool tips =
      floorwork.low > 0.0 && hips < kSquatting &&
      Rotate(-pace.heading, balance.capture_point - balance.middle()).x() > gains.handover_lost;
  // A fall is left to the arms that catch it.
  const bool lies = floorwork.low > 0.0 ||
                    (balance.foothold < kLostFooting &&
                     (model.com_velocity() - balance.carried).norm() < kAtRest * context.time);
  if (rises && lies && (falls || tips)) {
    const Lie lie = FeelLie(context);
    floorwork.share = floorwork.low = 1.0;
    pace = {.heading = std::atan2(lie.forward.y(), lie.forward.x())};
    carriage = {.posture = {.crouch = 1.0, .lean_forward = std::min(lie.pitch, 1.3)}};
    balance.footing = memory.footing = CanStand(context, balance, lie) ? balance.foothold : 0.0;
    return true;
  }
  const bool rooted = floorwork.low > 0.0 && !falls && hips < gains.handover_hips;
  floorwork.share = std::max(floorwork.share - context.dt / (kHandOver * context.time), 0.0);
  floorwork.low = std::max(floorwork.low - context.dt / gains.handover_time, rooted ? 0.01 : 0.0);
  floorwork.owed &= floorwork.low > 0.0;
  return rooted;
}

void PlanFloorwork(const Context& context, const Balance& balance, Floorwork& floorwork,
                   Vector& scratch, Objectives& objectives) {
  objectives.grounded = floorwork.share;
  if (floorwork.share == 0.0) return;
  Limbs limbs(context.body, scratch);
  if (floorwork.tumble) {
    PlanRoll(context, *floorwork.tumble, limbs);
  } else {
    PlanRising(context, balance, floorwork.rising, limbs);
  }
  const double most =
      context.dt * (floorwork.tumble ? kRollingSpeed / context.time : context.gains.lying_speed);
  const double share = LagShare(context.dt, kGoalLag * context.time);
  for (int axis = 0; axis < floorwork.goals.size(); ++axis) {
    const JointSpec& joint = context.body.joints[axis];
    const double wish = std::clamp(limbs.angle(axis), joint.min_angle - kBeyondRange,
                                   joint.max_angle + kBeyondRange);
    floorwork.goals[axis] += std::clamp(share * (wish - floorwork.goals[axis]), -most, most);
  }
  PullJoints(context, floorwork.goals, objectives);
  PressHands(context, limbs, objectives);
  objectives.most_excitation = objectives.most_arm_excitation = 1.0;
}

}  // namespace thew
