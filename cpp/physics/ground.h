// The ground: what it is made of and where it lies.
#pragma once

#include <cmath>

#include "physics/math.h"
#include "physics/parameter.h"

namespace thew {

/// A ground material. The defaults are dry stone under a shoe.
struct Surface {
  double friction = 0.9;
  double softness = 0.012;
  double red = 0.52;
  double green = 0.53;
  double blue = 0.55;
  double tile_length = 0.8;
  double tile_width = 0.8;
  double speckle = 0.0;
  double gloss = 0.0;
};

template <>
std::span<const Parameter<Surface>> Parameters<Surface>();

/// A plane through the origin that rises along +x.
class Ground {
 public:
  Ground() = default;
  Ground(const Surface& surface, double slope)
      : surface_(surface),
        slope_(slope),
        rise_(std::tan(slope)),
        normal_(-std::sin(slope), 0.0, std::cos(slope)) {}

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] double slope() const { return slope_; }
  [[nodiscard]] const Vec3& normal() const { return normal_; }

  /// The point of the ground at these horizontal coordinates.
  [[nodiscard]] Vec3 PointAt(const Vec2& place) const { return Along(place); }

  /// A horizontal velocity or acceleration, with the vertical part that follows the ground.
  [[nodiscard]] Vec3 Along(const Vec2& v) const { return {v.x(), v.y(), rise_ * v.x()}; }

  /// Vertical distance from the ground up to `point`, m.
  [[nodiscard]] double HeightOf(const Vec3& point) const { return point.z() - rise_ * point.x(); }

  /// The frame that lies flat on the ground with its x axis along the heading `yaw`.
  [[nodiscard]] Mat3 Frame(double yaw) const {
    Mat3 frame;
    frame.col(0) = Along({std::cos(yaw), std::sin(yaw)}).normalized();
    frame.col(1) = normal_.cross(frame.col(0));
    frame.col(2) = normal_;
    return frame;
  }

 private:
  Surface surface_;
  double slope_ = 0.0;
  double rise_ = 0.0;
  Vec3 normal_ = Vec3::UnitZ();
};

}  // namespace thew
