// Runs a skill on a real body. Nothing here allocates.
#pragma once

#include "planning/capture.h"
#include "planning/performance.h"
#include "planning/physique.h"
#include "planning/skill.h"

namespace thew::planning {

/// A body, as it performs.
struct Performer {
  const body::Body& body;
  const BodyModel& model;
  const sense::Percept& percept;
  const sense::Grip& grip;
  double lag;  ///< See `Physique::aim_lag`.
};

/// The body as it is now, on the plane of the ground under it.
/// @param physique Of the body, for the step that will be taken.
void Imagine(const Performer& performer, const Physique<float>& physique,
             const Performance& performance, const Vec3& origin, World<float>& world);

/// @param skill With null, the reflex keeps to its last aims. @param ticks Until the next call.
/// @returns the excitations.
std::array<float, kMostMuscles> Perform(const Performer& performer, const Skill* skill, int ticks,
                                        Performance& performance);

}  // namespace thew::planning
