// The reduced model's rollouts: the same arithmetic for many candidates at once. Each width of
// vector gives the same bits, and the widest that the processor has is chosen as it runs.
#pragma once

#include <array>
#include <cstdint>

#include "control/abilities/evade.h"
#include "control/threat.h"

namespace thew::search {

inline constexpr int kLanes = 64;

using Lanes = std::array<float, kLanes>;
using Dodges = std::array<Lanes, control::Dodge::kSize>;  ///< In the order of `Dodge::Packed`.

/// All of the rollouts that does not depend on the candidate.
struct Script {
  static constexpr int kSamples = 8;  ///< In time, of each threat's passing.

  using Point = std::array<float, 3>;
  /// An end of one of the body's capsules.
  struct End {
    Point place{};
    float share = 1.0F;   ///< Of the hips' travel.
    bool turns = false;   ///< Whether it leans and twists.
    Point up{};           ///< From the hips.
    Point arm{};          ///< From the chest, and level.
    float twist = 0.0F;   ///< Its share.
    int side = -1;        ///< Of the free arm that it is part of.
    float drawn = 0.0F;   ///< How far a tuck brings it in,
    float raised = 0.0F;  ///< and up.
  };
  /// It is taken as a string of spheres.
  struct Capsule {
    End from;
    End to;
    int beads = 1;
    double radius = 0.0;
  };
  /// A short while of one threat.
  struct Sample {
    Point from{};
    Point way{};
    float length = 0.0F;  ///< Squared.
    double radius = 0.0;
    int gap = 0;             ///< Which it lowers.
    std::uint64_t near = 0;  ///< A bit for each capsule that it might meet.

    // How far any dodge has come by then.
    float driven = 0.0F;  ///< s.
    float risen = 0.0F;
    float fallen = 0.0F;
    std::array<float, 2> drift{};
    std::array<float, 2> tipping{};
    float rising = 0.0F;
  };

  // The body as it is.
  std::array<float, 2> velocity{};
  std::array<float, 2> leaning{};
  std::array<float, 2> chest{};
  float twist = 0.0F;
  float sunk = 0.0F;

  // What it can do.
  float push = 0.0F;
  float drop = 0.0F;
  float recoil = 0.0F;
  std::array<float, 2> stoop{};  ///< The lean that a full crouch brings with it.
  std::array<float, 2> tucked{};

  std::array<Capsule, control::CollisionProxy::kMostShapes> capsules;
  std::array<Sample, std::size_t{control::Threats::kMost} * kSamples> samples;
  int sample_count = 0;
};

static_assert(control::CollisionProxy::kMostShapes <= 64, "each needs a bit of `near`");

/// Lowers each candidate's gaps to the least that it has to a threat: first to the one that is
/// being answered, then to the others.
void RollOut(const Script& script, const Dodges& dodges, std::array<Lanes, 2>& gaps);

/// Has this process use vectors of at most so many floats: 1 for none. It changes no result.
/// @returns the width that it will use.
int LimitVectors(int widest);

}  // namespace thew::search
