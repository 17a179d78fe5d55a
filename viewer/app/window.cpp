#include "app/window.h"

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "base/errors.h"
#include "draw/painter.h"

namespace thew::viewer {
namespace {

constexpr double kDeadZone = 0.2;
constexpr float kFontSize = 15.0F;

bool window_is_open = false;

/// Keys are named by their place on a US keyboard, whatever the layout.
const std::map<int, std::string>& KeyNames() {
  static const std::map<int, std::string> names = [] {
    std::map<int, std::string> table{{GLFW_KEY_SPACE, "Space"},
                                     {GLFW_KEY_ENTER, "Enter"},
                                     {GLFW_KEY_TAB, "Tab"},
                                     {GLFW_KEY_ESCAPE, "Escape"},
                                     {GLFW_KEY_BACKSPACE, "Backspace"},
                                     {GLFW_KEY_DELETE, "Delete"},
                                     {GLFW_KEY_UP, "Up"},
                                     {GLFW_KEY_DOWN, "Down"},
                                     {GLFW_KEY_LEFT, "Left"},
                                     {GLFW_KEY_RIGHT, "Right"},
                                     {GLFW_KEY_HOME, "Home"},
                                     {GLFW_KEY_END, "End"},
                                     {GLFW_KEY_PAGE_UP, "Page Up"},
                                     {GLFW_KEY_PAGE_DOWN, "Page Down"},
                                     {GLFW_KEY_COMMA, "Comma"},
                                     {GLFW_KEY_PERIOD, "Period"},
                                     {GLFW_KEY_MINUS, "Minus"},
                                     {GLFW_KEY_EQUAL, "Equal"},
                                     {GLFW_KEY_SLASH, "Slash"},
                                     {GLFW_KEY_SEMICOLON, "Semicolon"},
                                     {GLFW_KEY_LEFT_BRACKET, "Left Bracket"},
                                     {GLFW_KEY_RIGHT_BRACKET, "Right Bracket"},
                                     {GLFW_KEY_LEFT_SHIFT, "Left Shift"},
                                     {GLFW_KEY_RIGHT_SHIFT, "Right Shift"},
                                     {GLFW_KEY_LEFT_CONTROL, "Left Control"},
                                     {GLFW_KEY_RIGHT_CONTROL, "Right Control"},
                                     {GLFW_KEY_LEFT_ALT, "Left Alt"}};
    for (const char letter : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")) {
      table[letter] = letter;  // GLFW's codes for these are ASCII.
    }
    for (int i = 0; i < 12; ++i) table[GLFW_KEY_F1 + i] = Text("F", i + 1);
    for (int i = 0; i < 10; ++i) table[GLFW_KEY_KP_0 + i] = Text("Keypad ", i);
    return table;
  }();
  return names;
}

// The left and middle buttons work the camera and the panels, and cannot be bound.
const std::map<int, std::string> kMouseNames{{GLFW_MOUSE_BUTTON_RIGHT, "Mouse Right"},
                                             {GLFW_MOUSE_BUTTON_4, "Mouse 4"},
                                             {GLFW_MOUSE_BUTTON_5, "Mouse 5"}};

// In GLFW's order.
constexpr auto kPadButtons =
    std::to_array({"Pad A", "Pad B", "Pad X", "Pad Y", "Pad Left Bumper", "Pad Right Bumper",
                   "Pad Back", "Pad Start", "Pad Guide", "Pad Left Thumb", "Pad Right Thumb",
                   "Pad Up", "Pad Right", "Pad Down", "Pad Left"});
constexpr auto kPadSticks =
    std::to_array({"Pad Left Stick Left", "Pad Left Stick Right", "Pad Left Stick Up",
                   "Pad Left Stick Down", "Pad Right Stick Left", "Pad Right Stick Right",
                   "Pad Right Stick Up", "Pad Right Stick Down"});
constexpr auto kPadTriggers = std::to_array({"Pad Left Trigger", "Pad Right Trigger"});

double BeyondDeadZone(double value) {
  return std::clamp((value - kDeadZone) / (1.0 - kDeadZone), 0.0, 1.0);
}

std::string GlfwError() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

void StartInterface(GLFWwindow* window, const std::string& font) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // Latin, Greek and Cyrillic, punctuation and arrows.
  static constexpr std::array<ImWchar, 5> kGlyphs{0x20, 0x52F, 0x2010, 0x21FF, 0};
  io.Fonts->AddFontFromFileTTF(font.c_str(), kFontSize, nullptr, kGlyphs.data());
  ImGui::StyleColorsDark();
  ImGuiStyle& style = ImGui::GetStyle();
  style.FrameRounding = style.GrabRounding = 3.0F;
  style.WindowBorderSize = 0.0F;
  style.Colors[ImGuiCol_WindowBg] = {0.11F, 0.12F, 0.14F, 1.0F};
  ImGui_ImplGlfw_InitForOpenGL(window, true);  // It passes events on to our callbacks.
  ImGui_ImplOpenGL3_Init("#version 130");
}

}  // namespace

