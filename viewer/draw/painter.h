// Draws pictures with MuJoCo's renderer, for the window and for videos alike.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

#include "draw/camera.h"
#include "draw/overlays.h"

namespace thew::viewer {

/// This machine has no display or no OpenGL that can draw a picture.
class CannotDraw : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// In pixels, from the bottom left.
struct Area {
  int left = 0;
  int bottom = 0;
  int width = 1;
  int height = 1;

  [[nodiscard]] double aspect() const { return static_cast<double>(width) / height; }
};

struct Look {
  OverlaySet overlays;
  bool shadows = true;
  std::optional<Part> selected;
  const Picture* ghost = nullptr;  ///< Another run, drawn see-through.
};

/// Needs the same OpenGL context to be current from its first `Paint` to its end.
class Painter {
 public:
  /// @param offscreen Whether to draw into a buffer of its own, in place of the window's.
  explicit Painter(bool offscreen);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  /// @throws CannotDraw.
  void Paint(const Picture& picture, const Eye& eye, const Look& look, const Area& area);
  /// What was last drawn in `area`, as rows of RGB from the bottom up.
  void Read(const Area& area, std::span<std::uint8_t> pixels) const;
  /// How many shapes that picture had. MuJoCo draws each by itself, once in each pass.
  [[nodiscard]] int shape_count() const;

 private:
  struct Renderer;

  bool offscreen_;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace thew::viewer
