#include "control/driving.h"

#include <algorithm>
#include <cmath>

#include "planning/performer.h"

namespace thew::control {
namespace {

constexpr double kTakeOver = 0.02;  ///< s.
constexpr double kRelaxing = 2.0;   ///< s.
/// Of the handback's time. A move that is called off would otherwise go on until it was too late.
constexpr double kCalledOff = 0.2;
constexpr double kAthletesLead = 0.015;  ///< s by which the joints follow it sooner than a skill.
// Shares of the hip height.
constexpr double kUnbentHips = 0.97;
constexpr double kFullCrouch = 0.4;

using Shares = planning::Performance::AxisValues;

/// What a user's objective or an act needs of the arms and the head is left to the solve. An
/// objective on a leg or the trunk has to wait, since the skill keeps the balance with those.
Shares WantedShares(const Context& context, const Drive& drive,
                    std::span<const Objective> objectives) {
  const body::Body& body = context.body;
  const Requests& requests = context.requests;
  Shares shares = Shares::Zero();
  shares.head(body.skeleton.axis_count()).setOnes();
  const auto lend = [&](int side) {
    shares.segment(body.arms[side].first_axis, body.arms[side].axis_count).setZero();
  };
  const auto lend_neck = [&] {
    for (int axis = 0; axis < body.skeleton.axis_count(); ++axis)
      shares[axis] *= body.regions[axis] == body::Region::kNeck ? 0.0 : 1.0;
  };
  for (const int side : {kLeft, kRight}) {
    // The athlete has not practised with what a hand holds.
    const bool wields = context.percept.held[side].role != equipment::Hand::Role::kOpen &&
                        (requests.stroke || requests.guard || requests.press || drive.command);
    if (requests.free_weapons[side] || (!drive.needs_arms && (requests.hands[side] || wields)))
      lend(side);
  }
  if (!drive.needs_arms && requests.gaze) lend_neck();
  for (const Objective& objective : objectives) {
    const int axis = objective.AxisOf(body).value_or(-1);
    if (axis < 0) continue;
    if (body.regions[axis] == body::Region::kNeck) lend_neck();
    for (const int side : {kLeft, kRight}) {
      if (const int place = axis - body.arms[side].first_axis;
          place >= 0 && place < body.arms[side].axis_count)
        lend(side);
    }
  }
  return shares;
}

/// The reflex keeps its targets from one driver to the next.
Shares TargetsOf(const Driving& driving, const sense::Percept& percept) {
  if (driving.performance) return driving.performance->targets;
  if (driving.is_striding) return driving.stride->targets;
  Shares targets = Shares::Zero();
  targets.head(percept.joints.angles().size()) = percept.joints.angles();
  return targets;
}

void Instruct(const Drive& drive, const sense::Percept& percept, Driving& driving) {
  if (drive.command) {
    if (!driving.is_striding) driving.stride = {.targets = TargetsOf(driving, percept)};
    driving.performance.reset();
    return;
  }
  std::optional<planning::Performance>& performance = driving.performance;
  if (!performance || drive.begins || performance->skill != drive.skill->id())
    performance = planning::Performance::Of(*drive.skill, percept, TargetsOf(driving, percept));
  driving.stride.reset();
  planning::Inputs& inputs = performance->inputs;  // One that is not given keeps its last value.
  if (drive.target)
    Vec3::Map(&inputs[planning::Cost::kTarget]) = performance->FromHome(*drive.target);
  if (drive.amount) inputs[planning::Cost::kAmount] = *drive.amount;
  if (!drive.is_searched) performance->detour.reset();
  if (drive.is_searched && !performance->detour)
    performance->detour = planning::Detour::Knots::Zero();
}

std::array<float, planning::kMostMuscles> Stride(const Context& context,
                                                 planning::Performer performer,
                                                 const Shares& wanted, int ticks,
                                                 planning::athlete::Stride& stride) {
  const auto& [left, right] = context.balance.feet;
  std::optional<planning::athlete::Command<float>> command;
  if (context.requests.drive) command = context.requests.drive->command;
  for (int side = 0; side < 2 && command; ++side)
    command->lent[side] = wanted[context.body.arms[side].elbow] == 0.0 ? 1.0F : 0.0F;
  performer.lag = std::max(performer.lag - kAthletesLead, kAthletesLead);
  return planning::athlete::Perform(
      performer,
      {.command = command ? &*command : nullptr,
       .haul = {context.balance.carried, 0.5 * (left.spot.acceleration + right.spot.acceleration)},
       .co_contraction = context.gains.co_contraction},
      ticks, stride);
}

}  // namespace

const planning::Performance* Driving::Of(const planning::Skill& skill) const {
  return performance && performance->skill == skill.id() ? &*performance : nullptr;
}

const planning::Performance* Driving::Held(const planning::Skill& skill) const {
  return performance && performance->is_released ? nullptr : Of(skill);
}

bool Driving::IsOnTheFloor() const {
  return Of(*planning::Shipped().floor) != nullptr || Of(*planning::Shipped().roll) != nullptr;
}

void Driving::Visit(Archive& archive) {
  archive.Group("performance", performance);
  archive.Group("stride", stride);
  archive.Field("is_striding", is_striding);
  is_striding = is_striding && stride;
  if (performance || stride) archive.Field("weights", weights);
}

void FollowDrive(const Context& context, const Driving& driving, Requests& requests) {
  if (!requests.drive) return;
  const sense::Balance& balance = context.balance;
  const bool strides = requests.drive->command && driving.is_striding;
  const double heading = strides ? driving.stride->heading() : context.percept.facing();
  const double hips =
      balance.ground.HeightOf(context.percept.model.origin()) / context.body.hip_height;
  requests.handover = {
      .heading = heading,
      .speed = strides ? Rotate(-heading, balance.velocity).x() : 0.0,
      .posture = TrunkPose{std::clamp((kUnbentHips - hips) / kFullCrouch, 0.0, 1.0)}};
  requests.support = balance.capturability;
  requests.rooted = true;
}

bool YieldToDrive(const Context& context, std::span<const Objective> objectives,
                  const Driving& driving, Tasks& tasks) {
  if (!context.requests.drive) return true;
  const physics::Skeleton& skeleton = context.body.skeleton;
  const Shares shares = WantedShares(context, *context.requests.drive, objectives);
  if (shares.head(skeleton.axis_count()).minCoeff() == 1.0)
    return !context.requests.drive->command || driving.weights != shares;
  const auto is_driven = [&](const auto& task) {
    return task.link <= body::Body::kPelvis ||
           shares[skeleton.links[skeleton.WeldOf(task.link)].first_axis] == 1.0;
  };
  std::erase_if(tasks.points, is_driven);
  std::erase_if(tasks.orientations, is_driven);
  std::erase_if(tasks.link_limits, is_driven);
  tasks.pressure_weight = tasks.thrust_weight = tasks.shear_weight = 0.0;
  for (int axis = 0; axis < skeleton.axis_count(); ++axis) {
    if (shares[axis] < 1.0) continue;
    JointTask& joint = tasks.joints[axis];
    joint = {.angle = context.Angle(axis),
             .lower = joint.lower,
             .upper = joint.upper,
             .brake_rate = joint.brake_rate,
             .is_driven = true};
  }
  return true;
}

void BlendDrive(const Context& context, const planning::Performer& performer,
                std::span<const Objective> objectives, Driving& driving, Vector& excitations) {
  const std::optional<Drive>& drive = context.requests.drive;
  if (!drive && !driving.performance && !driving.stride) return;
  const Shares wanted = drive ? WantedShares(context, *drive, objectives) : Shares::Zero();
  // A body that lies lets go slowly, or its head would drop.
  const bool lies = !drive && context.poise() == 0.0;
  const bool is_called_off = !drive && (driving.stride ? !context.balance.velocity.isZero(0.3)
                                                       : driving.performance->done_for == 0.0);
  const double handback = lies ? kRelaxing * context.time
                               : context.gains.handback_time * (is_called_off ? kCalledOff : 1.0);
  driving.weights +=
      (wanted - driving.weights).cwiseMax(-context.dt / handback).cwiseMin(context.dt / kTakeOver);
  if (drive) Instruct(*drive, context.percept, driving);
  driving.is_striding = drive && drive->command;
  if (!drive && driving.weights.maxCoeff() <= 0.0) {
    driving = {};
    return;
  }
  const auto ticks = static_cast<int>(std::lround(context.dt / planning::kTick));
  const auto own = driving.stride ? Stride(context, performer, wanted, ticks, *driving.stride)
                                  : planning::Perform(performer, drive ? drive->skill : nullptr,
                                                      ticks, *driving.performance);
  for (int muscle = 0; muscle < excitations.size(); ++muscle)
    excitations[muscle] =
        std::lerp(excitations[muscle], double{own[muscle]}, driving.weights[muscle / 2]);
}

}  // namespace thew::control
