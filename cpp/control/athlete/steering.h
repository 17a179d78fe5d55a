// Whether the athlete has the body, and what it is told to do.
#pragma once

#include "control/locomotion/terrain_preview.h"
#include "control/objectives.h"

namespace thew::control {

struct Plan;

struct Steering {
  void Visit(Archive& archive);

  Vec2 velocity = Vec2::Zero();  ///< The last that was commanded, forward and left, m/s.
  Vec2 trim = Vec2::Zero();      ///< Added to that, to cancel a lasting error.
  Vec2 travel = Vec2::Zero();    ///< What the body did, in the world's axes.
  Vec2 dash = Vec2::Zero();      ///< The way of a dodge, likewise. It is shorter for a duck.
  double dash_left = 0.0;        ///< s.
  double crouch = 0.0;           ///< The last that was asked for.
  double at_rest = 0.0;          ///< s for which the athlete has had nothing to do.
  double reserved = 0.0;    ///< s for which the planners keep the legs, after an act of theirs.
  bool jumps = false;       ///< Whether the athlete has begun the jump that is asked for.
  bool has_jumped = false;  ///< Whether that ended on this tick.
  SpeedLimit limit = SpeedLimit::kNone;
};

/// Gives the legs and the trunk to the athlete, if no skill has them: at any request to travel, or
/// when the body is moved more than the solve is sure to save. It gives them back at rest, or to an
/// act that only the planners have.
/// @param unfitted The gains as they were set, since the athlete fits its own style to the body.
void Steer(const Context& context, const Gains& unfitted, std::span<const Objective> objectives,
           Plan& plan, Requests& requests);

}  // namespace thew::control