std::vector<std::string> InputNames() {
  std::vector<std::string> names;
  for (const auto& [code, name] : KeyNames()) names.push_back(name);
  for (const auto& [code, name] : kMouseNames) names.push_back(name);
  names.insert(names.end(), kPadButtons.begin(), kPadButtons.end());
  names.insert(names.end(), kPadSticks.begin(), kPadSticks.end());
  names.insert(names.end(), kPadTriggers.begin(), kPadTriggers.end());
  return names;
}

Window::Window(const std::string& title, int width, int height, const std::string& font,
               Controls& controls)
    : controls_(controls) {
  Require(!window_is_open, "this process already has a viewer window");
  if (glfwInit() == GLFW_FALSE) {
    throw CannotDraw(Text("no display to open a window on (", GlfwError(),
                          "); set DISPLAY, or use `thew video`, which needs none"));
  }
  // MuJoCo's renderer needs the compatibility profile, and Dear ImGui's needs version 3.
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  window_ = glfwCreateWindow(width, height, title.c_str(), nullptr, nullptr);
  if (window_ == nullptr) {
    const std::string cause = GlfwError();
    glfwTerminate();
    throw CannotDraw(Text("the display has no OpenGL 3 (", cause,
                          "); on Debian or Ubuntu, run: apt-get install libgl1 libgl1-mesa-dri"));
  }
  window_is_open = true;
  glfwSetWindowSizeLimits(window_, 800, 560, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(window_, this);

  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int) {
    const auto name = KeyNames().find(key);
    if (name == KeyNames().end() || action == GLFW_REPEAT) return;
    Of(window).controls_.Set(name->second, action == GLFW_PRESS ? 1.0 : 0.0);
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
    const auto name = kMouseNames.find(button);
    if (name == kMouseNames.end()) return;
    Controls& own = Of(window).controls_;
    const bool for_panel = ImGui::GetIO().WantCaptureMouse && !own.learning();
    own.Set(name->second, action == GLFW_PRESS && !for_panel ? 1.0 : 0.0);
  });
  // At once, because GLFW goes on to make up a release for each key that is down.
  glfwSetWindowFocusCallback(window_, [](GLFWwindow* window, int focused) {
    Window& self = Of(window);
    self.focused_ = focused == GLFW_TRUE;
    self.controls_.Listen(self.focused_ && !ImGui::GetIO().WantTextInput, 0.0);
  });
  StartInterface(window_, font);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  glfwSetWindowFocusCallback(window_, nullptr);
  glfwSetKeyCallback(window_, nullptr);
  glfwSetMouseButtonCallback(window_, nullptr);
  ImGui::DestroyContext();
  glfwDestroyWindow(window_);
  glfwTerminate();
  window_is_open = false;
}

Window& Window::Of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

bool Window::BeginFrame(double elapsed) {
  const bool was_focused = focused_;
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) {
    glfwPollEvents();
  } else {
    glfwWaitEventsTimeout(0.05);
  }
  if (glfwWindowShouldClose(window_) == GLFW_TRUE) return false;
  ReadGamepad();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  controls_.Listen(focused_ && !ImGui::GetIO().WantTextInput, was_focused ? elapsed : 0.0);
  return true;
}

void Window::ReadGamepad() {
  GLFWgamepadstate pad;
  if (gamepad_ < 0 || glfwGetGamepadState(gamepad_, &pad) == GLFW_FALSE) {
    controls_.Unplug("Pad");
    gamepad_ = -1;
    for (int id = GLFW_JOYSTICK_LAST; id >= GLFW_JOYSTICK_1; --id) {
      if (glfwJoystickIsGamepad(id) == GLFW_TRUE) gamepad_ = id;
    }
    return;
  }
  for (std::size_t i = 0; i < kPadButtons.size(); ++i)
    controls_.Set(kPadButtons[i], pad.buttons[i]);
  for (std::size_t i = 0; i < kPadSticks.size(); ++i) {
    controls_.Set(kPadSticks[i], BeyondDeadZone((i % 2 == 0 ? -1.0 : 1.0) * pad.axes[i / 2]));
  }
  for (std::size_t i = 0; i < kPadTriggers.size(); ++i) {
    controls_.Set(kPadTriggers[i],
                  BeyondDeadZone(0.5 + 0.5 * pad.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER + i]));
  }
}

void Window::DrawInterface() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::TickContext() { glfwSwapBuffers(window_); }

}  // namespace thew::viewer
