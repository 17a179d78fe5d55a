// `thew._core`, which only the `thew` package uses. Names are resolved there; it passes numbers.
#pragma once

#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>
#include <string>

#include "base/parameter.h"
#include "control/gains.h"

namespace thew {

namespace py = pybind11;

using Fields = std::map<std::string, double>;

void SetGainFields(const Fields& fields, GainSet& gains);
void BindPhysics(py::module_& module);
void BindBody(py::module_& module);
void BindArmour(py::module_& module);
void BindControl(py::module_& module);
void BindWorld(py::module_& module);
void BindSim(py::module_& module);

/// Publishes a struct's parameter table as `PARAMETERS[kind]`: name, default, unit, range, help.
template <class Owner>
void BindParameters(py::module_& module, const char* kind) {
  const Owner defaults;
  py::list rows;
  for (const Parameter<Owner>& p : Parameters<Owner>()) {
    rows.append(py::make_tuple(p.name, defaults.*p.field, p.unit, p.lowest, p.highest, p.help));
  }
  module.attr("PARAMETERS")[kind] = rows;
}

template <class Owner>
Fields FieldsOf(const Owner& owner) {
  Fields fields;
  for (const Parameter<Owner>& p : Parameters<Owner>()) fields.emplace(p.name, owner.*p.field);
  return fields;
}

}  // namespace thew
