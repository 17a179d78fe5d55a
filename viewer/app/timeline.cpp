#include "app/timeline.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/widgets.h"

namespace thew::viewer {
namespace {

constexpr float kPlotHeight = 62.0F;
constexpr float kMarksHeight = 44.0F;
constexpr float kTransportHeight = 46.0F;
constexpr double kShortestSpan = 0.2;
constexpr double kShortestLiveSpan = 10.0;

constexpr ImU32 kBackground = IM_COL32(22, 24, 28, 255);
constexpr ImU32 kFaint = IM_COL32(130, 135, 145, 255);
constexpr ImU32 kCursor = IM_COL32(255, 255, 255, 255);
constexpr auto kCurves =
    std::to_array({IM_COL32(90, 180, 255, 255), IM_COL32(255, 170, 70, 255),
                   IM_COL32(110, 220, 120, 255), IM_COL32(230, 130, 230, 255)});

ImU32 MarkColour(const std::string& kind) {
  if (kind == "step") return IM_COL32(90, 150, 210, 255);
  if (kind == "push" || kind == "hit") return IM_COL32(255, 200, 30, 255);
  if (kind == "jump" || kind == "landing") return IM_COL32(110, 220, 120, 255);
  if (kind == "slip" || kind == "limit") return IM_COL32(255, 140, 60, 255);
  if (kind == "fall" || kind == "injury" || kind == "knockout" || kind == "guard_collapse" ||
      kind == "disarm")
    return IM_COL32(255, 60, 50, 255);
  return IM_COL32(190, 130, 255, 255);
}

/// 1, 2 or 5 times a power of ten, and at least `least`.
double RoundSpacing(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10.0 * power;
}

void DrawTransport(Desk& desk, const std::function<void(Action)>& command) {
  const auto button = [&](const char* name, const char* label, Action action, float width = 0.0F) {
    if (Button(desk, name, label, width)) command(action);
    ImGui::SameLine();
  };
  button("step_back", "←", Action::kStepBack, 28.0F);
  button("pause", desk.playing ? "Pause" : "Play", Action::kPause, 56.0F);
  button("step_on", "→", Action::kStepOn, 28.0F);
  button("slower", "-", Action::kSlower, 22.0F);
  ImGui::TextUnformatted(
      (desk.speed < 1.0 ? Format("1/%g", 1.0 / desk.speed) : Format("%g×", desk.speed)).c_str());
  ImGui::SameLine(204.0F);
  button("faster", "+", Action::kFaster, 22.0F);
  ImGui::Text("%.3f s", desk.picture.time);
  ImGui::SameLine(320.0F);
  if (desk.status.live) button("rewind", "Rewind 3 s", Action::kRewind);
  if (!desk.AtLiveEnd()) button("continue", "Continue from here", Action::kContinue);
  if (desk.AtLiveEnd()) {
    ImGui::TextColored({1.0F, 0.35F, 0.3F, 1.0F}, "LIVE");
    ImGui::SameLine();
  }
  ImGui::TextColored({1.0F, 0.85F, 0.45F, 1.0F}, "%s", desk.status.message.c_str());
}

}  // namespace

struct Timeline::Strip {
  ImVec2 low;
  ImVec2 high;
  double from;
  double to;
  bool hovered;
  ImDrawList* draw;

  [[nodiscard]] float X(double time) const {
    return std::lerp(low.x, high.x, static_cast<float>((time - from) / (to - from)));
  }
  [[nodiscard]] double TimeAt(float x) const {
    return std::lerp(from, to, (x - low.x) / (high.x - low.x));
  }
  void End(double time) const {
    draw->AddLine({X(time), low.y}, {X(time), high.y}, kCursor, 2.0F);
    draw->PopClipRect();
  }
};

float Timeline::Height(const Desk& desk) {
  return kTransportHeight + kMarksHeight +
         static_cast<float>(desk.plots.size()) * (kPlotHeight + 4.0F);
}

void Timeline::Draw(Desk& desk, const std::function<void(Action)>& command) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  BeginPanel("timeline", {0.0F, screen.y - Height(desk)}, {screen.x, Height(desk)});
  DrawTransport(desk, command);
  Fit(desk);
  for (int i = 0; i < std::ssize(desk.plots); ++i) DrawPlot(desk, i);
  DrawMarks(desk);
  ImGui::End();
}

/// Shows everything, or keeps a zoomed view's page on the cursor.
void Timeline::Fit(const Desk& desk) {
  const Status& status = desk.status;
  const double end =
      std::max(status.end, status.start + (status.live ? kShortestLiveSpan : kShortestSpan));
  if (span_ == 0.0 || span_ >= end - status.start) {
    span_ = 0.0;
    from_ = status.start;
    to_ = end;
    return;
  }
  if (desk.time < from_ || desk.time > from_ + span_) from_ = desk.time - 0.1 * span_;
  from_ = std::clamp(from_, status.start, end - span_);
  to_ = from_ + span_;
}

