// The panel along the bottom: transport, plots, and the timeline with its marks.
#pragma once

#include <functional>
#include <vector>

#include "app/desk.h"

namespace thew::viewer {

class Timeline {
 public:
  static float Height(const Desk& desk);
  /// @param command Carries out what a transport button stands for.
  void Draw(Desk& desk, const std::function<void(Action)>& command);

 private:
  struct Strip;

  void Fit(const Desk& desk);
  /// An area over the visible times that scrubs when dragged and zooms with the wheel.
  Strip BeginStrip(Desk& desk, const std::string& name, float height);
  void DrawPlot(Desk& desk, int index);
  void DrawMarks(Desk& desk);

  double from_ = 0.0;  ///< The visible times.
  double to_ = 1.0;
  double span_ = 0.0;  ///< Their length when zoomed in; zero shows everything.
  std::vector<Mark> marks_;
  int marks_version_ = -1;
};

}  // namespace thew::viewer
