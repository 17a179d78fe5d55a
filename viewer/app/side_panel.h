// The panel on the left: the view, gains, bindings, files and the profile.
#pragma once

#include <array>

#include "app/desk.h"

namespace thew::viewer {

class SidePanel {
 public:
  SidePanel();
  void Draw(Desk& desk, float height, double frame_seconds);

 private:
  using Field = std::array<char, 1024>;

  void DrawGains(Desk& desk);
  void DrawFiles(Desk& desk);

  Field filter_{};
  Field run_path_{};
  Field controller_path_{};
  Field ghost_path_{};
};

}  // namespace thew::viewer
