// The patches through which the body can push on its surroundings.
#pragma once

#include <array>
#include <span>

#include "control/solve/polygon.h"

namespace thew::control {

/// A flat rectangle of contact on any link.
struct ContactPatch {
  int link = 0;
  Vec3 centre = Vec3::Zero();
  Mat3 frame = Mat3::Identity();  ///< Its z is the surface's normal.
  Vec2 half_size = Vec2::Zero();  ///< m.
  double friction = 0.0;
  double most_load = 1e3;  ///< Body weights.
};

class Supports {
 public:
  static constexpr int kMostPatches = Polygon::kMostCorners / 4;

  /// @pre There are fewer than `kMostPatches`.
  void Add(const ContactPatch& patch) { patches_[count_++] = patch; }
  [[nodiscard]] std::span<const ContactPatch> patches() const {
    return std::span(patches_).first(count_);
  }

  /// The support polygon: their hull, seen from above.
  [[nodiscard]] Polygon Hull() const {
    std::array<Vec2, Polygon::kMostCorners> corners;
    int count = 0;
    for (const ContactPatch& patch : patches()) {
      for (const Vec2& signs : {Vec2(1, 1), Vec2(-1, 1), Vec2(-1, -1), Vec2(1, -1)}) {
        corners[count++] = patch.centre.head<2>() +
                           patch.frame.topLeftCorner<2, 2>() * signs.cwiseProduct(patch.half_size);
      }
    }
    return Polygon(std::span(corners).first(count));
  }

 private:
  std::array<ContactPatch, kMostPatches> patches_;
  int count_ = 0;
};

}  // namespace thew::control
