// A world's state as named runs of numbers, for files and hashes.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "world/state.h"

namespace thew::world {

struct FlatState {
  std::vector<std::string> names;
  std::vector<int> sizes;  ///< How many of `values` belong to each name.
  std::vector<double> values;

  void Append(std::string name, std::span<const double> numbers) {
    names.push_back(std::move(name));
    sizes.push_back(static_cast<int>(numbers.size()));
    values.insert(values.end(), numbers.begin(), numbers.end());
  }
};

/// @throws std::invalid_argument if its parts do not agree.
void EachField(const FlatState& flat,
               const std::function<void(const std::string&, std::span<const double>)>& visit);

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

}  // namespace thew::world
