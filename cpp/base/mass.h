// The mass of a rigid thing.
#pragma once

#include "base/math.h"

namespace thew {

struct Mass {
  double mass = 0.0;
  Vec3 com = Vec3::Zero();
  Mat3 inertia = Mat3::Zero();  ///< About that.

  Mass& operator+=(const Mass& other) {
    if (other.mass == 0.0) return *this;
    const Vec3 apart = other.com - com;
    const double share = other.mass / (mass + other.mass);
    inertia += other.inertia +
               share * mass * (apart.squaredNorm() * Mat3::Identity() - apart * apart.transpose());
    com += share * apart;
    mass += other.mass;
    return *this;
  }
};

}  // namespace thew
