// Runs a skill on a real body. Nothing here allocates.
#pragma once

#include "planning/body_params.h"
#include "planning/capture.h"
#include "planning/performance.h"
#include "planning/skill.h"

namespace thew::planning {

/// A body, as it performs.
struct Performer {
  const body::Body& body;
  const BodyModel& model;
  const sense::Percept& percept;
  const sense::Grip& grip;
  double lag;  ///< See `BodyParams::aim_lag`.
};

/// The body as it is now, on the plane of the ground under it.
/// @param params Of the body, for the step that will be taken.
void ImagineBody(const Performer& performer, const BodyParams<float>& params, const Vec3& origin,
                 World<float>& world);
/// The same in the frame of that ground, with how far a performance has got.
void Imagine(const Performer& performer, const BodyParams<float>& params,
             const Performance& performance, const Vec3& origin, World<float>& world);

/// Runs the reflex of one world from these targets towards that world's aims, and keeps both.
/// @returns the excitations.
std::array<float, kMostMuscles> FollowReflex(const Pack& pack, int ticks,
                                             Performance::AxisValues& targets,
                                             Performance::AxisValues& aims);

/// @param skill With null, the reflex keeps to its last aims. @param ticks Until the next call.
/// @returns the excitations.
std::array<float, kMostMuscles> Perform(const Performer& performer, const Skill* skill, int ticks,
                                        Performance& performance);

}  // namespace thew::planning
