// What the person at the window has chosen. Panels and keys change it; none of it is simulated.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/session.h"
#include "draw/painter.h"
#include "input/controls.h"

namespace thew::viewer {

struct Plot {
  Signal signal;
  std::string label;
};

struct Desk {
  Desk(Session& source, Bindings bindings);

  /// Shows a time, and pauses there.
  void Seek(double to);
  void TogglePlaying();
  void ContinueFrom(double from);
  /// Follows, and when live drives, another character. Empty follows everybody.
  void Follow(const std::string& name);
  void TogglePlot(const Plot& plot);

  /// Whether it shows the newest tick of a live simulation.
  [[nodiscard]] bool AtLiveEnd() const { return status.live && time >= status.end; }
  /// The role that is driven and whose gains are shown, or -1 if there is nobody.
  [[nodiscard]] int Driven() const;
  [[nodiscard]] std::string DrivenName() const;
  [[nodiscard]] std::optional<Part> Selected() const;

  Session& session;
  Status status;
  double time;
  Picture picture;
  bool playing = true;
  double speed = 1.0;
  bool step_wanted = false;  ///< One tick of a live simulation, while it is paused.

  Controls controls;
  Camera camera;
  std::string followed;
  OverlaySet overlays;
  bool shadows = true;
  bool panels = true;

  std::string selected_character;
  int selected_segment = 0;
  std::vector<Plot> plots;

  /// The rectangles of named widgets on the last frame: left, top, right, bottom.
  std::map<std::string, std::array<float, 4>> widgets;
};

}  // namespace thew::viewer
