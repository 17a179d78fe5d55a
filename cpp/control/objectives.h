// Objectives that the caller adds to the planners'. Each is held, and followed on every tick.
#pragma once

#include <cstdint>
#include <span>

#include "control/context.h"
#include "control/solve/task_list.h"

namespace thew::control {

/// A critically damped pull towards a target, on top of an acceleration. World frame.
struct Objective {
  enum class Kind : std::uint8_t { kPoint, kTurn, kJoint };
  /// What a point or a turn is of.
  enum class Subject : std::uint8_t { kBody, kWeapon, kShield };

  Kind kind = Kind::kPoint;
  Subject subject = Subject::kBody;  ///< One on what the hands do not hold does nothing.
  int part = 0;                      ///< Of the body: a link, or for a joint an axis.
  /// From the centre of mass of the link or of what is held, in its frame, m.
  Vec3 point = Vec3::Zero();
  // A turn's target is a rotation vector. A joint uses only the first element of each.
  Vec3 target = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  Vec3 acceleration = Vec3::Zero();
  Vec3 weights = Vec3::Zero();
  double frequency = 0.0;  ///< Of the pull, rad/s.

  /// @throws std::invalid_argument that names the field at fault.
  void Check(const body::Body& body) const;
  /// The axis that it is on, or the first that moves its link: -1 for the pelvis. Empty if it does
  /// nothing to the body itself.
  [[nodiscard]] std::optional<int> AxisOf(const body::Body& body) const;
  void Visit(Archive& archive);
};

/// The hand that leads a weapon or a shield.
std::optional<int> HandWith(const equipment::Holdings& held, Objective::Subject subject);

/// Frees a leg whose foot has a point to go to, and a weapon that has any objective.
void RequestForObjectives(const Context& context, std::span<const Objective> objectives,
                          Requests& requests);

/// @pre There are at most `Tasks::kMostObjectives`.
void PlanObjectives(const Context& context, std::span<const Objective> objectives, TaskList& tasks);

}  // namespace thew::control
