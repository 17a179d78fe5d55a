// Objectives that the caller adds to the planners'. Each is held, and followed on every tick.
#pragma once

#include <cstdint>
#include <span>

#include "control/context.h"
#include "control/objectives.h"

namespace thew {

/// A critically damped pull towards a target, on top of an acceleration. World frame.
struct Goal {
  enum class Kind : std::uint8_t { kPoint, kTurn, kJoint };

  Kind kind = Kind::kPoint;
  int part = 0;               ///< A link, or for a joint an axis.
  Vec3 point = Vec3::Zero();  ///< From the link's centre of mass, in its frame, m.
  // A turn's target is a rotation vector. A joint uses only the first element of each.
  Vec3 target = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  Vec3 acceleration = Vec3::Zero();
  Vec3 weights = Vec3::Zero();
  double frequency = 0.0;  ///< Of the pull, rad/s.

  /// @throws std::invalid_argument that names the field at fault.
  void Check(const Body& body) const;
  void Visit(Archive& archive);
};

/// @pre The planners have set their objectives. There are at most `Objectives::kMostGoals`.
void PlanGoals(const Context& context, std::span<const Goal> goals, Objectives& objectives);

}  // namespace thew
