// The torques across the joints: the reflex, the muscles, and passive tissue.
#pragma once

#include "body/muscle_laws.h"
#include "planning/kernel/kinematics.h"

namespace thew::planning::THEW_WIDTH {

/// An axis in a step gives `torque - inertia · acceleration`. The second term is its armature, and
/// all that is too stiff to be taken at the old speed.
struct JointLoad {
  Real torque, inertia;
};
using JointLoads = std::array<JointLoad, kMostAxes>;

inline void FollowAims(const Topology& topology, Real dt, Worlds& worlds) {
  State<Real>& state = worlds.state;
  const Real share = 1.0 - Exp(-dt / worlds.body.aim_lag);
  for (int axis = 0; axis < topology.axis_count; ++axis)
    state.targets[axis] += share * (state.aims[axis] - state.targets[axis]);
}

/// A soft spring and damper towards the targets. It overdrives each muscle against its lag. The
/// real body is driven by this same function.
inline void Excite(const Topology& topology, const std::array<Real, kMostAxes>& errors,
                   Worlds& worlds) {
  constexpr double kOverdrive = 3.5;
  State<Real>& state = worlds.state;
  for (int axis = 0; axis < topology.axis_count; ++axis) {
    const BodyParams<Real>::Axis& joint = worlds.body.axes[axis];
    const Real torque =
        joint.reflex_stiffness * errors[axis] - joint.reflex_damping * state.speeds[axis];
    const Real bracing = Max(joint.bracing - 0.5 * Abs(torque), 0.0);
    for (int way = 0; way < 2; ++way) {
      const int muscle = 2 * axis + way;
      const Real wanted = worlds.body.muscles[muscle].recruitment *
                          (bracing + Max(way == 0 ? torque : -torque, 0.0));
      const Real now = state.activation[muscle];
      state.excitation[muscle] = Clamp(now + kOverdrive * (wanted - now), 0.0, 1.0);
    }
  }
}

/// The world takes two steps in a tick. So a mean over the tick still has this share of its start.
inline constexpr double kStartShare = 0.25;

/// The first half of `Musculature::Advance`. Short loops let a processor overlap several muscles.
/// @returns each one's drive before the step.
inline std::array<Real, kMostMuscles> Activate(const Topology& topology, Real dt, Worlds& worlds) {
  State<Real>& state = worlds.state;
  std::array<Real, kMostMuscles> drives;
  for (int i = 0; i < 2 * topology.axis_count; ++i) {
    const BodyParams<Real>::Muscle& muscle = worlds.body.muscles[i];
    drives[i] = state.activation[i] * muscle.power;
    body::AdvanceMuscle(muscle, muscle, dt, state.excitation[i], state.activation[i],
                        state.fatigue[i]);
  }
  return drives;
}

/// The second half. @param follows The share of a change of speed that a stiff tendon passes on in
/// a step.
THEW_INLINE JointLoad Pull(int index, Real drive_before, Real joint_speed, Real dt, Real follows,
                           Worlds& worlds) {
  const BodyParams<Real>::Muscle& muscle = worlds.body.muscles[index];
  Real& speed = worlds.state.fibre_speed[index];
  const Real drive = worlds.state.activation[index] * muscle.power;
  const Real through_stiff = speed + follows * (joint_speed - speed);
  if (const Mask elastic = muscle.tendon_stretch > 0.0; Any(elastic)) {
    const Real tension = drive_before * body::SpeedFactor(muscle, speed);
    speed =
        Select(elastic, body::FibreSpeed(muscle, drive, tension, joint_speed, dt), through_stiff);
  } else {
    speed = through_stiff;
  }
  const Real slope = muscle.curvature() + muscle.slowness();
  const Real mean_drive = drive + kStartShare * (drive_before - drive);
  return {muscle.max_torque * mean_drive * body::SpeedFactor(muscle, speed),
          0.3 * dt * follows * muscle.max_torque * drive * slope / (1.0 + slope * Abs(speed))};
}

/// The stiffness of a ball's tissue and its ligaments act along its angles.
inline void LoadBall(int first, const Matrix& to_rates, Real dt, Worlds& worlds,
                     JointLoads& loads) {
  const State<Real>& state = worlds.state;
  const Vector speeds{state.speeds[first], state.speeds[first + 1], state.speeds[first + 2]};
  const Vector rates = to_rates * speeds;
  std::array<Real, 3> torques{rates.x, rates.y, rates.z};
  std::array<Real, 3> firmness;
  for (int k = 0; k < 3; ++k) {
    const BodyParams<Real>::Axis& joint = worlds.body.axes[first + k];
    const Real next = state.angles[first + k] + dt * torques[k];
    const Real beyond = next - Clamp(next, joint.lower, joint.upper);
    torques[k] =
        joint.stiffness * (joint.rest - state.angles[first + k]) - joint.stop_stiffness * beyond;
    // Only the diagonal of its stiffness enters the solve. A sum over the row keeps that stable.
    const auto part = [k](const Vector& column) {
      return Abs(k == 0 ? column.x : k == 1 ? column.y : column.z);
    };
    firmness[k] = Select(beyond != 0.0,
                         dt * dt * joint.stop_stiffness *
                             (part(to_rates[0]) + part(to_rates[1]) + part(to_rates[2])),
                         0.0);
    worlds.readings.means.strain += Abs(beyond);
  }
  for (int k = 0; k < 3; ++k) {
    const Vector& column = to_rates[k];
    loads[first + k].torque += Dot(column, {torques[0], torques[1], torques[2]});
    loads[first + k].inertia +=
        firmness[0] * Abs(column.x) + firmness[1] * Abs(column.y) + firmness[2] * Abs(column.z);
  }
}

/// Advances the muscles. The stops of hinges are left to the solve.
inline void LoadJoints(const Topology& topology, const Kinematics& kinematics, Real dt,
                       Worlds& worlds, JointLoads& loads) {
  const State<Real>& state = worlds.state;
  Readings<Real>::Means& means = worlds.readings.means;
  const Real follows = 1.0 - Exp(-dt / body::kTendonLag);
  const std::array<Real, kMostMuscles> drives = Activate(topology, dt, worlds);
  for (int i = 1; i < topology.link_count; ++i) {
    const Topology::Link& link = topology.links[i];
    for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis) {
      const BodyParams<Real>::Axis& joint = worlds.body.axes[axis];
      const Real speed = state.speeds[axis];
      const int muscle = 2 * axis;
      const JointLoad raising = Pull(muscle, drives[muscle], speed, dt, follows, worlds);
      const JointLoad lowering = Pull(muscle + 1, drives[muscle + 1], -speed, dt, follows, worlds);
      loads[axis] = {raising.torque - lowering.torque - joint.damping * speed,
                     raising.inertia + lowering.inertia + joint.armature + dt * joint.damping};
      if (!link.is_ball) loads[axis].torque += joint.stiffness * (joint.rest - state.angles[axis]);
      means.torques[axis] += raising.torque - lowering.torque;
      means.effort += state.activation[muscle] * state.activation[muscle] +
                      state.activation[muscle + 1] * state.activation[muscle + 1];
    }
    if (link.is_ball) LoadBall(link.first_axis, kinematics.to_rates[i], dt, worlds, loads);
  }
}

}  // namespace thew::planning::THEW_WIDTH
