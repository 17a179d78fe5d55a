// Where a ray meets one shape.
#pragma once

#include "base/math.h"

struct mjModel_;
struct mjData_;

namespace thew::physics {

/// How far along a unit direction the ray meets a geom, or -1.
double RayDistance(const mjModel_& model, const mjData_& data, int geom, const Vec3& origin,
                   const Vec3& direction, Vec3& normal);

}  // namespace thew::physics
