#include "app/app.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/driving.h"
#include "app/inspector.h"
#include "app/widgets.h"

namespace thew::viewer {
namespace {

constexpr double kRewind = 3.0;  ///< s.
constexpr double kSlowest = 1.0 / 32.0;
constexpr double kFastest = 4.0;

}  // namespace

App::App(Session& session, const Settings& settings)
    : desk_(session, settings.bindings),
      window_(settings.title, settings.width, settings.height, settings.font, desk_.controls),
      clock_(settings.ticks_per_second) {
  desk_.overlays = settings.overlays;
  desk_.followed = settings.follow;
  desk_.camera.SetMode(settings.camera);
}

// Input is read, simulated and drawn in the same frame.
bool App::Frame(double elapsed, std::vector<std::uint8_t>* capture) {
  if (!window_.BeginFrame(elapsed)) return false;
  frame_seconds_ += 0.1 * (elapsed - frame_seconds_);
  pointer_.Update(desk_, eye_, viewport_, window_.focused());
  for (const Action command : desk_.controls.TakeCommands()) Command(command);
  Play(elapsed);
  desk_.picture = desk_.session.PictureAt(desk_.time);
  DrawPanels();
  DrawPicture(elapsed);
  window_.DrawInterface();
  if (capture != nullptr) {
    capture->resize(std::size_t{3} * screen_.width * screen_.height);
    painter_.Read(screen_, *capture);
  }
  window_.TickContext();
  if (desk_.controls.TakeRebound()) desk_.session.SaveBindings(desk_.controls.bindings());
  return true;
}

void App::Command(Action action) {
  const std::vector<Role>& roles = desk_.picture.cast->roles();
  switch (action) {
    case Action::kPause:
      desk_.TogglePlaying();
      break;
    case Action::kStepBack:
      desk_.Seek(desk_.session.Beside(desk_.picture.time, -1));
      break;
    case Action::kStepOn:
      desk_.step_wanted = desk_.AtLiveEnd();
      desk_.Seek(desk_.session.Beside(desk_.picture.time, 1));
      break;
    case Action::kSlower:
    case Action::kFaster:
      desk_.speed =
          std::clamp(desk_.speed * (action == Action::kSlower ? 0.5 : 2.0), kSlowest, kFastest);
      break;
    case Action::kRewind:
      if (desk_.status.live) {
        desk_.ContinueFrom(desk_.time - kRewind);
      } else {
        desk_.time = std::max(desk_.time - kRewind, desk_.status.start);
      }
      break;
    case Action::kContinue:
      desk_.ContinueFrom(desk_.picture.time);
      break;
    case Action::kNextCamera:
      desk_.camera.SetMode(
          static_cast<Camera::Mode>((desk_.camera.mode() + 1) % Camera::kModeCount));
      break;
    case Action::kNextCharacter:
      if (!roles.empty())
        desk_.Follow(roles[(desk_.picture.cast->Find(desk_.followed) + 1) % roles.size()].name);
      break;
    case Action::kPanels:
      desk_.panels = !desk_.panels;
      break;
    default:
      break;
  }
}

/// Moves the cursor through what is recorded, or the simulation beyond it.
void App::Play(double elapsed) {
  const bool at_live_end = desk_.AtLiveEnd();
  int ticks = std::exchange(desk_.step_wanted, false) ? 1 : 0;
  if (desk_.playing && at_live_end) ticks = clock_.Advance(elapsed, desk_.speed);
  if (ticks > 0)
    desk_.session.Advance(ticks, desk_.DrivenName(), ReadDrive(desk_, eye_, pointer_.ray()),
                          pointer_.drag());
  // A tap waits for the next tick only while ticks are coming.
  if (ticks > 0 || !desk_.playing || !at_live_end) desk_.controls.ForgetTaps();

  desk_.status = desk_.session.ReadStatus();
  const Status& status = desk_.status;
  if (at_live_end) {
    desk_.time = status.end;
  } else if (desk_.playing) {
    desk_.time = std::min(desk_.time + std::min(elapsed, StepClock::kLongestFrame) * desk_.speed,
                          status.end);
  }
  if (desk_.time >= status.end && (!status.live || status.stuck)) desk_.playing = false;
}

void App::DrawPanels() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  desk_.widgets.clear();
  viewport_ = {.size = Vec2(screen.x, screen.y).cwiseMax(1.0)};
  if (!desk_.panels) return;

  const float height = screen.y - Timeline::Height(desk_);
  const bool inspecting = desk_.Selected().has_value();
  timeline_.Draw(desk_, [&](Action action) { Command(action); });
  side_panel_.Draw(desk_, height, frame_seconds_);
  if (inspecting) DrawInspector(desk_, height);
  const float width = screen.x - kSideWidth - (inspecting ? kInspectorWidth : 0.0F);
  viewport_ = {.corner = {kSideWidth, 0.0}, .size = Vec2(width, height).cwiseMax(1.0)};
}

void App::DrawPicture(double elapsed) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto pixels = [&](double units) {
    return static_cast<int>(std::lround(units * io.DisplayFramebufferScale.x));
  };
  screen_ = {.width = pixels(io.DisplaySize.x), .height = pixels(io.DisplaySize.y)};
  const Area area{.left = pixels(viewport_.corner.x()),
                  .bottom = screen_.height - pixels(viewport_.corner.y() + viewport_.size.y()),
                  .width = pixels(viewport_.size.x()),
                  .height = pixels(viewport_.size.y())};

  // The camera holds still under a drag, or the body would run from the pointer for ever.
  if (!pointer_.drag()) {
    eye_ = desk_.camera.Update(desk_.picture, desk_.picture.cast->Find(desk_.followed),
                               viewport_.aspect(), elapsed);
  }
  const std::optional<Picture> ghost = desk_.session.GhostAt(desk_.picture.time);
  const Look look{.overlays = desk_.overlays,
                  .shadows = desk_.shadows,
                  .selected = desk_.Selected(),
                  .ghost = ghost ? &*ghost : nullptr};
  painter_.Paint(desk_.picture, eye_, look, area);
}

}  // namespace thew::viewer
