// A world's state as named runs of numbers, for files and hashes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "world/state.h"

namespace thew {

struct FlatState {
  std::vector<std::string> names;
  std::vector<int> sizes;  ///< How many of `values` belong to each name.
  std::vector<double> values;
};

using Visitor = std::function<void(Archive&)>;
/// Appends the fields that `visit` hands over.
void WriteFields(FlatState& flat, const Visitor& visit);
/// Overwrites them. @throws std::invalid_argument.
void ReadFields(const FlatState& flat, const Visitor& visit);

/// A state with the shapes that a scene's has, to be read into.
WorldState BlankState(const Scene& scene);
/// @throws std::invalid_argument if it refers to a part that the scene lacks.
void CheckState(const Scene& scene, const WorldState& state);

FlatState Flatten(const Scene& scene, WorldState state);

/// @param with_memory Whether to read the controllers' working memory, which only the build that
///   wrote it understands, or to leave it fresh. Without it, any field that is missing has its
///   default.
/// @throws std::invalid_argument that names a field that is missing or impossible.
WorldState Unflatten(const Scene& scene, const FlatState& flat, bool with_memory);

/// FNV-1a over every name and every bit of every value.
std::uint64_t Hash(const FlatState& flat);

}  // namespace thew
