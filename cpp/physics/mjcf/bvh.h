// The bounding volume hierarchies with which MuJoCo finds the pieces of two bodies that may touch.
#pragma once

#include <mujoco/mujoco.h>

namespace thew::physics {

/// Rebuilds the hierarchy of each body that is made of meshes and capsules alone, as a plate or a
/// limb is. MuJoCo halves a body's pieces by their number, so the boxes of a curved shell fill the
/// hollow in which the flesh lies. These hug the shell. The same contacts are found, in the same
/// order.
void RebuildHierarchies(mjModel& model);

}  // namespace thew::physics
