// What the ground is made of.
#pragma once

#include "base/parameter.h"

namespace thew::physics {

/// The defaults are dry stone under a shoe.
struct Surface {
  double friction = 0.9;
  double apparent_friction = 0.9;
  double softness = 0.012;
  double sink = 0.0;
  double drag = 0.0;
  double bearing = 1e6;
  double apparent_bearing = 1e6;
  double red = 0.52;
  double green = 0.53;
  double blue = 0.55;
  double tile_length = 0.8;
  double tile_width = 0.8;
  double speckle = 0.0;
  double gloss = 0.0;

  bool operator==(const Surface&) const = default;
};

std::span<const Parameter<Surface>> ParametersOf(std::type_identity<Surface>);

}  // namespace thew::physics
