// The drag of ground that a body has sunk into.
#pragma once

#include "sense/percept.h"

namespace thew::world {

/// @param forces A row for each link, N.
void FindGroundDrag(const body::Body& body, const body::Dynamics& model,
                    const sense::ContactSensors& sensors, const physics::Terrain& terrain,
                    double time, Matrix& forces);

}  // namespace thew::world
