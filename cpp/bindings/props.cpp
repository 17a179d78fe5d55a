#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings/shared.h"
#include "sim/prop_channels.h"

namespace thew {
namespace {

using Wxyz = Eigen::Vector4d;

Quat QuatOf(const Wxyz& q) { return Quat(q[0], q[1], q[2], q[3]).normalized(); }

template <class Enum>
Enum EnumOf(int index, Enum last) {
  Require(index >= 0 && index <= static_cast<int>(last), "there is no such kind");
  return static_cast<Enum>(index);
}

Piece MakePiece(int kind, const Vec3& size, std::vector<Vec3> vertices, const Vec3& position,
                const Wxyz& rotation, const Fields& material, bool blade) {
  return {EnumOf(kind, Piece::Kind::kConvex),
          size,
          std::move(vertices),
          position,
          QuatOf(rotation),
          FromFields<Material>(material, "material"),
          blade};
}

/// @param rates Its damping, spin damping and gravity scale.
std::shared_ptr<Rigid> MakeRigid(int mobility, std::vector<Piece> pieces, std::string mjcf,
                                 double mass, const Vec3& origin, const Wxyz& rotation,
                                 const Vec3& rates, std::array<bool, 3> locked, std::string layer,
                                 std::vector<std::string> ignores, bool suppresses) {
  auto rigid = std::make_shared<Rigid>(Rigid{EnumOf(mobility, Rigid::Mobility::kAttached),
                                             std::move(pieces), std::move(mjcf), origin,
                                             QuatOf(rotation), rates[0], rates[1], rates[2], locked,
                                             std::move(layer), std::move(ignores), suppresses});
  rigid->Finish(mass);
  return rigid;
}

std::shared_ptr<Hilt> MakeHilt(int kind, const Fields& fields, const Rigid& rigid) {
  auto hilt = std::make_shared<Hilt>(FromFields<Hilt>(fields, "weapon"));
  hilt->kind = EnumOf(kind, Hilt::Kind::kStraps);
  hilt->Fit(rigid);
  return hilt;
}

/// @param figures Its length, stiffness, damping and breaking force.
Joint MakeJoint(int id, std::string name, int kind, std::array<int, 2> props,
                const std::array<Vec3, 2>& anchors, const Vec3& axis,
                const Eigen::Vector4d& figures) {
  return {id,
          std::move(name),
          {EnumOf(kind, Tie::Kind::kFixed), props, anchors, axis.normalized(), figures[0],
           figures[1], figures[2], figures[3]}};
}

py::list Described(const std::vector<Column>& columns) {
  py::list rows;
  for (const Column& c : columns) rows.append(py::make_tuple(c.name, c.shape, c.unit, c.help));
  return rows;
}

Array ReadThing(Simulation& simulation, int id) {
  const World& world = simulation.world();
  const int prop = world.scene().FindProp(id);
  const int joint = world.scene().FindJoint(id);
  Require(prop >= 0 || joint >= 0, "this is no longer in the simulation");
  Array values(prop >= 0 ? PropFrameSize(*world.scene().props[prop].rigid) : kJointFrameSize);
  (prop >= 0 ? WritePropFrame : WriteJointFrame)(world, std::max(prop, joint), SpanOf(values));
  return values;
}

void Drive(Simulation& simulation, int id, const Vec3& velocity, const Vec3& spin) {
  const int prop = simulation.world().scene().FindProp(id);
  Require(prop >= 0, "this prop is no longer in the simulation");
  simulation.world().Drive(prop, velocity, spin);
}

/// The id of a character or a prop, and a link. As in a `Party`, -1 is nobody.
std::pair<int, int> Named(const Scene& scene, const LinkId& id) {
  if (id.is_ground()) return {-1, id.shed_by >= 0 ? 1 : 0};
  return {id.prop >= 0 ? scene.props[id.prop].id : scene.characters[id.tree].id, id.link};
}

py::list Raycast(Simulation& simulation, const Vec3& origin, const Vec3& direction, double reach) {
  Require(origin.allFinite() && std::abs(direction.norm() - 1.0) < 1e-6, "there is no such ray");
  py::list hits;
  for (const RayHit& hit : simulation.world().engines().Raycast(origin, direction, reach)) {
    hits.append(py::make_tuple(Named(simulation.world().scene(), hit.link), hit.distance,
                               hit.normal, hit.plate));
  }
  return hits;
}

py::list OverlapSphere(Simulation& simulation, const Vec3& centre, double radius) {
  Require(centre.allFinite() && radius > 0.0 && std::isfinite(radius), "there is no such sphere");
  py::list found;
  for (const LinkId& id : simulation.world().OverlapSphere(centre, radius)) {
    found.append(Named(simulation.world().scene(), id));
  }
  return found;
}

}  // namespace

void BindProps(py::module_& module, py::class_<Shared>& simulation) {
  BindParameters<Material>(module, "material");
  BindParameters<Hilt>(module, "weapon");
  py::class_<Piece>(module, "Piece").def(py::init(&MakePiece));
  py::class_<Rigid, std::shared_ptr<Rigid>>(module, "Rigid")
      .def(py::init(&MakeRigid))
      .def_readonly("mass", &Rigid::mass)
      .def_readonly("com", &Rigid::com)
      .def_readonly("inertia", &Rigid::inertia)
      .def_property_readonly("bodies",
                             [](const Rigid& rigid) {
                               return rigid.attachment ? rigid.attachment->bodies
                                                       : std::vector<std::string>{};
                             })
      .def("resting_level", &Rigid::RestingLevel)
      .def("extent", &Rigid::Extent)
      .def("columns", [](const Rigid& rigid) { return Described(PropColumns(rigid)); });
  py::class_<Hilt, std::shared_ptr<Hilt>>(module, "Hilt").def(py::init(&MakeHilt));
  py::class_<Prop>(module, "Prop")
      .def(py::init(
          [](int id, std::string name, std::shared_ptr<Rigid> rigid, std::shared_ptr<Hilt> hilt) {
            return Prop{id, std::move(name), std::move(rigid), std::move(hilt)};
          }));
  py::class_<Joint>(module, "Joint").def(py::init(&MakeJoint));
  module.def("joint_columns", [] { return Described(JointColumns()); });
  simulation.def("read_thing", Method(ReadThing))
      .def("drive", Method(Drive))
      .def("raycast", Method(Raycast))
      .def("overlap_sphere", Method(OverlapSphere));
}

}  // namespace thew
