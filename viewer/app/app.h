// One frame of the viewer, from input to picture.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/pointer.h"
#include "app/side_panel.h"
#include "app/timeline.h"
#include "app/window.h"
#include "input/step_clock.h"

namespace thew::viewer {

struct Settings {
  std::string title;
  int width = 0;
  int height = 0;
  std::string font;
  Bindings bindings;
  OverlaySet overlays;
  Camera::Mode camera = Camera::kOrbit;
  std::string follow;
  int ticks_per_second = 0;
};

class App {
 public:
  /// @throws CannotDraw.
  App(Session& session, const Settings& settings);

  /// Reads the input, steps by the time that has elapsed, and draws the result.
  /// @param capture If not null, takes the window's pixels as rows of RGB from the bottom up.
  /// @returns false once the user has closed the window.
  bool Frame(double elapsed, std::vector<std::uint8_t>* capture = nullptr);

  [[nodiscard]] const Desk& desk() const { return desk_; }
  /// The whole window, in pixels.
  [[nodiscard]] const Area& screen() const { return screen_; }
  /// Where in the window a world point is drawn.
  [[nodiscard]] Vec2 PixelOf(const Vec3& point) const { return viewport_.PixelOf(eye_, point); }

 private:
  void Command(Action action);
  void Play(double elapsed);
  void DrawPanels();
  void DrawPicture(double elapsed);

  Desk desk_;
  Window window_;
  Painter painter_{false};  ///< After the window, so that it ends while the context is there.
  StepClock clock_;
  Pointer pointer_;
  Timeline timeline_;
  SidePanel side_panel_;
  Viewport viewport_;
  Area screen_;
  Eye eye_;
  double frame_seconds_ = 0.0;
};

}  // namespace thew::viewer
