// Small convex shapes, and the distance between two. Fitting changes them too often to compile.
#pragma once

#include <array>

#include "physics/plate_model.h"

namespace thew::equipment {

/// All that is within `radius` of the convex hull of some points.
struct Hull {
  Hull() = default;
  explicit Hull(const physics::Shape& shape);
  Hull(const physics::Facet& facet, double thickness, double dent);

  std::array<Vec3, 8> points;
  int count = 0;
  double radius = 0.0;
  Capsule bound;
};

struct Nearness {
  double gap = 0.0;           ///< Where the points' hulls overlap, it is minus the two radii.
  Vec3 point = Vec3::Zero();  ///< On the first, or between the two.
};

/// @param frame The second's, in the first's. A gap of `most` or more is given as `most`.
Nearness Between(const Hull& first, const Hull& second, const Frame& frame, double most);

}  // namespace thew::equipment
