#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings/bindings.h"
#include "body/joints.h"
#include "equipment/armour/dressing.h"
#include "equipment/armour/dummy.h"
#include "equipment/armour/protection.h"
#include "equipment/armour/trimming.h"

namespace thew {
namespace {

using Corners = std::vector<std::array<Vec3, 4>>;

Corners CornersOf(const std::vector<Facet>& facets) {
  Corners corners;
  for (const Facet& facet : facets) corners.push_back(facet.corners);
  return corners;
}

Plate PlateFrom(std::string name, int link, int parent, const Corners& facets,
                const std::vector<std::tuple<bool, Vec3, Vec3, Vec2, int, double>>& rivets,
                double thickness, const Fields& material, int straps, bool drapes) {
  Plate plate{.name = std::move(name),
              .link = link,
              .parent = parent,
              .thickness = thickness,
              .material = FromFields<Material>(material, "material"),
              .straps = straps,
              .drapes = drapes};
  for (const auto& corners : facets) plate.facets.push_back({corners});
  for (const auto& [slides, pivot, axis, range, follows, ratio] : rivets)
    plate.rivets.push_back({slides, pivot, axis, range[0], range[1], follows, ratio});
  return plate;
}

using BlankRow = std::tuple<Plate, std::vector<std::vector<Vec3>>, std::array<bool, 2>>;

std::vector<Corners> TrimRows(const Body& body, const std::vector<BlankRow>& rows,
                              const Matrix& poses, double margin) {
  std::vector<Blank> blanks;
  for (const auto& [plate, lines, cuttable] : rows) {
    CheckPlate(body, plate, static_cast<int>(blanks.size()));
    blanks.push_back({plate, lines, cuttable});
  }
  std::vector<Corners> plates;
  for (const std::vector<Facet>& facets : Trim(body, blanks, poses, margin))
    plates.push_back(CornersOf(facets));
  return plates;
}

std::shared_ptr<Body> DressIn(const Body& body, const Fields& workmanship,
                              std::vector<Plate> plates, std::vector<double> gaps,
                              std::map<int, double> mail, bool coupled) {
  return std::make_shared<Body>(
      Dress(body, {FromFields<Workmanship>(workmanship, "armour"), std::move(plates),
                   std::move(gaps), std::move(mail), coupled}));
}

const Attire& AttireOf(const Body& body) {
  Require(body.attire != nullptr, "this body wears no armour");
  return *body.attire;
}

py::dict DescribeAttire(const Body& body) {
  const Attire& attire = AttireOf(body);
  py::list masses;
  py::list hindrances;
  for (const Plate& plate : attire.harness.plates) masses.append(plate.mass.mass);
  for (const Hindrance& each : attire.hindrances)
    hindrances.append(py::make_tuple(each.axis, each.upper, each.angle, each.pair));
  return py::dict(py::arg("masses") = masses, py::arg("lifts") = attire.lifts,
                  py::arg("gaps") = attire.gaps, py::arg("mail_areas") = attire.mail_areas,
                  py::arg("hindrances") = hindrances, py::arg("clear") = attire.harness.clear);
}

/// For each link: its parent, its joint's place and turn, whether that is a ball, the directions of
/// its axes, and its shapes.
py::list DescribeLinks(const Body& body) {
  py::list links;
  for (const Link& link : body.skeleton.links) {
    py::dict axes;
    py::list shapes;
    for (int k = 0; k < link.axis_count; ++k) {
      const Axis& axis = body.skeleton.axes[link.first_axis + k];
      axes[axis.name.c_str()] = Vec3(axis.direction);
    }
    for (const Shape& shape : link.shapes)
      shapes.append(py::make_tuple(Vec3(shape.from), Vec3(shape.to), shape.radius));
    links.append(py::make_tuple(link.parent, Vec3(link.offset), link.rotation.toRotationMatrix(),
                                link.ball, axes, shapes));
  }
  return links;
}

/// For the left arm, raised from hanging in a plane that is 0 to the side and positive forward,
/// and turned inward about its length.
Vec3 RaisedArmAngles(const Body& body, double plane, double raise, double turn) {
  const Arm& arm = body.arms[kLeft];
  return BallAngles(body, arm.upper_arm,
                    Turn(raise, Vec3(std::cos(plane), -std::sin(plane), 0.0)) *
                        Turn(-turn, Vec3::UnitZ()) * arm.hanging);
}

void CheckPoses(const Body& body, const Matrix& poses) {
  Require(poses.cols() == body.skeleton.axis_count() && poses.allFinite(),
          "a pose needs an angle for each joint");
}

std::optional<std::pair<int, PartPair>> FirstBlock(const Body& body, const Matrix& poses,
                                                   bool plates) {
  CheckPoses(body, poses);
  const auto block = Dummy(body, AttireOf(body).harness).FirstBlock(poses, plates);
  return block ? std::optional(std::pair(block->pose, block->pair)) : std::nullopt;
}

/// In each pose, the pairs with a plate in them that are within `most`, and their gaps.
std::vector<std::vector<std::pair<PartPair, double>>> Gaps(const Body& body, const Matrix& poses,
                                                           double most) {
  CheckPoses(body, poses);
  Dummy dummy(body, AttireOf(body).harness);
  std::vector<std::vector<std::pair<PartPair, double>>> all;
  for (const auto& pose : poses.rowwise()) {
    dummy.Pose(pose);
    auto& gaps = all.emplace_back();
    for (const PartPair& pair : dummy.pairs()) {
      if (pair[1] < dummy.link_count()) continue;
      if (const auto touch = dummy.Nearest(pair, most)) gaps.emplace_back(pair, touch->gap);
    }
  }
  return all;
}

}  // namespace

void BindArmour(py::module_& module) {
  BindParameters<Workmanship>(module, "armour");
  module.attr("DEEPEST_DENT") = Armour::kDeepestDent;
  py::class_<Plate>(module, "Plate").def(py::init(&PlateFrom));
  module.def("trim", &TrimRows)
      .def("dress", &DressIn)
      .def("attire", &DescribeAttire)
      .def("links", &DescribeLinks)
      .def("neutral_angles", &NeutralAngles)
      .def("shoulder_angles", &RaisedArmAngles)
      .def("first_block", &FirstBlock)
      .def("gaps", &Gaps);
}

}  // namespace thew
