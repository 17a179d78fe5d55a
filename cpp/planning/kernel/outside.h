// The forces from outside that are no contacts: the air on wings, mud, a push, and a harness.
#pragma once

#include "body/wing_laws.h"
#include "planning/kernel/contacts.h"

namespace thew::planning::THEW_WIDTH {

/// As `FlowOn`, in the panel's axes and for a unit area and density.
inline Vector AirForce(const Vector& flow, Real aspect_ratio) {
  namespace laws = body::wing_laws;
  const Real speed = Sqrt(flow.x * flow.x + flow.z * flow.z + 1e-12);
  const Real attack = Atan2(-flow.x, -flow.z);
  const Real slope = 2.0 * std::numbers::pi * aspect_ratio / (aspect_ratio + 2.0);
  const Real stall = Min(laws::kMostLift / slope, laws::kLatestStall);
  const Real attached = slope * Clamp(attack, -stall, stall);
  const Real induced =
      attached * attached / (std::numbers::pi * laws::kSpanEfficiency * aspect_ratio);
  const Real past = Clamp((Abs(attack) - stall) / laws::kStallWidth, 0.0, 1.0);
  const Real stalled = past * past * (3.0 - 2.0 * past);
  const Real plate = laws::kBroadside * flow.x / (speed * speed);
  const Real lift = attached + stalled * (plate * flow.z - attached);
  const Real drag = induced + stalled * (plate * flow.x - induced) + laws::kProfileDrag;
  return 0.5 * Vector{speed * (lift * flow.z + drag * flow.x),
                      laws::kProfileDrag * Abs(flow.y) * flow.y,
                      speed * (drag * flow.z - lift * flow.x)};
}

inline void ApplyOutsideForces(const Topology& topology, const Worlds& worlds,
                               Kinematics& kinematics) {
  namespace laws = body::wing_laws;
  const Surroundings<Real>& around = worlds.around;
  Kinematics::Link& chest = kinematics.links[topology.chest];
  const Real lift = around.harness * around.gravity * worlds.body.mass;
  chest.bias -= ForceAt(chest.centre, around.push + Vector{0.0, 0.0, lift});

  for (int i = 0; i < topology.link_count && Any(around.drag > 0.0); ++i) {
    Real load = 0.0;
    for (int k = 0; k < topology.links[i].sphere_count; ++k)
      load += worlds.state.loads[topology.links[i].first_sphere + k];
    if (!Any(load > 0.0)) continue;
    const Real drag = Select(load > 0.0, around.drag, 0.0) * worlds.body.links[i].mass;
    kinematics.links[i].bias +=
        ForceAt(kinematics.links[i].centre, drag * worlds.readings.links[i].velocity);
  }

  for (int i = 0; i < topology.panel_count; ++i) {
    const auto& [link, folds] = topology.panels[i];
    const Readings<Real>::Link& pose = worlds.readings.links[link];
    const Real folded = 0.5 * (worlds.state.angles[folds[0]] + worlds.state.angles[folds[1]]);
    const Real openness = 0.5 + 0.5 * SineAndCosine(folded).cosine;
    const Vector point = pose.origin + pose.axes * worlds.body.panels[i].centre;
    const Vector flow = TransposeTimes(pose.axes, around.wind - VelocityAt(pose, point));
    const Real aspect_ratio =
        laws::kFoldedAspect + openness * (worlds.body.aspect_ratio - laws::kFoldedAspect);
    const Real area =
        worlds.body.panels[i].area * (laws::kFoldedArea + openness * (1.0 - laws::kFoldedArea));
    kinematics.links[link].bias -=
        ForceAt(point, around.air_density * area * (pose.axes * AirForce(flow, aspect_ratio)));
  }
}

}  // namespace thew::planning::THEW_WIDTH
