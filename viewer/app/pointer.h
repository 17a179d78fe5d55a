// The mouse over the picture: it selects, drags a segment, and moves the camera.
#pragma once

#include <optional>

#include "app/desk.h"

namespace thew::viewer {

/// The picture's place in the window, in Dear ImGui's units from the top left.
struct Viewport {
  Vec2 corner = Vec2::Zero();
  Vec2 size = Vec2::Ones();

  [[nodiscard]] double aspect() const { return size.x() / size.y(); }
  [[nodiscard]] Ray Through(const Eye& eye, const Vec2& pixel) const {
    const Vec2 share = (pixel - corner).cwiseQuotient(size);
    return eye.Through({2.0 * share.x() - 1.0, 1.0 - 2.0 * share.y()}, aspect());
  }
  [[nodiscard]] Vec2 PixelOf(const Eye& eye, const Vec3& point) const {
    const Vec2 place = eye.Project(point, aspect());
    return corner + 0.5 * size.cwiseProduct(Vec2(1.0 + place.x(), 1.0 - place.y()));
  }
};

class Pointer {
 public:
  /// @param eye The one that the user last saw.
  void Update(Desk& desk, const Eye& eye, const Viewport& viewport, bool focused);

  /// From the eye through the mouse.
  [[nodiscard]] const Ray& ray() const { return ray_; }
  [[nodiscard]] const std::optional<Drag>& drag() const { return drag_; }

 private:
  /// A press of the left button on the picture, until it is let go.
  struct Grip {
    std::optional<Drag> segment;  ///< What was under it.
    int segment_index = 0;
    bool pushes = false;  ///< Whether moving it pulls the segment; otherwise it turns the camera.
    bool moved = false;
  };

  void Press(const Desk& desk, const Eye& eye);

  Ray ray_;
  std::optional<Grip> grip_;
  std::optional<Drag> drag_;
  bool panning_ = false;
};

}  // namespace thew::viewer
