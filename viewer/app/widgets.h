// Small pieces that the panels share. Only calls that Dear ImGui 1.86 to 1.92 all have are used.
#pragma once

#include <imgui.h>

#include <array>
#include <cstdio>
#include <string>

#include "app/desk.h"

namespace thew::viewer {

inline constexpr float kSideWidth = 290.0F;
inline constexpr float kInspectorWidth = 320.0F;

template <class... Values>
std::string Format(const char* format, Values... values) {
  std::array<char, 256> text{};
  std::snprintf(text.data(), text.size(), format, values...);
  return text.data();
}

/// Opens a panel that cannot be moved. Close it with `ImGui::End`.
inline void BeginPanel(const char* name, const ImVec2& corner, const ImVec2& size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoCollapse | ImGuiWindowFlags_NoSavedSettings);
}

/// Notes where the last widget is under `name`, and passes its result through.
inline bool Named(Desk& desk, const std::string& name, bool result) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  desk.widgets[name] = {low.x, low.y, high.x, high.y};
  return result;
}

inline bool Button(Desk& desk, const std::string& name, const char* label, float width = 0.0F) {
  return Named(desk, name, ImGui::Button((label + ("###" + name)).c_str(), {width, 0.0F}));
}

/// A choice whose label is a user's text, in which Dear ImGui must read no `##`.
inline bool Choice(int id, const std::string& label, bool chosen) {
  ImGui::PushID(id);
  const ImVec2 place = ImGui::GetCursorScreenPos();
  const bool clicked = ImGui::Selectable("##choice", chosen);
  ImGui::GetWindowDrawList()->AddText(place, ImGui::GetColorU32(ImGuiCol_Text), label.c_str());
  ImGui::PopID();
  return clicked;
}

inline void Heading(const char* text) {
  ImGui::Spacing();
  ImGui::TextColored({0.55F, 0.75F, 1.0F, 1.0F}, "%s", text);
  ImGui::Separator();
}

inline void Hint(const char* text) {
  ImGui::PushTextWrapPos();
  ImGui::TextDisabled("%s", text);
  ImGui::PopTextWrapPos();
}

}  // namespace thew::viewer
