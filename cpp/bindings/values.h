// Between Python's objects and the core's `io::Value`.
#pragma once

#include <pybind11/pybind11.h>

#include "io/value.h"

namespace thew::python {

/// A preset becomes its stored table, and a path a name that no preset has.
io::Value FromPython(pybind11::handle object);
pybind11::object ToPython(const io::Value& value, bool lists_as_tuples = false);

// Either lets half of a surrogate pair through, as a file's name may have.
std::string Encoded(pybind11::handle text);
pybind11::str Decoded(std::string_view text);

}  // namespace thew::python

template <>
struct pybind11::detail::type_caster<thew::io::Value> {
  PYBIND11_TYPE_CASTER(thew::io::Value, const_name("typing.Any"));

  // NOLINTBEGIN(readability-identifier-naming): pybind11 names these.
  bool load(handle object, bool /*convert*/) {
    value = thew::python::FromPython(object);
    return true;
  }
  static handle cast(const thew::io::Value& given, return_value_policy /*policy*/,
                     handle /*parent*/) {
    return thew::python::ToPython(given).release();
  }
  // NOLINTEND(readability-identifier-naming)
};
