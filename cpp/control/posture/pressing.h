// Along a push, the arms are a source of force on a soft spring, which keeps two blades together
// whatever the bodies do.
#pragma once

#include "control/posture/wielding_state.h"

namespace thew::control {

/// Frees a pressing link's place along the heading, and has it push instead.
/// @param stray From the link's `point` to where it should be. @param acceleration Its objective's.
/// @param lagged_yield How far it has been pushed in, m; updated. @pre A press is requested.
void PushAlong(const Context& context, const Chest& chest, int link, const Vec3& point,
               const Vec3& stray, double& lagged_yield, Eigen::Ref<Vec3> acceleration,
               Tasks& tasks);

}  // namespace thew::control
