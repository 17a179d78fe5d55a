#include <memory>
#include <string>
#include <utility>

#include "bindings/bindings.h"
#include "world/start.h"

namespace thew {

void BindWorld(py::module_& module) {
  module.attr("TICKS_PER_SECOND") = kTicksPerSecond;
  BindParameters<Environment>(module, "scene");
  py::class_<Character>(module, "Character")
      .def(py::init([](int id, std::string name, std::shared_ptr<Body> body) {
        return Character{.id = id, .name = std::move(name), .body = std::move(body)};
      }));
  py::class_<Start>(module, "Start")
      .def(py::init([](const Body& body, const Vec3& position, double facing,
                       std::map<int, double> pose, const Vec3& velocity, double fatigue,
                       const Fields& gains) {
        Start start{.position = position,
                    .facing = facing,
                    .pose = std::move(pose),
                    .velocity = velocity,
                    .fatigue = fatigue,
                    .gains = [&] {
                      GainSet all;
                      SetGainFields(gains, all);
                      return all;
                    }()};
        CheckStart(body, start);
        return start;
      }));
}

}  // namespace thew
