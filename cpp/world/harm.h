// Injury from hard impacts and from blows.
#pragma once

#include "sense/percept.h"
#include "world/event.h"

namespace thew {

/// Follows each link's load over the last tick, and injures one whose strain has just peaked above
/// what it can bear.
/// @param strain Each link's load with a short lag, in body weights, then its peak so far.
void Harm(const Body& body, const Percept& percept, Matrix& strain, MuscleState& muscles,
          Chronicle& chronicle);

/// Injures a link by the energy, J, of a blow from a `Party`'s part. @returns whether it did.
bool Wound(const Body& body, int link, int part, double energy, MuscleState& muscles);

/// It follows from the injuries of the head and the trunk, so healing them wakes a body.
bool IsConscious(const Body& body, const MuscleState& muscles);

}  // namespace thew
