// Steps of the planning model.
#pragma once

#include <new>

#include "planning/kernel/outside.h"
#include "planning/kernel/weapons.h"

namespace thew::planning::THEW_WIDTH {

inline constexpr double kFastestJoint = 60.0;  ///< rad/s.
inline constexpr double kLeastGravity = 0.5;   ///< m/s², as a divisor.

/// As two steps of semi-implicit Euler with one acceleration.
inline void Integrate(const Topology& topology, const Kinematics& kinematics, const Solver& solver,
                      Real dt, Worlds& worlds) {
  State<Real>& state = worlds.state;
  for (int i = 1; i < topology.link_count; ++i) {
    const Topology::Link& link = topology.links[i];
    const int first = link.first_axis;
    std::array<Real, 3> rates{0.0, 0.0, 0.0};
    for (int k = 0; k < link.axis_count; ++k) {
      const Real before = state.speeds[first + k];
      const Real after = state.speeds[first + k] =
          Clamp(before + dt * solver.accelerations()[first + k], -kFastestJoint, kFastestJoint);
      rates[k] = after + kStartShare * (before - after);
    }
    if (link.is_ball) {
      const Vector turned = kinematics.to_rates[i] * Vector{rates[0], rates[1], rates[2]};
      rates = {turned.x, turned.y, turned.z};
    }
    for (int k = 0; k < link.axis_count; ++k) {
      const BodyParams<Real>::Axis& joint = worlds.body.axes[first + k];
      Real& angle = state.angles[first + k];
      angle += dt * Clamp(rates[k], -kFastestJoint, kFastestJoint);
      if (!link.is_ball)
        worlds.readings.means.strain += Abs(angle - Clamp(angle, joint.lower, joint.upper));
    }
  }
  state.time += dt;
  const Spatial gain = dt * solver.link_acceleration(0);
  state.velocity += gain.linear;
  state.spin += gain.angular;
  state.place += dt * (state.velocity - kStartShare * gain.linear);

  auto& [w, x, y, z] = state.orientation;
  const Vector half = 0.5 * dt * (state.spin - kStartShare * gain.angular);
  const Real scalar = w - Dot(half, {x, y, z});
  const Vector vector = Vector{x, y, z} + w * half + Cross(half, {x, y, z});
  const Real over = 1.0 / Sqrt(scalar * scalar + Dot(vector, vector));
  state.orientation = {over * scalar, over * vector.x, over * vector.y, over * vector.z};
}

inline void TakeMeans(const Topology& topology, int steps, Readings<Real>::Means& means) {
  const Real share = 1.0 / steps;
  for (int i = 0; i < topology.link_count; ++i) means.loads[i] = share * means.loads[i];
  for (int i = 0; i < topology.axis_count; ++i) means.torques[i] = share * means.torques[i];
  for (Real* sum : {&means.effort, &means.overlap, &means.strain, &means.slip, &means.struck})
    *sum = share * *sum;
  for (Real& load : means.grip_loads) load = share * load;
  means.effort = means.effort / (2.0 * topology.axis_count);
}

/// What a step works out. In wide lanes it is too large for the stack of a game's job.
struct Scratch {
  Kinematics kinematics;
  std::array<Real, kMostAxes> errors;
  JointLoads loads;
  Contacts contacts;
  Solver::Scratch solving;
};

/// @param feel Is given the joints' loads and the contacts after each step.
template <class Feel>
void Advance(const Pack& pack, const Stepping& stepping, int steps, Feel&& feel) {
  const Topology& topology = *pack.topology;
  Worlds& worlds = WorldsOf(pack);
  const Real dt = stepping.dt;
  const Ground ground(pack, worlds.around);
#if THEW_LANES == 1
  Scratch scratch;
#else
  Scratch& scratch = *new (pack.scratch) Scratch;
#endif
  Kinematics& kinematics = scratch.kinematics;
  std::array<Real, kMostAxes>& errors = scratch.errors;
  JointLoads& loads = scratch.loads;
  Contacts& contacts = scratch.contacts;
  ContactFinder finder(topology, ground, dt, worlds, contacts);
  Solver solver(topology, kinematics, loads, dt, worlds, contacts, scratch.solving);
  Weapons weapons(topology, dt, worlds, kinematics);

  if (steps > 0) worlds.readings.means = {};
  for (int step = 0; step < steps; ++step) {
    FollowAims(topology, dt, worlds);
    Pose(topology, worlds, kinematics, errors);
    if (stepping.reflex) Excite(topology, errors, worlds);
    LoadJoints(topology, kinematics, dt, worlds, loads);
    ApplyOutsideForces(topology, worlds, kinematics);
    TouchSelf(topology, worlds, kinematics);
    weapons.TouchWielder(JoinHands(topology, worlds, kinematics));
    finder.Find();
    solver.Solve(stepping.passes);
    weapons.StrainGrips(solver, contacts);
    Integrate(topology, kinematics, solver, dt, worlds);
    feel(loads, contacts);
  }
  if (steps > 0) TakeMeans(topology, steps, worlds.readings.means);
  Pose(topology, worlds, kinematics, errors);
  SumMomenta(topology, kinematics, worlds);
  const Real lightness = 9.81 / Max(worlds.around.gravity, kLeastGravity);
  for (int i = 0; i < topology.link_count; ++i) {
    Readings<Real>::Link& pose = worlds.readings.links[i];
    const Vector origin = worlds.state.place + pose.origin;
    pose.clearance = origin.z - ground.Under(origin).level;
    pose.load = lightness * worlds.readings.means.loads[i];
  }
}

}  // namespace thew::planning::THEW_WIDTH
