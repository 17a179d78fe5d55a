// What an overlay is given to draw one character.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "draw/sketch.h"

namespace thew::viewer {

struct Canvas {
  const Cast& cast;
  int role;
  Figure figure;
  std::span<mjvGeom> shapes;  ///< All of the model's, as they will be drawn.
  Sketch& sketch;

  [[nodiscard]] int segment_count() const {
    return static_cast<int>(figure.role().segments.size());
  }
  [[nodiscard]] int joint_count() const { return static_cast<int>(figure.role().joints.size()); }

  /// Calls `visit(shape, segment)` for each of this character's shapes.
  template <class Visit>
  void EachShape(const Visit& visit) const {
    for (mjvGeom& shape : shapes) {
      if (shape.objtype != mjOBJ_GEOM) continue;
      const Part part = cast.PartOfGeom(shape.objid);
      if (part.role == role) visit(shape, part.segment);
    }
  }

  /// For each segment, the highest `value(joint)` among the joints that move it, and at least zero.
  template <class Value>
  [[nodiscard]] std::vector<double> HighestBySegment(const Value& value) const {
    std::vector<double> highest(segment_count());
    for (int joint = 0; joint < joint_count(); ++joint) {
      double& own = highest[cast.SegmentOf(role, joint)];
      own = std::max(own, value(joint));
    }
    return highest;
  }

  /// The point just above the ground at these horizontal coordinates.
  [[nodiscard]] Vec3 OnFloor(const Vec2& place) const {
    return cast.Floor(place, figure.Value("com", 2) + 0.1 * figure.role().height) +
           Vec3(0.0, 0.0, 0.004);
  }
};

/// Blends a shape's colour towards `colour`, and makes it glow by the same share.
inline void Tint(mjvGeom& shape, const Colour& colour, double share) {
  const auto weight = static_cast<float>(share);
  Colour::Map(shape.rgba) += weight * (colour - Colour(shape.rgba));
  shape.emission = std::max(shape.emission, 0.5F * weight);
}

}  // namespace thew::viewer
