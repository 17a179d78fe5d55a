// What is refused before a parser sees it, since a few bytes can ask for all the memory there is.
#pragma once

#include <cstddef>
#include <string_view>

namespace thew::io {

// Bytes.
inline constexpr std::size_t kLargestToml = std::size_t{32} << 20U;
inline constexpr std::size_t kLargestMjcf = std::size_t{16} << 20U;
inline constexpr std::size_t kLargestSkill = std::size_t{64} << 20U;

// Each throws std::invalid_argument that names the limit.
void CheckToml(std::string_view text);
/// A model is kept in runs, and opening one must not make MuJoCo read other files.
void CheckAttachedMjcf(std::string_view text);
/// That of a whole scene, which spells out all but the assets of its attached models.
void CheckStoredMjcf(std::string_view text);

}  // namespace thew::io
