#include "app/side_panel.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "app/widgets.h"

namespace thew::viewer {
namespace {

void DrawView(Desk& desk) {
  Heading(desk.status.live ? "Follow and drive" : "Follow");
  const std::vector<Role>& roles = desk.picture.cast->roles();
  if (roles.size() > 1 && Choice(-1, "everybody", desk.followed.empty())) desk.Follow("");
  for (int i = 0; i < std::ssize(roles); ++i) {
    const bool driven = desk.status.live && i == desk.Driven();
    const bool chosen = roles[i].name == desk.followed || roles.size() == 1;
    const bool clicked = Choice(i, roles[i].name + (driven ? "  (driven)" : ""), chosen);
    if (Named(desk, "follow " + roles[i].name, clicked)) desk.Follow(roles[i].name);
  }

  Heading("Camera");
  for (int mode = 0; mode < Camera::kModeCount; ++mode) {
    const std::string name(Camera::kNames[mode]);
    if (mode > 0) ImGui::SameLine();
    if (Named(desk, "camera " + name,
              ImGui::RadioButton(name.c_str(), desk.camera.mode() == mode))) {
      desk.camera.SetMode(static_cast<Camera::Mode>(mode));
    }
  }
  Named(desk, "shadows", ImGui::Checkbox("Shadows", &desk.shadows));

  Heading("Overlays");
  for (std::size_t i = 0; i < Overlays().size(); ++i) {
    const Overlay& overlay = Overlays()[i];
    bool on = desk.overlays[i];
    const std::string name(overlay.name);
    if (i % 2 == 1) ImGui::SameLine(0.5F * ImGui::GetWindowWidth());
    Named(desk, "overlay " + name, ImGui::Checkbox(name.c_str(), &on));
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", std::string(overlay.label).c_str());
    desk.overlays[i] = on;
  }
  Hint(
      "Green is what the controller wants. Click a segment to inspect it; when live, drag it to "
      "push.");
}

void DrawKeys(Desk& desk) {
  Controls& controls = desk.controls;
  Hint("Press + and then a key or button to bind it. Click a binding to remove it.");
  if (Button(desk, "default bindings", "Restore the defaults")) controls.Rebind(DefaultBindings());
  for (std::size_t i = 0; i < Actions().size(); ++i) {
    const auto action = static_cast<Action>(i);
    const std::string name(Actions()[i].name);
    ImGui::PushID(name.c_str());
    ImGui::Separator();
    if (Named(desk, "bind " + name, ImGui::SmallButton("+"))) controls.Learn(action);
    ImGui::SameLine();
    ImGui::TextUnformatted(controls.learning() == action ? "Press it now, or Escape"
                                                         : std::string(Actions()[i].help).c_str());
    ImGui::Dummy({18.0F, 0.0F});
    const auto bound = controls.bindings().find(name);
    for (const std::string& input :
         bound == controls.bindings().end() ? std::vector<std::string>() : bound->second) {
      ImGui::SameLine();
      if (ImGui::GetContentRegionAvail().x < ImGui::CalcTextSize(input.c_str()).x + 10.0F)
        ImGui::NewLine();
      if (ImGui::SmallButton(input.c_str())) controls.Unbind(action, input);
    }
    ImGui::PopID();
  }
}

void DrawProfile(Desk& desk, double frame_seconds) {
  Heading("This window");
  ImGui::Text("%.1f ms a frame", 1e3 * frame_seconds);
  Heading("One tick");
  if (!desk.status.live) {
    Hint("A recording holds no timings. Continue from here to measure them.");
    return;
  }
  const auto stages = desk.session.Profile();
  double total = 0.0;
  for (const auto& [name, time] : stages) total += time;
  for (const auto& [name, time] : stages) {
    const auto share = static_cast<float>(total > 0.0 ? time / total : 0.0);
    ImGui::ProgressBar(share, {90.0F, 0.0F}, Format("%.1f µs", time).c_str());
    ImGui::SameLine();
    ImGui::TextUnformatted(name.c_str());
  }
  ImGui::Text("%.0f µs in all", total);
  Heading("Quality");
  const auto [names, chosen] = desk.session.Qualities();
  for (int i = 0; i < std::ssize(names); ++i) {
    const std::string label = names[i] + "###quality" + std::to_string(i);
    if (Named(desk, Format("quality %d", i), ImGui::RadioButton(label.c_str(), i == chosen)))
      desk.session.ChooseQuality(i);
  }
}

/// A path with a button beside it. @returns whether the button or Enter was pressed.
bool PathField(Desk& desk, const std::string& name, const char* verb, std::span<char> path) {
  ImGui::SetNextItemWidth(-62.0F);
  const bool entered = Named(desk, name + " path",
                             ImGui::InputText(("##" + name).c_str(), path.data(), path.size(),
                                              ImGuiInputTextFlags_EnterReturnsTrue));
  ImGui::SameLine();
  return Button(desk, name, verb, 54.0F) || entered;
}

}  // namespace

SidePanel::SidePanel() {
  std::ranges::copy(std::string_view("played.thew"), run_path_.begin());
  std::ranges::copy(std::string_view("tuned.toml"), controller_path_.begin());
}

void SidePanel::Draw(Desk& desk, float height, double frame_seconds) {
  BeginPanel("side", {0.0F, 0.0F}, {kSideWidth, height});
  const auto tab = [&](const char* name, const auto& draw) {
    if (!Named(desk, std::string("tab ") + name, ImGui::BeginTabItem(name))) return;
    ImGui::BeginChild(name);
    draw();
    ImGui::EndChild();
    ImGui::EndTabItem();
  };
  if (ImGui::BeginTabBar("tabs")) {
    tab("View", [&] { DrawView(desk); });
    tab("Gains", [&] { DrawGains(desk); });
    tab("Keys", [&] { DrawKeys(desk); });
    tab("Files", [&] { DrawFiles(desk); });
    tab("Profile", [&] { DrawProfile(desk, frame_seconds); });
    ImGui::EndTabBar();
  }
  ImGui::End();
}

void SidePanel::DrawGains(Desk& desk) {
  if (!desk.AtLiveEnd() || desk.Driven() < 0) {
    Hint("Gains can be changed in a live simulation. Continue from here to start one.");
    return;
  }
  const std::string character = desk.DrivenName();
  if (PathField(desk, "save controller", "Save", controller_path_)) {
    desk.session.SaveController(character, controller_path_.data());
  }
  ImGui::SetNextItemWidth(-1.0F);
  Named(desk, "gain filter",
        ImGui::InputTextWithHint("##filter", "Find a gain", filter_.data(), filter_.size()));
  Heading(character.c_str());
  ImGui::BeginChild("sliders");
  for (const Gain& gain : desk.session.Gains(character)) {
    if (gain.name.find(filter_.data()) == std::string::npos) continue;
    double value = gain.value;
    const bool wide = gain.lowest > 0.0 && gain.highest > 30.0 * gain.lowest;
    ImGui::SetNextItemWidth(105.0F);
    const bool moved = ImGui::SliderScalar(
        gain.name.c_str(), ImGuiDataType_Double, &value, &gain.lowest, &gain.highest,
        gain.highest < 50.0 ? "%.4f" : "%.3f",
        ImGuiSliderFlags_AlwaysClamp | (wide ? ImGuiSliderFlags_Logarithmic : 0));
    if (Named(desk, "gain " + gain.name, moved)) {
      desk.session.SetGain(character, gain.name, std::clamp(value, gain.lowest, gain.highest));
    }
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s  %s", gain.help.c_str(), gain.unit.c_str());
  }
  ImGui::EndChild();
}

void SidePanel::DrawFiles(Desk& desk) {
  Heading("Save as a run");
  if (PathField(desk, "save run", "Save", run_path_)) desk.session.SaveRun(run_path_.data());
  Hint(desk.status.live ? "All that has been played, less what was rewound."
                        : "A copy of this run.");
  Heading("Ghost");
  if (PathField(desk, "open ghost", "Open", ghost_path_))
    desk.session.OpenGhost(ghost_path_.data());
  Hint("Another run, drawn see-through at the same times. An empty name removes it.");
}

}  // namespace thew::viewer
