// The initial condition of a character that starts with something in its hands.
#pragma once

#include <array>

#include "world/start.h"

namespace thew::world {

/// Closes the hands. A weapon for two takes the other hand as well, if that is free.
std::array<equipment::Hand, 2> ArmedHands(const body::Body& body, const Equipment& equipment);
equipment::Holdings HoldingsOf(const body::Body& body, const Equipment& equipment,
                               const std::array<equipment::Hand, 2>& hands);

/// Puts the feet as a fighter has them, if a hand wields. @pre `angles` are those of a plain stand.
void TakeStance(const body::Body& body, const equipment::Holdings& held,
                const control::GainSet& gains, double rise_ahead, Vector& angles);

/// Turns the arms and the spine until what they hold is at rest, but for the angles in
/// `start.pose`.
void ReadyArms(const body::Body& body, const equipment::Holdings& held, const Start& start,
               Vector& angles);

/// That of a prop that a hand leads.
physics::Motion MotionInHand(const body::Dynamics& model, const equipment::Held& held);

}  // namespace thew::world
