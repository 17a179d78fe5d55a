#include "bindings/bindings.h"
#include "physics/errors.h"
#include "physics/ground.h"

namespace thew {

void BindPhysics(py::module_& module) {
  py::register_exception<SimulationError>(module, "SimulationError", PyExc_RuntimeError);
  BindParameters<Surface>(module, "surface");
}

}  // namespace thew
