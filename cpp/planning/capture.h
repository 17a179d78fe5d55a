// From what a character perceives to a world of the planning model.
#pragma once

#include "planning/layout.h"
#include "sense/grip.h"
#include "sense/percept.h"

namespace thew::planning {

// Floats are too coarse for a place far from the origin. So a world has an `origin` of its own, in
// the real one, and all its places are from there.

/// Sets all but its time, its home, its targets, its memory and its inputs. The loads are kept as a
/// guess.
void Capture(const body::Body& body, const sense::Percept& percept, const Vec3& origin,
             State<float>& state);

/// With the plane of the ground under the body, as slippery as it is believed to be.
Surroundings<float> SurroundingsOf(const sense::Percept& percept, const sense::Grip& grip,
                                   const Vec3& origin);

/// The terrain that it sees, over the square that starts at the origin.
/// @param ceiling Tops above this level are left out.
void Survey(const sense::TerrainQuery& terrain, const sense::Grip& grip, const Vec3& origin,
            double ceiling, HeightMap& map);

}  // namespace thew::planning
