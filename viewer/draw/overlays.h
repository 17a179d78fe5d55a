// What can be drawn over a character: what the controller wanted, and what the physics did.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <string_view>

namespace thew::viewer {

struct Canvas;

struct Overlay {
  std::string_view name;
  std::string_view label;
  void (*draw)(const Canvas& canvas);
};

/// In the order in which they are drawn. A new overlay is one more row.
std::span<const Overlay> Overlays();

/// Which are on, by their position in `Overlays()`.
using OverlaySet = std::bitset<64>;

/// @throws std::invalid_argument for a name that is not an overlay's.
OverlaySet OverlaysNamed(std::span<const std::string> names);

}  // namespace thew::viewer
