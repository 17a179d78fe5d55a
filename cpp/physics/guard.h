// Turns MuJoCo's fatal errors, which would end the process, into return values.
#pragma once

#include <mujoco/mujoco.h>

namespace thew {

using MujocoCall = void (*)(const mjModel*, mjData*);

/// Runs `call` with MuJoCo's warnings silenced; they are still counted in `data`.
/// @returns null, or the text of a fatal error, after which `data` must be reset.
/// @pre `call` holds no object with a destructor: an error leaves it by `longjmp`.
const char* Guarded(MujocoCall call, const mjModel* model, mjData* data);

}  // namespace thew
