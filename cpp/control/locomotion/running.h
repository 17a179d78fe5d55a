// Steps with a flight between them: each stance is a bounce on a pendulum whose leg pushes in a
// pulse.
#pragma once

#include "control/locomotion/footstep_plan.h"
#include "control/locomotion/pace.h"

namespace thew::control {

/// Whether the next landing is to be a bounce, because the pace cannot be walked or a `Jump` waits.
/// @param flew Whether there is a flight before it.
bool Runs(const Context& context, const sense::Balance& balance, const Pace& pace, bool flew);

/// Shortens a walking step to suit the bounce that will follow it.
void PlaceFirstRunningStep(const Context& context, const sense::Balance& balance, const Pace& pace,
                           const Vec2& pressure, Footstep& step);

/// The bounce for the foot on `side`, which has just landed. It learns from the `last`.
RunningStep StartRunningStep(const Context& context, const sense::Balance& balance,
                             const Pace& pace, int side, const std::optional<RunningStep>& last);

/// Advances the bounce by a tick: its thrust and pressure, its take-off, and the footsteps after.
/// @pre `plan.running` and a lifted `plan.step` are set.
void PlanRunningStep(const Context& context, const sense::Balance& balance, const Pace& pace,
                     Footsteps& plan);

}  // namespace thew::control
