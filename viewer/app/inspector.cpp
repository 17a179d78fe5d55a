#include "app/inspector.h"

#include <algorithm>
#include <cmath>

#include "app/widgets.h"

namespace thew::viewer {
namespace {

/// What one number of a channel is: "head z", "knee_l" or just its index.
std::string ElementName(const Role& role, const ChannelLayout& channel, int index) {
  const auto segments = static_cast<int>(role.segments.size());
  if (channel.size == std::ssize(role.muscles)) return role.muscles[index];
  if (channel.size == std::ssize(role.joints)) return role.joints[index];
  if (channel.size == segments) return role.segments[index];
  if (channel.size == 3 * segments) return role.segments[index / 3] + " " + "xyz"[index % 3];
  if (channel.size == 4 * segments) return role.segments[index / 4] + " " + "wxyz"[index % 4];
  if (channel.size == 1) return "";
  return channel.size <= 3 ? std::string(1, "xyz"[index]) : std::to_string(index);
}

Plot PlotOf(const Role& role, std::string_view channel, int index) {
  const auto layout = std::ranges::find(role.channels, channel, &ChannelLayout::name);
  Plot plot{.signal = {.character = role.name, .channel = std::string(channel), .index = index}};
  plot.label = role.name + "  " + plot.signal.channel;
  if (layout != role.channels.end() && index < layout->size) {
    plot.label += "  " + ElementName(role, *layout, index) + (layout->unit.empty() ? "" : ", ") +
                  layout->unit;
  }
  return plot;
}

/// A bar that plots its signal when clicked. `wanted` is a green tick on it, if it is not NaN.
void Gauge(Desk& desk, const Plot& plot, double share, double wanted, const std::string& text,
           ImU32 colour) {
  const std::string name = Format("%s %d", plot.signal.channel.c_str(), plot.signal.index);
  const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight() + 3.0F);
  if (Named(desk, name, ImGui::InvisibleButton(name.c_str(), size))) desk.TogglePlot(plot);
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const auto x = [&](double at) {
    return std::lerp(low.x, high.x, static_cast<float>(std::clamp(at, 0.0, 1.0)));
  };
  ImDrawList* draw = ImGui::GetWindowDrawList();
  draw->AddRectFilled(
      low, high, ImGui::IsItemHovered() ? IM_COL32(58, 63, 74, 255) : IM_COL32(42, 46, 54, 255),
      3.0F);
  if (share > 0.0) draw->AddRectFilled(low, {x(share), high.y}, colour, 3.0F);
  if (std::isfinite(wanted))
    draw->AddLine({x(wanted), low.y}, {x(wanted), high.y}, IM_COL32(40, 230, 90, 255), 2.0F);
  draw->AddText({low.x + 5.0F, low.y + 1.0F}, IM_COL32_WHITE, text.c_str());
}

void DrawJoint(Desk& desk, const Figure& figure, int joint) {
  const Role& role = figure.role();
  const auto [lower, upper] = role.ranges[joint];
  const double width = upper - lower;
  const double angle = figure.Value("q", joint);
  Heading(role.joints[joint].c_str());
  Gauge(desk, PlotOf(role, "q", joint), (angle - lower) / width,
        (figure.Value("goal_q", joint) - lower) / width,
        Format("%.3f rad, in %.2f to %.2f", angle, lower, upper), IM_COL32(60, 105, 165, 255));
  const double wanted = figure.Value("goal_torque", joint);
  Gauge(desk, PlotOf(role, "torque", joint), 0.0, std::nan(""),
        Format("%.1f N·m", figure.Value("torque", joint)) +
            (std::isfinite(wanted) ? Format(", wanted %.1f", wanted) : ""),
        0);
  if (const double weight = figure.Value("skill_weight", joint); weight > 0.0) {
    Gauge(desk, PlotOf(role, "skill_weight", joint), weight, std::nan(""),
          Format("a skill drives %.0f%%", 100.0 * weight), IM_COL32(130, 75, 190, 255));
  }
  for (const int muscle : {2 * joint, 2 * joint + 1}) {
    const double activation = figure.Value("activation", muscle);
    Gauge(desk, PlotOf(role, "activation", muscle), activation, figure.Value("excitation", muscle),
          Format("%s %.0f%%, tired %.0f%%", role.muscles[muscle].c_str(), 100.0 * activation,
                 100.0 * figure.Value("fatigue", muscle)),
          IM_COL32(190, 95, 45, 255));
  }
}

void DrawChannels(Desk& desk, const Figure& figure) {
  const Role& role = figure.role();
  for (const ChannelLayout& channel : role.channels) {
    if (!Named(desk, "channel " + channel.name, ImGui::TreeNode(channel.name.c_str()))) continue;
    for (int i = 0; i < channel.size; ++i) {
      const Plot plot = PlotOf(role, channel.name, i);
      const bool plotted = std::ranges::count(desk.plots, plot.signal, &Plot::signal) > 0;
      const std::string label =
          ElementName(role, channel, i) + Format("   %.4g", figure.Value(channel.name, i));
      if (Named(desk, Format("element %s %d", channel.name.c_str(), i), Choice(i, label, plotted)))
        desk.TogglePlot(plot);
    }
    ImGui::TreePop();
  }
}

}  // namespace

void DrawInspector(Desk& desk, float height) {
  const Part part = *desk.Selected();
  const Figure figure = desk.picture[part.role];
  const Role& role = figure.role();
  BeginPanel("inspector", {ImGui::GetIO().DisplaySize.x - kInspectorWidth, 0.0F},
             {kInspectorWidth, height});
  if (Button(desk, "deselect", "×")) desk.selected_character.clear();
  ImGui::SameLine();
  ImGui::Text("%s / %s", role.name.c_str(), role.segments[part.segment].c_str());
  const Vec3 place = figure.Row<3>("positions", part.segment);
  ImGui::Text("at %.3f, %.3f, %.3f m", place.x(), place.y(), place.z());
  ImGui::Text("contact force %.0f N", figure.Row<3>("contact_forces", part.segment).norm());
  Hint("Click a bar to plot it. A green tick is what the controller asked for.");

  for (int joint = 0; joint < std::ssize(role.joints); ++joint) {
    if (desk.picture.cast->SegmentOf(part.role, joint) == part.segment)
      DrawJoint(desk, figure, joint);
  }
  Heading("Plot any channel");
  DrawChannels(desk, figure);
  ImGui::End();
}

}  // namespace thew::viewer
