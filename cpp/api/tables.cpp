#include "api/tables.h"

#include <toml++/toml.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include "io/limits.h"
#include "io/props.h"
#include "io/scene.h"
#include "io/terrain.h"

namespace thew::game {
namespace {

using io::Value;

Value FromToml(const toml::node& node) {
  return node.visit([]<class Node>(const Node& held) {
    Value value = toml::is_table<Node> ? Value::object() : Value::array();
    if constexpr (toml::is_table<Node>) {
      for (const auto& [key, item] : held) value[key.str()] = FromToml(item);
    } else if constexpr (toml::is_array<Node>) {
      for (const toml::node& item : held) value.push_back(FromToml(item));
    } else if constexpr (toml::is_chronological<Node>) {
      throw WrongType("no field takes a date or a time");
    } else {
      value = held.get();
    }
    return value;
  });
}

Value ParseToml(std::string_view text) {
  io::CheckToml(text);
  try {
    return FromToml(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(
        Text("not valid TOML: ", error.description(), ", at ", error.source().begin));
  }
}

template <class Held>
Value Maybe(const std::optional<Held>& held) {
  return held ? Value(*held) : Value();
}

Value WithoutNulls(const Value& table) {
  Value rest = Value::object();
  for (const auto& [key, item] : table.items()) {
    if (!item.is_null()) rest[key] = item;
  }
  return rest;
}

template <class Solid>
Value SolidTable(std::string_view kind, const Solid& solid, Value own) {
  own.update({{"kind", kind},
              {"position", solid.position},
              {"facing", solid.facing},
              {"surface", TableOf(solid.surface)},
              {"seen", solid.seen}});
  return own;
}

Value PieceTable(const Patch& patch) {
  return {{"kind", "Patch"},
          {"surface", TableOf(patch.surface)},
          {"position", patch.position},
          {"size", patch.size}};
}
Value PieceTable(const Box& box) { return SolidTable("Box", box, {{"size", box.size}}); }
Value PieceTable(const Platform& box) {
  return SolidTable("Platform", box,
                    {{"size", box.size},
                     {"velocity", box.velocity},
                     {"travel", box.travel},
                     {"period", box.period}});
}
Value PieceTable(const Stairs& stairs) {
  return SolidTable("Stairs", stairs,
                    {{"steps", stairs.steps},
                     {"rise", stairs.rise},
                     {"tread", stairs.tread},
                     {"width", stairs.width},
                     {"landing", stairs.landing}});
}
Value PieceTable(const Ramp& ramp) {
  return SolidTable("Ramp", ramp,
                    {{"length", ramp.length}, {"slope", ramp.slope}, {"width", ramp.width}});
}
Value PieceTable(const HeightField& field) {
  return SolidTable("HeightField", field, {{"heights", field.heights}, {"size", field.size}});
}
Value PieceTable(const Mesh& mesh) {
  return SolidTable("Mesh", mesh, {{"vertices", mesh.vertices}, {"triangles", mesh.triangles}});
}

Value PartTable(const Part& part) {
  return WithoutNulls({{"shape", part.shape},
                       {"radius", Maybe(part.radius)},
                       {"length", Maybe(part.length)},
                       {"size", Maybe(part.size)},
                       {"axis", Maybe(part.axis)},
                       {"vertices", Maybe(part.vertices)},
                       {"width", Maybe(part.width)},
                       {"thickness", Maybe(part.thickness)},
                       {"start", Maybe(part.start)},
                       {"name", Maybe(part.name)},
                       {"material", TableOf(part.material)},
                       {"position", part.position},
                       {"orientation", part.orientation}});
}

Value ThingTable(const PropDef& prop) {
  Value parts;
  for (const Part& part : prop.parts) parts.push_back(PartTable(part));
  Value position{prop.position.x, prop.position.y};
  if (prop.position.z) position.push_back(*prop.position.z);
  return {{"parts", parts},
          {"weapon", TableOf(prop.weapon)},
          {"material", TableOf(prop.material)},
          {"mass", Maybe(prop.mass)},
          {"position", position},
          {"facing", Maybe(prop.facing)},
          {"orientation", Maybe(prop.orientation)},
          {"motion", prop.motion},
          {"velocity", Maybe(prop.velocity)},
          {"spin", Maybe(prop.spin)},
          {"damping", Maybe(prop.damping)},
          {"spin_damping", Maybe(prop.spin_damping)},
          {"gravity_scale", Maybe(prop.gravity_scale)},
          {"lock_rotation", Maybe(prop.lock_rotation)},
          {"layer", Maybe(prop.layer)},
          {"ignores", prop.ignores},
          {"suppresses", Maybe(prop.suppresses)}};
}
Value ThingTable(const ModelDef& model) {
  return {{"mjcf", model.mjcf},
          {"position", model.position},
          {"facing", Maybe(model.facing)},
          {"orientation", Maybe(model.orientation)}};
}
Value ThingTable(const JointDef& joint) {
  return {{"kind", joint.kind},
          {"first", joint.first},
          {"second", Maybe(joint.second)},
          {"anchor", Maybe(joint.anchor)},
          {"second_anchor", Maybe(joint.second_anchor)},
          {"axis", Maybe(joint.axis)},
          {"length", Maybe(joint.length)},
          {"stiffness", Maybe(joint.stiffness)},
          {"damping", Maybe(joint.damping)},
          {"max_force", Maybe(joint.max_force)}};
}

sim::ThingDef ReadThing(const Thing& thing, const sim::SceneDef& scene) {
  Value fields = std::visit([](const auto& held) { return ThingTable(held); }, thing);
  if (const auto* prop = std::get_if<PropDef>(&thing))
    return DefinitionOf(*prop, *scene.environment().terrain);
  if (const auto* model = std::get_if<ModelDef>(&thing)) return io::ReadModel(model->name, fields);
  return io::ReadJoint(std::get<JointDef>(thing).name, fields, scene);
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path, std::size_t most_bytes) {
  std::error_code error;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, error)) file.open(path, std::ios::binary);
  Require(file.is_open(), "there is no such file, or it cannot be read");
  Require(std::filesystem::file_size(path, error) <= most_bytes, "such a file can be at most ",
          most_bytes >> 20U, " MiB");
  return Text(file.rdbuf());
}

io::Reader GameReader() {
  static const io::Host host{
      ParseToml, [](const auto& path) { return ReadFile(path, io::kLargestToml); },
      [](const std::string& text) { std::cerr << "Thew: " << text << "\n"; }};
  return io::Reader(host);
}

Value TableOf(const Preset& preset) {
  if (preset.changes.empty() && preset.toml.empty())
    return preset.name.empty() ? Value() : Value(preset.name);
  Value table = ParseToml(preset.toml);
  table.update(Value(preset.changes));
  if (!preset.name.empty()) table["preset"] = preset.name;
  return table;
}

sim::CharacterDef DefinitionOf(const CharacterDef& character) {
  Value weapons = Value::array();
  for (const Preset* weapon : {&character.weapon, &character.second_weapon}) {
    if (const Value table = TableOf(*weapon); !table.is_null()) weapons.push_back(table);
  }
  Value table{{"name", character.name},
              {"build", TableOf(character.build)},
              {"controller", TableOf(character.controller)},
              {"position", character.position},
              {"facing", character.facing},
              {"weapon", weapons},
              {"shield", TableOf(character.shield)},
              {"armour", TableOf(character.armour)},
              {"pose", character.pose},
              {"velocity", character.velocity},
              {"fatigue", character.fatigue},
              {"hand", character.hand}};
  return io::ReadCharacter(table, GameReader());
}

sim::PropDef DefinitionOf(const PropDef& prop, const physics::Terrain& terrain) {
  Value fields = ThingTable(prop);
  return io::ReadProp(prop.name, fields, terrain, GameReader());
}

ReadScene DefinitionOf(const Setting& setting) {
  Value table = WithoutNulls(
      {{"ground", TableOf(setting.ground)}, {"wind", setting.wind}, {"seed", setting.seed}});
  table.update(Value(setting.scene));
  ReadScene read{About("scene", [&] { return io::ReadSetting(table, GameReader()); })};
  read.key = io::KeyOf(table);
  std::vector<sim::TerrainDef> pieces;
  for (const TerrainPiece& piece : setting.terrain) {
    table = std::visit([](const auto& held) { return PieceTable(held); }, piece);
    pieces.push_back(io::ReadTerrain(table, GameReader()));
    read.key += io::KeyOf(table);
  }
  read.scene.AddTerrain(pieces);
  for (const CharacterDef& character : setting.characters)
    read.scene.Add(std::make_shared<const sim::CharacterDef>(DefinitionOf(character)));
  for (const Thing& thing : setting.things) read.scene.Add(ReadThing(thing, read.scene));
  return read;
}

}  // namespace thew::game
