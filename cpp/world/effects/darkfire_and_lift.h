// The declared forces of flight: the air's on wings, and darkfire's.
#pragma once

#include "world/tick_context.h"

namespace thew::world {

/// What darkfire gives in one physics step.
struct Burn {
  explicit Burn(const body::Body& body) : torques(Vector::Zero(body.skeleton.axis_count())) {}

  body::Darkfire::Forces forces = body::Darkfire::Forces::Zero();
  Vector torques;  ///< Across each axis, N·m.
};

/// Gives as much of what a controller asks for as the limits allow, and draws on the reserve.
/// @param controller Null if it did not run.
void ApplyDarkfire(const TickContext& context, int index, const body::Dynamics& model,
                   const control::Controller* controller, double dt, Burn& burn);

/// What those forces did in one physics step.
struct Support {
  Vec6 wrench = Vec6::Zero();  ///< Of them all, about the world's origin.
  Vec3 lift = Vec3::Zero();    ///< The air's force, N.
  double air_power = 0.0;      ///< W.
  double darkfire_power = 0.0;
};

/// Hands them to the engine for its next step, and adds `share` of them to `sensors`.
Support ApplySupport(const body::Body& body, const body::Dynamics& model, const physics::Air& air,
                     const Burn& burn, double share, int index, CharacterState& character,
                     physics::Engine& engine);

/// Whether a character is in a trigger that suppresses darkfire.
bool IsWarded(const Scene& scene, const WorldState& state, int index);

}  // namespace thew::world
