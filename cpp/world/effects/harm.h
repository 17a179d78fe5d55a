// Injury from hard impacts and from blows.
#pragma once

#include "control/abilities/limp.h"
#include "equipment/armour/protection.h"
#include "sense/percept.h"
#include "world/state.h"

namespace thew::world {

/// Follows each link's load over the last tick, and injures one whose strain has just peaked above
/// what it can bear.
/// @param strain Each link's load with a short lag, in body weights, then its peak so far.
void Harm(const body::Body& body, const sense::Percept& percept, Matrix& strain,
          body::MuscleState& muscles, EventWriter& writer);

/// Injures a link by a blow that has reached its flesh. @returns whether it did.
bool Wound(const body::Body& body, int link, const equipment::Blow& blow,
           body::MuscleState& muscles);

/// It follows from the injuries of the head and the trunk, so healing them wakes a body.
bool IsConscious(const body::Body& body, const body::MuscleState& muscles);

inline bool IsLimp(const body::Body& body, const CharacterState& character) {
  return character.intents.Has<control::Limp>() || !IsConscious(body, character.muscles);
}

}  // namespace thew::world
