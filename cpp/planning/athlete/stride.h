// The athlete on a real body. Nothing here allocates.
#pragma once

#include "planning/layout.h"
#include "planning/performance.h"

namespace thew::planning {

struct Performer;

namespace athlete {

/// All that it carries from one tick to the next.
struct Stride {
  [[nodiscard]] bool has_acted() const { return memory.bearing != std::array{0.0F, 0.0F}; }
  /// The way that it means to face, rad.
  [[nodiscard]] double heading() const { return std::atan2(memory.bearing[1], memory.bearing[0]); }
  void Visit(Archive& archive);

  int ticks = 0;  ///< Since its last action.
  Performance::AxisValues targets = Performance::AxisValues::Zero();
  Performance::AxisValues aims = Performance::AxisValues::Zero();
  std::array<float, kActionCount> actions{};
  Memory<float> memory{};  ///< Its levels are from `origin`.
  double origin = 0.0;     ///< The level of the pelvis at the last action.
  double footing = 0.0;    ///< That of the ground which it last stood on.
  double unseen = 0.0;     ///< m by which the ground is felt to be higher than it looks.

  // As of the last action.
  double fall_chance = 0.0;  ///< The critic's, over the next two seconds or so.
  double still = 0.0;        ///< 1 once it has no more use for its rhythm.
};

/// The ground's motion, in the world's axes.
struct Haul {
  Vec3 velocity = Vec3::Zero();
  Vec3 acceleration = Vec3::Zero();
};

struct Orders {
  const Command<float>* command = nullptr;  ///< With null, the reflex keeps to its last aims.
  Haul haul;
  double co_contraction = 0.0;
};

/// Readies a body's reflex for the athlete, in practice too. It sets opposed muscles against each
/// other by a share of the weaker, and the neck's in any case, since that damps a head with no lag.
void Brace(const Topology& topology, double co_contraction, BodyParams<float>& params);

/// @param ticks Until the next call. @returns the excitations.
std::array<float, kMostMuscles> Perform(const Performer& performer, const Orders& orders, int ticks,
                                        Stride& stride);

}  // namespace athlete
}  // namespace thew::planning
