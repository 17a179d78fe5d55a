// FNV-1a.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace thew {

inline constexpr std::uint64_t kEmptyDigest = 0xcbf29ce484222325;

/// @param digest Of what came before.
inline std::uint64_t Digest(std::span<const std::byte> bytes, std::uint64_t digest = kEmptyDigest) {
  for (const std::byte byte : bytes)
    digest = (digest ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  return digest;
}

}  // namespace thew
