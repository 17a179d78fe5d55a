// The presets that come with Thew. The build copies them in from `models/` and `controllers/`.
#pragma once

#include <span>
#include <string_view>

namespace thew::io {

struct PresetText {
  std::string_view folder;
  std::string_view name;
  std::string_view toml;
};

/// In the order of their names.
std::span<const PresetText> PresetTexts();

}  // namespace thew::io
