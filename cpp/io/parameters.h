// The named numbers of each kind of table, with their defaults, units and ranges.
#pragma once

#include <span>
#include <string_view>

#include "base/gain.h"
#include "base/parameter.h"
#include "io/value.h"

namespace thew::io {

/// "build", "controller", "surface", "material", "weapon", "armour", "scene", "joint" and "muscle".
Names ParameterKinds();
std::span<const GainInfo> ParametersOf(std::string_view kind);
Names ParameterNames(std::string_view kind);

/// A table of every default, in order.
Value DefaultsOf(std::string_view kind);
/// Some values of a kind's parameters, each in its range.
Value CheckedParameters(std::string_view kind, const Value& given);

/// @pre `values` has every parameter, checked.
template <class Owner>
Owner Filled(const Value& values) {
  Owner owner;
  for (const Parameter<Owner>& parameter : Parameters<Owner>())
    owner.*parameter.field = values.at(parameter.name).template get<double>();
  return owner;
}

template <class Owner>
Value ValuesOf(const Owner& owner) {
  Value values;
  for (const Parameter<Owner>& parameter : Parameters<Owner>())
    values[parameter.name] = owner.*parameter.field;
  return values;
}

}  // namespace thew::io
