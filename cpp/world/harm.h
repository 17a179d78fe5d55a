// Injury from hard impacts.
#pragma once

#include "sense/percept.h"
#include "world/event.h"

namespace thew {

/// Follows each link's load over the last tick, and injures one whose strain has just peaked above
/// what it can bear.
/// @param strain Each link's load with a short lag, in body weights, then its peak so far.
void Harm(const Body& body, const Percept& percept, Matrix& strain, MuscleState& muscles,
          Chronicle& chronicle);

}  // namespace thew
