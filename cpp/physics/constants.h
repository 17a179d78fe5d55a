// One copy in memory of each array that models have in common, so that a crowd fits the cache.
#pragma once

#include <memory>
#include <string>
#include <vector>

struct mjModel_;

namespace thew::physics {

/// The bytes of arrays that models share. Each lasts while any model holds it.
using Constants = std::vector<std::shared_ptr<const std::string>>;

/// Points a model's arrays at copies that it shares with all others that have the same numbers.
/// From then on, only those that `constants.cpp` lists as its own may be written to.
/// @returns what must outlive its use of them.
Constants ShareConstants(mjModel_& model);

}  // namespace thew::physics
