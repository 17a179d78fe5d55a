// The window, its OpenGL context, Dear ImGui's life cycle and the input devices.
#pragma once

#include <string>
#include <vector>

#include "input/controls.h"

struct GLFWwindow;

namespace thew::viewer {

/// The name of every key, button and stick direction that can be bound.
std::vector<std::string> InputNames();

/// A process can have one at a time.
class Window {
 public:
  /// @param font A TrueType file.
  /// @throws CannotDraw with no display or no OpenGL.
  Window(const std::string& title, int width, int height, const std::string& font,
         Controls& controls);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Passes what the devices have done to the controls and starts a frame of the interface.
  /// @returns false once the user has closed the window.
  bool BeginFrame(double elapsed);
  /// Draws the interface over what has been painted.
  void DrawInterface();
  void TickContext();

  [[nodiscard]] bool focused() const { return focused_; }

 private:
  static Window& Of(GLFWwindow* window);
  void ReadGamepad();

  GLFWwindow* window_ = nullptr;
  Controls& controls_;
  int gamepad_ = -1;
  bool focused_ = true;
};

}  // namespace thew::viewer
