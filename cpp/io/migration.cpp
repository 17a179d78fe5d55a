#include "io/migration.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

namespace thew::io {
namespace {

/// A gain of an earlier release that has no namesake now.
struct OldGain {
  std::string_view name;
  double value;              ///< Its default.
  std::string_view variant;  ///< The ratio or the offset that it has become, if any.
  std::string_view base;     ///< The gain that it stood in for.
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): its size is the file's.
constexpr OldGain kOldGains[] = {
#include "io/retired_gains.inc"
};

const OldGain* FindOldGain(std::string_view name) {
  const auto* found = std::ranges::find(kOldGains, name, &OldGain::name);
  return found == std::end(kOldGains) ? nullptr : found;
}

/// The value of a variant that gives what an old one did, if any does.
std::optional<double> Converted(const OldGain& old, double value, const Value& gains,
                                const control::GainSet& others) {
  if (old.variant.empty()) return std::nullopt;
  const double base = gains.contains(old.base) ? Number(gains[old.base], old.base)
                                               : others[control::GainSet::IndexOf(old.base)];
  const double varied = old.variant.ends_with("_ratio") ? value / base : value - base;
  const GainInfo& range = control::GainSet::Table()[control::GainSet::IndexOf(old.variant)];
  return varied >= range.lowest && varied <= range.highest ? std::optional(varied) : std::nullopt;
}

using StateFields = std::map<std::string, std::vector<double>>;

/// Of one set of intents, by the names within it.
StateFields MigrateIntents(const StateFields& old) {
  StateFields fields;
  for (auto [name, values] : old) {
    const std::size_t slash = std::min(name.find('/'), name.size());
    std::string kind = name.substr(0, slash);
    std::string rest = name.substr(slash);
    if (kind == "attack" && old.contains("attack/kind"))
      kind =
          std::array{"swing", "thrust",
                     "throw"}[static_cast<int>(std::clamp(old.at("attack/kind").at(0), 0.0, 2.0))];
    const std::string_view plain = Unsided(kind);
    if (!rest.empty() &&
        (plain == "face" || plain == "look" || plain == "reach" || plain == "grab"))
      rest.insert(0, "/target");
    if (name == "roll/direction") values.push_back(0.0);
    const bool was_always_held = kind == "move" || kind == "posture";
    kind[0] = std::toupper(kind[0], std::locale::classic());
    if (was_always_held && values != std::vector{0.0}) fields[kind] = {1.0};
    fields[kind + rest] = values;
  }
  return fields;
}

StateFields MigrateGainFields(const StateFields& old, const Reader& reader) {
  Value gains = Value::object();
  for (const auto& [name, values] : old) gains[name] = values.at(0);
  gains = MigrateGains(gains, reader);
  StateFields fields;
  for (const auto& [name, value] : gains.items()) fields[name] = {value.get<double>()};
  return fields;
}

}  // namespace

Value MigrateGains(const Value& gains, const Reader& reader, const control::GainSet& others) {
  if (!gains.is_object()) return gains;
  Value::object_t migrated;
  Names lost;
  for (const auto& [name, value] : gains.items()) {
    const OldGain* old = FindOldGain(Fold(name));
    if (old == nullptr) {
      migrated.emplace_back(name, value);
    } else if (reader.source() == Reader::Source::kProgram) {
      throw UnknownName(Text("the gain ", old->name, " has been retired",
                             old->variant.empty() ? "" : "; set ", old->variant));
    } else if (const auto varied = Converted(*old, Number(value, name), gains, others)) {
      migrated.emplace_back(old->variant, *varied);
    } else if (value != old->value) {
      lost.push_back(old->name);
    }
  }
  if (!lost.empty())
    reader.host().warn(
        "These gains have been retired, and the values that they were given have no effect: " +
        Joined(lost));
  return migrated;
}

world::FlatState MigrateState(const world::FlatState& state, const Reader& reader) {
  const bool has_old_intents = std::ranges::any_of(
      state.names, [](const std::string& name) { return name.ends_with("/intents/move/forward"); });
  // By "characters/NAME/GROUP/", or under "" for all the rest.
  std::map<std::string, StateFields> groups;
  world::EachField(state, [&](const std::string& name, std::span<const double> values) {
    std::size_t cut = 0;
    for (const std::string_view group : {"/intents/", "/delegated/", "/gains/"}) {
      const std::size_t end = name.find('/', std::string_view("characters/").size());
      if (name.starts_with("characters/") && end != std::string::npos &&
          name.substr(end).starts_with(group))
        cut = end + group.size();
    }
    Require(cut == 0 || (cut < name.size() && name[cut] != '/' && !values.empty()),
            "snapshot: ", name, " is empty");
    groups[name.substr(0, cut)][name.substr(cut)].assign(values.begin(), values.end());
  });
  world::FlatState migrated;
  for (auto& [start, fields] : groups) {
    if (start.ends_with("/gains/")) {
      fields = MigrateGainFields(fields, reader);
    } else if (!start.empty() && has_old_intents) {
      fields = MigrateIntents(fields);
    }
    for (const auto& [name, values] : fields) migrated.Append(start + name, values);
  }
  return migrated;
}

}  // namespace thew::io
