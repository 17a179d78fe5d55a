#include <memory>
#include <utility>

#include "bindings/bindings.h"
#include "bindings/gil.h"
#include "io/commands.h"
#include "io/parameters.h"
#include "io/parts.h"
#include "io/presets.h"
#include "io/props.h"
#include "io/scene.h"
#include "io/terrain.h"
#include "sim/prop_channels.h"
#include "sim/queries.h"

namespace thew::python {
namespace {

using ColumnRow =
    std::tuple<std::string_view, std::vector<int>, std::string_view, std::string_view>;

std::vector<ColumnRow> Described(std::span<const sim::Column> columns) {
  std::vector<ColumnRow> rows;
  for (const sim::Column& column : columns) {
    std::vector<int> shape;
    for (const std::optional<int>& size : column.shape) {
      if (size) shape.push_back(*size);
    }
    rows.emplace_back(column.name, shape, column.unit, column.help);
  }
  return rows;
}

Value DescribeParameters() {
  Value kinds;
  for (const std::string_view kind : io::ParameterKinds()) {
    for (const GainInfo& p : io::ParametersOf(kind))
      kinds[kind].push_back(
          {p.name, p.value, p.unit, p.lowest, p.highest, p.help, p.topic, p.is_public});
  }
  return kinds;
}

void BindPresets(py::module_& module) {
  py::classh<physics::Rigid>(module, "Rigid")
      .def_readonly("mass", &physics::Rigid::mass)
      .def_readonly("com", &physics::Rigid::com)
      .def_readonly("inertia", &physics::Rigid::inertia)
      .def_property_readonly("bodies",
                             [](const physics::Rigid& rigid) {
                               return rigid.attachment ? rigid.attachment->bodies
                                                       : std::vector<std::string>{};
                             })
      .def("extent", &physics::Rigid::Extent)
      .def("columns",
           [](const physics::Rigid& rigid) { return Described(sim::PropColumns(rigid)); });

  module.def("parameters", &DescribeParameters)
      .def("checked_parameters", &io::CheckedParameters)
      .def("preset_names", &io::PresetNames)
      .def("read_preset",
           [](std::string_view kind, const Value& given, const Reader& reader) {
             return io::ReadPreset(kind, given, reader).Stored();
           })
      .def("body_of",
           [](const Value& build, const Value& armour, const Reader& reader) {
             const auto bare = io::BodyOf(io::ReadPreset("build", build, reader).values);
             return io::ReadWear(0, armour, *bare, reader).body;
           })
      .def("rigid_of", [](const Value& weapon, const Reader& reader) {
        return io::WeaponOf(io::ReadPreset("weapon", weapon, reader).values).rigid;
      });
}

/// Makes a function that returns a definition and its table, of one that leaves that table in its
/// standard form.
template <class Definition>
auto WithTable(Definition (*read)(Value&, const Reader&)) {
  return [read](Value table, const Reader& reader) {
    const GilRelease release;
    Definition definition = read(table, reader);
    return std::pair(std::move(definition), std::move(table));
  };
}

void BindParts(py::module_& module) {
  const py::classh<sim::TerrainDef> terrain(module, "TerrainDef");
  py::classh<sim::CharacterDef>(module, "CharacterDef")
      .def_readonly("body", &sim::CharacterDef::body);
  py::classh<sim::PropDef>(module, "PropDef")
      .def_readonly("name", &sim::PropDef::name)
      .def_readonly("rigid", &sim::PropDef::rigid);
  py::classh<sim::JointDef>(module, "JointDef").def_readonly("name", &sim::JointDef::name);
  py::classh<sim::SceneDef>(module, "SceneDef")
      .def("copy", [](const sim::SceneDef& scene) { return scene; })
      .def("add_terrain",
           [](sim::SceneDef& scene, const std::vector<sim::TerrainDef>& pieces) {
             scene.AddTerrain(pieces);
           })
      .def("add_character",
           [](sim::SceneDef& scene, const sim::CharacterDef& character) {
             scene.Add(std::make_shared<const sim::CharacterDef>(character));
           })
      .def("add_thing", [](sim::SceneDef& scene, const sim::ThingDef& thing) { scene.Add(thing); })
      .def("level", [](const sim::SceneDef& scene, const Vec3& point, double time) {
        return sim::LevelUnder(*scene.environment().terrain, point, time);
      });

  module.attr("SHAPES") = io::ShapeNames();
  module.attr("CHARACTER_KEYS") = io::CharacterKeys();
  module.attr("PROP_KEYS") = io::PropKeys();
  module.attr("JOINT_KEYS") = io::JointKeys();
  module.def("joint_columns", [] { return Described(sim::JointColumns()); })
      .def("read_setting", WithTable(io::ReadSetting))
      .def("read_character", WithTable(io::ReadCharacter))
      .def("read_terrain",
           [](Value piece, const Reader& reader) {
             sim::TerrainDef read = io::ReadTerrain(piece, reader);
             return std::pair(std::move(read), ToPython(piece, true));
           })
      .def("read_prop",
           [](const Value& name, Value fields, const sim::SceneDef& scene, const Reader& reader) {
             const sim::PropDef prop =
                 io::ReadProp(name, fields, *scene.environment().terrain, reader);
             return std::pair(prop, fields);
           })
      .def("read_model",
           [](const Value& name, Value fields) {
             const sim::PropDef model = io::ReadModel(name, fields);
             return std::pair(model, fields);
           })
      .def("read_joint",
           [](const Value& name, Value fields, const sim::SceneDef& scene) {
             const sim::JointDef joint = io::ReadJoint(name, fields, scene);
             return std::pair(joint, fields);
           })
      .def("equipment_of", [](const std::string& name, const Value& weapon, const Reader& reader) {
        return io::EquipmentOf(name, io::ReadPreset("weapon", weapon, reader).values);
      });
}

}  // namespace

void BindDefinitions(py::module_& module) {
  module.attr("TICKS_PER_SECOND") = world::kTicksPerSecond;
  BindPresets(module);
  BindParts(module);
}

}  // namespace thew::python
