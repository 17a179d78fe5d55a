// A model as MuJoCo's XML.
#pragma once

#include <string>

#include "physics/model.h"

namespace thew::physics {

/// MJCF whose numbers read back exactly. Bodies, joints and motors are named `tree/part`.
std::string WriteMjcf(const Model& model);

}  // namespace thew::physics
