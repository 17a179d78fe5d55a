#pragma once

#include <string_view>

namespace thew::sim {

/// A digest of the core's sources, compiler and flags. Builds that share it give the same bits.
std::string_view Fingerprint();

}  // namespace thew::sim
