// `thew._core`, which only the `thew` package uses.
#pragma once

#include <pybind11/eigen.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "bindings/values.h"
#include "io/reader.h"

namespace thew::python {

namespace py = pybind11;
using io::Reader;
using io::Value;

/// Errors, names, and what Python lends to the core.
void BindHost(py::module_& module);
void BindBody(py::module_& module);
void BindArmour(py::module_& module);
void BindControl(py::module_& module);
/// Presets, and all that a scene is made of.
void BindDefinitions(py::module_& module);
void BindSim(py::module_& module);
/// Costs and skills.
void BindSkills(py::module_& module);
void BindPractice(py::module_& module);

}  // namespace thew::python
