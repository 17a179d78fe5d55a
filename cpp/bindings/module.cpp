#include "bindings/bindings.h"

PYBIND11_MODULE(_core, module) {
  thew::python::BindHost(module);
  thew::python::BindBody(module);
  thew::python::BindArmour(module);
  thew::python::BindControl(module);
  thew::python::BindDefinitions(module);
  thew::python::BindSim(module);
  thew::python::BindSkills(module);
  thew::python::BindPractice(module);
}
