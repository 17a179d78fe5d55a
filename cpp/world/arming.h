// The initial condition of a character that starts with something in its hands.
#pragma once

#include <array>

#include "world/start.h"

namespace thew {

/// Closes the hands. A weapon for two takes the other hand as well, if that is free.
std::array<Hand, 2> ArmedHands(const Body& body, const Equipment& equipment);
Holdings HoldingsOf(const Body& body, const Equipment& equipment, const std::array<Hand, 2>& hands);

/// Puts the feet as a fighter has them, if a hand wields. @pre `angles` are those of a plain stand.
void TakeStance(const Body& body, const Holdings& held, const GainSet& gains, double rise_ahead,
                Vector& angles);

/// Turns the arms and the spine until what they hold is at rest, but for the angles in
/// `start.pose`.
void ReadyArms(const Body& body, const Holdings& held, const Start& start, Vector& angles);

/// That of a prop that a hand leads.
Motion MotionInHand(const Dynamics& model, const Held& held);

}  // namespace thew