Timeline::Strip Timeline::BeginStrip(Desk& desk, const std::string& name, float height) {
  Named(desk, name,
        ImGui::InvisibleButton(name.c_str(), {ImGui::GetContentRegionAvail().x, height}));
  const Strip strip{.low = ImGui::GetItemRectMin(),
                    .high = ImGui::GetItemRectMax(),
                    .from = from_,
                    .to = to_,
                    .hovered = ImGui::IsItemHovered(),
                    .draw = ImGui::GetWindowDrawList()};
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemActive()) desk.Seek(std::clamp(strip.TimeAt(io.MousePos.x), from_, to_));
  if (strip.hovered && io.MouseWheel != 0.0F) {
    // About the cursor, so that it stays in view.
    span_ = std::max((to_ - from_) * std::pow(0.7, io.MouseWheel), kShortestSpan);
    from_ = desk.time - (desk.time - from_) * span_ / (to_ - from_);
    Fit(desk);
  }
  strip.draw->AddRectFilled(strip.low, strip.high, kBackground);
  strip.draw->PushClipRect(strip.low, strip.high, true);
  return strip;
}

void Timeline::DrawPlot(Desk& desk, int index) {
  const Plot plot = desk.plots[index];
  const Strip strip = BeginStrip(desk, Format("plot %d", index), kPlotHeight);
  if (strip.hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) desk.TogglePlot(plot);

  const auto count = static_cast<int>(0.5F * (strip.high.x - strip.low.x));
  const Matrix series = desk.session.Series(plot.signal, strip.from, strip.to, count);
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  for (const auto& row : series.rowwise()) {
    least = std::fmin(least, row[1]);
    greatest = std::fmax(greatest, row[2]);
  }
  const double range = std::max(greatest - least, 1e-9);
  const auto y = [&](double value) {
    return std::lerp(strip.high.y - 3.0F, strip.low.y + 3.0F,
                     static_cast<float>((value - least) / range));
  };
  const ImU32 colour = kCurves[index % kCurves.size()];
  for (Eigen::Index i = 0; i < series.rows(); ++i) {
    if (!series.row(i).allFinite()) continue;
    const float x = strip.X(series(i, 0));
    strip.draw->AddLine({x, y(series(i, 1))}, {x, y(series(i, 2))}, colour, 1.5F);
    if (i > 0 && series.row(i - 1).allFinite()) {
      const auto middle = [&](Eigen::Index k) { return y(0.5 * (series(k, 1) + series(k, 2))); };
      strip.draw->AddLine({strip.X(series(i - 1, 0)), middle(i - 1)}, {x, middle(i)}, colour, 1.5F);
    }
  }

  std::string caption = plot.label;
  if (const int role = desk.picture.cast->Find(plot.signal.character); role >= 0) {
    caption += Format(":  %.4g", desk.picture[role].Value(plot.signal.channel, plot.signal.index));
  }
  if (least <= greatest) caption += Format("   (%.3g to %.3g)", least, greatest);
  const ImVec2 size = ImGui::CalcTextSize(caption.c_str());
  strip.draw->AddRectFilled(strip.low, {strip.low.x + size.x + 8.0F, strip.low.y + size.y + 2.0F},
                            IM_COL32(22, 24, 28, 200));
  strip.draw->AddText({strip.low.x + 4.0F, strip.low.y}, kCursor, caption.c_str());
  strip.End(desk.time);
}

void Timeline::DrawMarks(Desk& desk) {
  if (std::exchange(marks_version_, desk.status.marks_version) != desk.status.marks_version) {
    marks_ = desk.session.Marks();
  }
  const Strip strip = BeginStrip(desk, "timeline", kMarksHeight);
  const float middle = 0.5F * (strip.low.y + strip.high.y);
  strip.draw->AddRectFilled({strip.X(desk.status.start), middle},
                            {strip.X(desk.status.end), strip.high.y}, IM_COL32(38, 42, 50, 255));
  const double spacing =
      RoundSpacing((strip.to - strip.from) * 70.0 / (strip.high.x - strip.low.x));
  for (auto tick = static_cast<long>(std::ceil(strip.from / spacing));
       static_cast<double>(tick) * spacing <= strip.to; ++tick) {
    const double time = static_cast<double>(tick) * spacing;
    strip.draw->AddLine({strip.X(time), middle}, {strip.X(time), strip.high.y}, kFaint);
    strip.draw->AddText({strip.X(time) + 4.0F, middle + 3.0F}, kFaint, Format("%g", time).c_str());
  }

  // A step's mark is short, so that the rarer events stand out.
  const float pointer = ImGui::GetIO().MousePos.x;
  const Mark* nearest = nullptr;
  float nearest_gap = 5.0F;
  auto mark = std::ranges::lower_bound(marks_, strip.from, {}, &Mark::time);
  for (; mark != marks_.end() && mark->time <= strip.to; ++mark) {
    const float x = strip.X(mark->time);
    const bool step = mark->kind == "step";
    strip.draw->AddLine({x, step ? middle - 8.0F : strip.low.y}, {x, middle},
                        MarkColour(mark->kind), step ? 1.0F : 3.0F);
    if (const float gap = std::abs(x - pointer) - (step ? 0.0F : 2.0F); gap < nearest_gap) {
      nearest_gap = gap;
      nearest = &*mark;
    }
  }
  strip.End(desk.time);
  if (strip.hovered && nearest != nullptr) {
    ImGui::SetTooltip("%.3f s  %s", nearest->time, nearest->text.c_str());
  }
}

}  // namespace thew::viewer
