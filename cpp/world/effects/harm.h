// Injury from hard impacts and from blows.
#pragma once

#include "control/abilities/limp.h"
#include "equipment/armour/protection.h"
#include "sense/percept.h"
#include "world/state.h"

namespace thew {

/// Follows each link's load over the last tick, and injures one whose strain has just peaked above
/// what it can bear.
/// @param strain Each link's load with a short lag, in body weights, then its peak so far.
void Harm(const Body& body, const Percept& percept, Matrix& strain, MuscleState& muscles,
          EventWriter& writer);

/// Injures a link by a blow that has reached its flesh. @returns whether it did.
bool Wound(const Body& body, int link, const Blow& blow, MuscleState& muscles);

/// It follows from the injuries of the head and the trunk, so healing them wakes a body.
bool IsConscious(const Body& body, const MuscleState& muscles);

inline bool IsLimp(const Body& body, const CharacterState& character) {
  return character.intents.Has<Limp>() || !IsConscious(body, character.muscles);
}

}  // namespace thew
