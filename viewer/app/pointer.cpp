#include "app/pointer.h"

#include <imgui.h>

#include <cmath>

namespace thew::viewer {
namespace {

constexpr double kRadiansPerPixel = 0.006;

}  // namespace

void Pointer::Press(const Desk& desk, const Eye& eye) {
  grip_ = Grip{};
  const Cast& cast = *desk.picture.cast;
  const auto hit = cast.Trace(ray_, eye.inside ? std::optional(eye.inside->role) : std::nullopt);
  if (!hit || hit->part.role < 0) return;
  const Figure figure = desk.picture[hit->part.role];
  const Vec3 point = ray_.At(hit->distance);
  const Vec3 offset = point - figure.Row<3>("positions", hit->part.segment);
  grip_->segment = {.character = figure.role().name,
                    .segment = figure.role().segments[hit->part.segment],
                    .point = cast.Rotation(hit->part).transpose() * offset,
                    .goal = point};
  grip_->segment_index = hit->part.segment;
  grip_->pushes = desk.AtLiveEnd();
}

void Pointer::Update(Desk& desk, const Eye& eye, const Viewport& viewport, bool focused) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMousePosValid()) ray_ = viewport.Through(eye, {io.MousePos.x, io.MousePos.y});
  if (!io.WantCaptureMouse) {
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) Press(desk, eye);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Middle)) panning_ = true;
    desk.camera.Zoom(std::pow(0.88, io.MouseWheel));
  }
  panning_ = panning_ && focused && ImGui::IsMouseDown(ImGuiMouseButton_Middle);
  if (panning_)
    desk.camera.Pan(io.MouseDelta.x / viewport.size.y(), -io.MouseDelta.y / viewport.size.y());

  drag_.reset();
  if (!focused) grip_.reset();
  if (!grip_) return;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    if (!grip_->moved) {
      desk.selected_character = grip_->segment ? grip_->segment->character : "";
      desk.selected_segment = grip_->segment_index;
    }
    grip_.reset();
    return;
  }
  grip_->moved |= ImGui::IsMouseDragging(ImGuiMouseButton_Left, 4.0F);
  if (!grip_->moved) return;
  if (grip_->pushes) {
    drag_ = grip_->segment;
    drag_->goal = eye.OnPlaneFacing(grip_->segment->goal, ray_);
  } else {
    desk.camera.Orbit(kRadiansPerPixel * io.MouseDelta.x, -kRadiansPerPixel * io.MouseDelta.y);
  }
}

}  // namespace thew::viewer
