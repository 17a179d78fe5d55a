// Who drives each joint: a skill or the athlete, the solve, or some of both.
#pragma once

#include "control/objectives.h"
#include "planning/athlete/stride.h"

namespace thew::planning {
struct BodyModel;
struct Performer;
}  // namespace thew::planning

namespace thew::control {

struct Driving {
  /// The performance of this skill, or null.
  [[nodiscard]] const planning::Performance* Of(const planning::Skill& skill) const;
  /// The same, unless its intent has been released since it began.
  [[nodiscard]] const planning::Performance* Held(const planning::Skill& skill) const;
  /// Whether it falls, gets up or rolls by a shipped skill, which needs a hand free.
  [[nodiscard]] bool IsOnTheFloor() const;
  /// Null unless the athlete drove on the last tick.
  [[nodiscard]] const planning::athlete::Stride* Athlete() const {
    return is_striding ? &*stride : nullptr;
  }
  void Visit(Archive& archive);

  // One of these at most, for as long as it has any weight.
  std::optional<planning::Performance> performance;
  std::optional<planning::athlete::Stride> stride;
  bool is_striding = false;  ///< If not, the stride is only handing back.
  /// For each axis, that one's share of its muscles' excitations.
  planning::Performance::AxisValues weights = planning::Performance::AxisValues::Zero();
};

/// While a skill drives, the planners start afresh on each tick, so they can take over on any.
void FollowDrive(const Context& context, const Driving& driving, Requests& requests);

/// If the solve keeps an arm or the neck, it must not use that limb to help with its tasks for the
/// rest, which the skill does not follow. So those tasks are dropped, and it solves for the limb
/// alone. @returns whether the solve has any joint, or any share in one.
bool YieldToDrive(const Context& context, std::span<const Objective> objectives,
                  const Driving& driving, Tasks& tasks);

/// Moves the weights towards what is requested, and mixes the skill's excitations into the solve's.
void BlendDrive(const Context& context, const planning::Performer& performer,
                std::span<const Objective> objectives, Driving& driving, Vector& excitations);

}  // namespace thew::control
