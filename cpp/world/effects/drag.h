// The drag of ground that a body has sunk into.
#pragma once

#include "sense/percept.h"

namespace thew {

/// @param forces A row for each link, N.
void FindGroundDrag(const Body& body, const Dynamics& model, const ContactSensors& sensors,
                    const Terrain& terrain, double time, Matrix& forces);

}  // namespace thew
