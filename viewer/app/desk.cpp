#include "app/desk.h"

#include <algorithm>
#include <utility>

namespace thew::viewer {
namespace {

constexpr std::size_t kMostPlots = 4;

}  // namespace

Desk::Desk(Session& source, Bindings bindings)
    : session(source),
      status(source.ReadStatus()),
      time(status.live ? status.end : status.start),
      picture(source.PictureAt(time)),
      controls(std::move(bindings)) {}

void Desk::Seek(double to) {
  time = std::clamp(to, status.start, status.end);
  playing = false;
}

void Desk::TogglePlaying() {
  playing = !playing;
  if (playing && !status.live && time >= status.end) time = status.start;
}

void Desk::ContinueFrom(double from) {
  session.ContinueFrom(std::clamp(from, status.start, status.end));
  status = session.ReadStatus();
  if (!status.live) return;
  time = status.end;
  playing = true;
}

void Desk::Follow(const std::string& name) {
  const std::string driven = DrivenName();
  followed = name;
  // What was held for one character must not pass to another.
  if (DrivenName() != driven) controls.ReleaseAll();
}

void Desk::TogglePlot(const Plot& plot) {
  if (std::erase_if(plots, [&](const Plot& other) { return other.signal == plot.signal; }) > 0)
    return;
  if (plots.size() == kMostPlots) plots.erase(plots.begin());
  plots.push_back(plot);
}

int Desk::Driven() const {
  if (followed.empty()) return picture.count() > 0 ? 0 : -1;
  return picture.cast->Find(followed);
}

std::string Desk::DrivenName() const {
  return Driven() < 0 ? "" : picture.cast->roles()[Driven()].name;
}

std::optional<Part> Desk::Selected() const {
  const int role = picture.cast->Find(selected_character);
  if (role < 0 || selected_segment >= std::ssize(picture.cast->roles()[role].segments)) return {};
  return Part{.role = role, .segment = selected_segment};
}

}  // namespace thew::viewer
