#include <optional>
#include <utility>
#include <vector>

#include "bindings/bindings.h"
#include "equipment/armour/dummy.h"
#include "equipment/armour/poses.h"

namespace thew::python {
namespace {

const body::FittedArmour& ArmourOf(const body::Body& body) {
  Require(body.armour != nullptr, "this body wears no armour");
  return *body.armour;
}

py::dict DescribeArmour(const body::Body& body) {
  const body::FittedArmour& armour = ArmourOf(body);
  py::list masses;
  py::list range_limits;
  for (const physics::Plate& plate : armour.plating.plates) masses.append(plate.mass.mass);
  for (const body::RangeLimit& each : armour.range_limits)
    range_limits.append(py::make_tuple(each.axis, each.upper, each.angle, each.pair));
  return py::dict(py::arg("masses") = masses, py::arg("lifts") = armour.lifts,
                  py::arg("gaps") = armour.gaps, py::arg("mail_areas") = armour.mail_areas,
                  py::arg("hindrances") = range_limits, py::arg("clear") = armour.plating.clear);
}

void CheckPoses(const body::Body& body, const Matrix& poses) {
  Require(poses.cols() == body.skeleton.axis_count() && poses.allFinite(),
          "a pose needs an angle for each joint");
}

std::optional<std::pair<int, physics::PartPair>> FirstBlock(const body::Body& body,
                                                            const Matrix& poses, bool plates) {
  CheckPoses(body, poses);
  const auto block = equipment::Dummy(body, ArmourOf(body).plating).FirstBlock(poses, plates);
  return block ? std::optional(std::pair(block->pose, block->pair)) : std::nullopt;
}

/// In each pose, the pairs with a plate in them that are within `most`, and their gaps.
std::vector<std::vector<std::pair<physics::PartPair, double>>> Gaps(const body::Body& body,
                                                                    const Matrix& poses,
                                                                    double most) {
  CheckPoses(body, poses);
  equipment::Dummy dummy(body, ArmourOf(body).plating);
  std::vector<std::vector<std::pair<physics::PartPair, double>>> all;
  for (const auto& pose : poses.rowwise()) {
    dummy.Pose(pose);
    auto& gaps = all.emplace_back();
    for (const physics::PartPair& pair : dummy.pairs()) {
      if (pair[1] < dummy.link_count()) continue;
      if (const auto touch = dummy.Nearest(pair, most)) gaps.emplace_back(pair, touch->gap);
    }
  }
  return all;
}

}  // namespace

void BindArmour(py::module_& module) {
  module.attr("ARM_ANGLES") = equipment::kArmAngles;
  module.def("fitted_armour", &DescribeArmour)
      .def("pose_with", &equipment::PoseWith)
      .def("has_joint", &equipment::HasJoint)
      .def("first_block", &FirstBlock)
      .def("gaps", &Gaps);
}

}  // namespace thew::python
