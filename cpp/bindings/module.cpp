#include "bindings/bindings.h"

PYBIND11_MODULE(_core, module) {
  module.attr("PARAMETERS") = pybind11::dict();
  thew::BindPhysics(module);
  thew::BindBody(module);
  thew::BindArmour(module);
  thew::BindControl(module);
  thew::BindWorld(module);
  thew::BindSim(module);
}
