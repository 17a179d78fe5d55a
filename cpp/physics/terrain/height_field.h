// Contacts with a height field, and what touches one. Only for the physics layer.
#pragma once

#include <mujoco/mujoco.h>

#include "base/math.h"

namespace thew::physics {

/// MuJoCo gives a shape one contact with each triangle, wherever on it, and at most 50 in all. So a
/// sole rocks on a coarse field, and is held up on one side only by a fine one. This puts others in
/// their place: a plane's where the field is flat, and for a box those of its corners and edges.
/// @param first, count The contacts of a field and one other geom.
/// @returns whether they have been taken out of the list, and others put at its end.
bool ReplaceFieldContacts(const mjModel& model, mjData& data, int first, int count);

bool FieldTouchesSphere(const mjModel& model, const mjData& data, int geom, const Vec3& centre,
                        double radius);

}  // namespace thew::physics
