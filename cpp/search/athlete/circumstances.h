// What is drawn at random for the athlete: its ground, its condition and its commands.
#pragma once

#include "planning/layout.h"
#include "search/athlete/config.h"
#include "search/rng.h"

namespace thew::search {

/// What lasts for an episode, beyond what its world holds.
struct Circumstances {
  double jumpiness = 0.0;  ///< Jumps a second.
  /// Moving ground has this acceleration, times the sine of a phase that runs at this rate.
  planning::Triple<float> haul{};
  double haul_rate = 0.0;
};

/// Sets a world's surroundings, and what lasts of its command. It may make the body a novice, or
/// weaken a leg.
Circumstances DrawCircumstances(const AthleteConfig& config, const planning::Topology& topology,
                                bool is_rough, Rng& rng, planning::World<float>& world);

/// A velocity and a turn. @returns s for which they are held.
double DrawMove(const AthleteConfig& config, const planning::Surroundings<float>& around, Rng& rng,
                planning::athlete::Command<float>& command);

/// A crouch, a lean and a twist, each of which is usually none. @returns whether any changed.
bool DrawPosture(const AthleteConfig& config, Rng& rng, planning::athlete::Command<float>& command);

}  // namespace thew::search
