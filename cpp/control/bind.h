// The bind. Along the push, the arms are a source of force on a soft spring, which keeps the blades
// together whatever the bodies do. The body leans on what it feels, and the feet move only when the
// arms are at either end of their travel.
#pragma once

#include <optional>

#include "control/fencing.h"
#include "control/objectives.h"

namespace thew {

/// The hand that presses, if a `Press` is held and no attack overrides it.
std::optional<int> PressingHand(const Context& context, const Fencing& fencing);

/// What a bind asks of the feet, in the world.
struct Footwork {
  Vec2 velocity;
  Vec3 face;
};

/// Feels the other's push and sets its own.
std::optional<Footwork> FeelBind(const Context& context, double heading, double friction,
                                 Fencing& fencing);

/// Frees a pressing link's place along the heading, and has it push instead.
/// @param stray From the link's `point` to where it should be. @param acceleration Its objective's.
void PushAlong(const Context& context, const Chest& chest, int link, const Vec3& point,
               const Vec3& stray, Bind& bind, Eigen::Ref<Vec3> acceleration,
               Objectives& objectives);

}  // namespace thew
