// Marks added to a scene that is about to be drawn. One with a NaN in it is left out.
#pragma once

#include <mujoco/mujoco.h>

#include <span>

#include "draw/camera.h"

namespace thew::viewer {

using Colour = Eigen::Vector4f;

class Sketch {
 public:
  Sketch(mjvScene& scene, const Eye& eye) : scene_(scene), eye_(eye) {}

  void Ball(const Vec3& centre, double radius, const Colour& colour);
  void Rod(const Vec3& from, const Vec3& to, double radius, const Colour& colour);
  void Arrow(const Vec3& from, const Vec3& to, double radius, const Colour& colour);
  /// Rods from each corner to the next, and from the last to the first.
  void Loop(std::span<const Vec3> corners, double radius, const Colour& colour);
  /// A copy of one of the scene's shapes, turned by `turn` about `pivot` and then moved.
  void Moved(const mjvGeom& shape, const Vec3& pivot, const Mat3& turn, const Vec3& shift,
             const Colour& colour);

  /// The same sketch, whose marks show through whatever is in front of them.
  [[nodiscard]] Sketch OnTop() const;

 private:
  /// Null if the scene is full.
  mjvGeom* Add(int type, const Colour& colour);
  void Connect(int type, const Vec3& from, const Vec3& to, double radius, const Colour& colour);
  [[nodiscard]] Vec3 Placed(const Vec3& point) const {
    return eye_.position + scale_ * (point - eye_.position);
  }

  mjvScene& scene_;
  const Eye& eye_;
  double scale_ = 1.0;  ///< Shrinking a mark towards the eye does not change how it looks.
};

}  // namespace thew::viewer
