// Darkfire on the ground: it adds to the muscles and holds the trunk, and the feet do the driving.
#pragma once

#include "control/flight.h"

namespace thew {

/// Follows whether more speed is asked for than legs have, and raises the top speed by as much.
void KindleSurge(const Body& body, const Percept& percept, const Intents& intents, const Pace& pace,
                 double dt, Flight& flight, Gains& gains);

/// The fastest that it can go along `velocity`, and still stop short of all that it knows of, m/s.
double UnhinderedSpeed(const Context& context, const Vec3& velocity, double braking);

/// Adds what limits a supernatural run, and counts darkfire as vigour.
void LookFarAhead(const Context& context, const Pace& pace, const Flight& flight, Balance& balance,
                  Prospect& prospect);

/// For such a run, a jump, and the first steps after a landing.
void PlanSurge(const Context& context, const Balance& balance, const Pace& pace,
               const Footsteps& plan, const Flight& flight, Objectives& objectives);

}  // namespace thew
