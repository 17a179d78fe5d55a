// Names as people type them: how they are compared, and what is offered for a wrong one.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"

namespace thew {

using Names = std::vector<std::string_view>;

/// The core has no tables of Unicode, and by itself compares only ASCII without its case.
struct Unicode {
  std::string (*fold)(std::string_view) = nullptr;     ///< To NFKC, trimmed and without case.
  std::string (*compose)(std::string_view) = nullptr;  ///< To NFC, trimmed.
};

/// They are then used for all text that is not ASCII. Call it before any other thread starts.
void LendUnicode(const Unicode& unicode);

/// The form in which names are compared: letter case and outer spaces do not count.
std::string Fold(std::string_view name);

/// In quotes, for a message.
std::string Quoted(std::string_view text);
std::string Joined(std::span<const std::string_view> words, std::string_view separator = ", ");

template <class Range, class Projection = std::identity>
Names NamesOf(const Range& range, const Projection& name_of = {}) {
  Names names;
  for (const auto& each : range) names.emplace_back(std::invoke(name_of, each));
  return names;
}

inline Names operator+(Names first, const Names& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The position of the one that `name` means, or -1.
int FindName(std::string_view name, std::span<const std::string_view> valid);

/// @throws UnknownName that offers the nearest.
[[noreturn]] void RefuseName(std::string_view name, std::span<const std::string_view> valid,
                             std::string_view what);

/// The position of the one that `name` means. For an exact name it allocates nothing.
/// @throws UnknownName.
template <class Range, class Projection = std::identity>
int Choose(std::string_view name, const Range& valid, std::string_view what,
           const Projection& name_of = {}) {
  const auto exact = std::ranges::find(valid, name, name_of);
  if (exact != std::ranges::end(valid)) return static_cast<int>(exact - std::ranges::begin(valid));
  const Names names = NamesOf(valid, name_of);
  const int found = FindName(name, names);
  if (found < 0) RefuseName(name, names, what);
  return found;
}

/// Trimmed. @throws std::invalid_argument unless it could stand in any of Thew's files.
std::string CheckedText(std::string_view text, std::string_view field);
/// The same for a name that a user gives to something. @param what Such as "prop".
std::string CheckedName(std::string_view name, std::string_view what);

/// Without its `_l` or `_r`.
inline std::string_view Unsided(std::string_view name) {
  return name.ends_with("_l") || name.ends_with("_r") ? name.substr(0, name.size() - 2) : name;
}

}  // namespace thew
