// Named numbers. Validation, Python, TOML files and the docs all read the same tables.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/errors.h"

namespace thew {

/// One field of `Owner` that a user may set.
template <class Owner>
struct Parameter {
  std::string_view name;
  double Owner::* field;
  std::string_view unit;  ///< Empty for a pure number.
  double lowest;
  double highest;
  std::string_view help;
};

/// The table of `Owner`. A `ParametersOf` beside each such struct gives it.
template <class Owner>
std::span<const Parameter<Owner>> Parameters() {
  return ParametersOf(std::type_identity<Owner>{});
}

/// Sets fields by name. @throws std::invalid_argument for a name that is not in the table.
template <class Owner>
void SetParameters(const std::map<std::string, double>& fields, std::string_view owner_name,
                   Owner& owner) {
  const auto table = Parameters<Owner>();
  for (const auto& [name, value] : fields) {
    const auto parameter = std::ranges::find(table, name, &Parameter<Owner>::name);
    Require(parameter != table.end(), owner_name, " has no field \"", name, "\"");
    owner.*parameter->field = value;
  }
}

/// @throws std::invalid_argument that names `owner_name` and the field, if one is out of range.
template <class Owner>
void CheckParameters(const Owner& owner, std::string_view owner_name) {
  for (const Parameter<Owner>& parameter : Parameters<Owner>()) {
    const double value = owner.*parameter.field;
    Require(value >= parameter.lowest && value <= parameter.highest, owner_name, ": ",
            parameter.name, " must be from ", parameter.lowest, " to ", parameter.highest,
            parameter.unit.empty() ? "" : " ", parameter.unit, ", not ", value);
  }
}

/// The defaults, with these fields set and checked.
template <class Owner>
Owner FromFields(const std::map<std::string, double>& fields, std::string_view owner_name) {
  Owner owner;
  SetParameters(fields, owner_name, owner);
  CheckParameters(owner, owner_name);
  return owner;
}

}  // namespace thew
