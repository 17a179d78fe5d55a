// A character's initial condition: the only time that its pose is ever written.
#pragma once

#include <array>
#include <map>

#include "world/state.h"

namespace thew::world {

struct Start {
  /// x and y of the pelvis, and the height of the body's lowest point above the ground, m.
  Vec3 position = Vec3::Zero();
  double facing = 0.0;         ///< rad from +x towards +y.
  std::map<int, double> pose;  ///< Angles by axis. The others are at rest.
  Vec3 velocity = Vec3::Zero();
  double fatigue = 0.0;  ///< Of every muscle.
  control::GainSet gains;
  static constexpr int kDetours = 16;
  /// Which way its weapons are turned from their usual carry, for when that leaves no room.
  int detour = 0;
};

/// A weapon or a shield for each hand, or null.
using Equipment = std::array<const Prop*, 2>;

/// @throws std::invalid_argument that names the field at fault.
void CheckStart(const body::Body& body, const Start& start);

/// The body in its starting pose, with its muscles already bearing its weight.
/// @pre `CheckStart` passes.
CharacterState StartingState(const std::shared_ptr<const body::Body>& shared,
                             const Environment& environment, const Start& start, double time,
                             const Equipment& equipment = {});

}  // namespace thew::world
