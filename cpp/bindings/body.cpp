#include "body/body.h"

#include <memory>
#include <utility>
#include <vector>

#include "bindings/bindings.h"
#include "io/parameters.h"

namespace thew::python {
namespace {

template <class Part, class Function>
auto Each(const std::vector<Part>& parts, Function function) {
  std::vector<std::decay_t<std::invoke_result_t<Function, const Part&>>> results;
  results.reserve(parts.size());
  for (const Part& part : parts) results.push_back(std::invoke(function, part));
  return results;
}

/// The two ends of the sole, from the centres of mass of the foot and of the toes.
std::pair<Vec3, Vec3> HeelAndTip(const body::Body& body) {
  const body::Leg& leg = body.legs[kLeft];
  const physics::Link& toes = body.skeleton.links[leg.toes];
  const Vec3 half = leg.half_sole.x() * Vec3::UnitX();
  return {leg.sole - half - body.skeleton.links[leg.foot].com,
          leg.sole + half - toes.offset - toes.com};
}

}  // namespace

void BindBody(py::module_& module) {
  py::classh<body::Body>(module, "Body")
      .def_property_readonly(
          "segment_names",
          [](const body::Body& b) { return Each(b.skeleton.links, &physics::Link::name); })

      .def_property_readonly(
          "joint_names",
          [](const body::Body& b) { return Each(b.skeleton.axes, &physics::Axis::name); })
      .def_property_readonly("plate_names",
                             [](const body::Body& b) {
                               return b.armour
                                          ? Each(b.armour->plating.plates, &physics::Plate::name)
                                          : std::vector<std::string>();
                             })
      .def_property_readonly("muscle_count", &body::Body::muscle_count)
      .def_readonly("mass", &body::Body::mass)
      .def_readonly("muscle_names", &body::Body::muscle_names)
      .def_property_readonly("heel_and_tip", &HeelAndTip)
      .def_property_readonly(
          "joints",
          [](const body::Body& b) { return Each(b.joints, io::ValuesOf<body::JointSpec>); })
      .def_property_readonly("muscles", [](const body::Body& b) {
        return Each(b.muscles, io::ValuesOf<body::MuscleSpec>);
      });
}

}  // namespace thew::python
