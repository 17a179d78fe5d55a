#include "io/scene.h"

#include "io/armour.h"
#include "io/parameters.h"
#include "io/parts.h"
#include "io/props.h"
#include "sim/arguments.h"

namespace thew::io {
namespace {

void ReadEquipment(Table& table, const Reader& reader, sim::CharacterDef& character) {
  const Value given = table.Or("weapon", Value::array());
  Value weapons = given.is_array() ? given : Value::array({given});
  Require(weapons.size() + (table.Has("shield") ? 1 : 0) <= 2,
          "two hands hold at most two weapons, or a weapon and a shield");
  const int lead = sim::HandNamed(Name(table.Or("hand", "right"), "hand"));
  const auto take = [&](const Value& preset, int side, const std::string& as) {
    const Preset weapon =
        About(as == "shield" ? as : "weapon", [&] { return ReadPreset("weapon", preset, reader); });
    const sim::PropDef& held =
        character.equipment[side].emplace(EquipmentOf(character.name + "/" + as, weapon.values));
    Require(!held.hilt->is_shield() || as == "shield", "weapon: ", weapon.label,
            " is a shield; give it as shield");
    Require(held.hilt->is_shield() || as != "shield", "shield: ", weapon.label,
            " is a weapon; give a pair of them as weapon");
    return weapon.Stored();
  };
  if (!weapons.empty()) weapons[0] = take(weapons[0], lead, "weapon");
  if (weapons.size() == 2) weapons[1] = take(weapons[1], 1 - lead, "second_weapon");
  table.Keep("weapon", weapons);
  table.Keep("shield", table.Has("shield") ? take(table["shield"], 1 - lead, "shield") : Value());
  table.Keep("hand", std::string(lead == kLeft ? "left" : "right"));
}

void ReadStart(Table& table, const body::Body& body, world::Start& start) {
  start.position = table.Read("position", {0, 0}, Position);
  start.facing = table.Read("facing", 0.0, Number);
  start.velocity = table.Read("velocity", {0, 0}, Position);
  start.fatigue = table.Read("fatigue", 0.0, Number);
  About("pose", [&] {
    const Names joints = NamesOf(body.skeleton.axes, &physics::Axis::name);
    Table pose(table.Or("pose", Value::object()), joints, "joint");
    for (int axis = 0; axis < std::ssize(joints); ++axis) {
      if (pose.Has(joints[axis])) start.pose[axis] = pose.Need(joints[axis], Number);
    }
    table.Keep("pose", pose.standard());
  });
}

}  // namespace

sim::SceneDef ReadSetting(Value& setting, const Reader& reader) {
  Table table(setting, Names{"ground", "seed", "wind"} + ParameterNames("scene"));
  const Preset ground =
      About("ground", [&] { return ReadPreset("surface", table.Or("ground", "stone"), reader); });
  Value numbers = DefaultsOf("scene");
  for (const auto& [name, value] : numbers.items()) value = table.Or(name, value);
  numbers = CheckedParameters("scene", numbers);
  auto environment = Filled<world::Environment>(numbers);
  environment.wind = table.Read("wind", {0, 0}, Position);
  const Value seed = table.Keep("seed", table.Or("seed", 0));
  RequireType(seed.is_number_integer(), seed, "seed", "a whole number");
  Require(seed.is_number_unsigned() || seed >= 0, "seed must be from 0 to ", ~std::uint64_t{0},
          ", not ", seed);
  environment.seed = seed;
  table.Keep("ground", ground.Stored());
  setting = table.standard();
  setting.update(numbers);
  return {environment, SurfaceOf(ground)};
}

Names CharacterKeys() {
  return {"name",     "build",   "controller", "position", "facing", "pose",
          "velocity", "fatigue", "weapon",     "shield",   "hand",   "armour"};
}

sim::CharacterDef ReadCharacter(Value& character, const Reader& reader) {
  const bool is_stored = reader.source() == Reader::Source::kStored;
  Table table(character, CharacterKeys() + (is_stored ? Names{"tailored"} : Names{}));
  sim::CharacterDef made{table.Keep("name", SceneName(table["name"], "character"))};
  table.DropNulls();
  About("character " + Quoted(made.name), [&] {
    const auto preset = [&](const char* kind, const char* otherwise) {
      return About(kind, [&] { return ReadPreset(kind, table.Or(kind, otherwise), reader); });
    };
    const Preset build = preset("build", "human");
    const Preset controller = preset("controller", "skilled");
    table.Keep("build", build.Stored());
    table.Keep("controller", controller.Stored());
    made.body = BodyOf(build.values);
    made.start.gains = GainSetOf(controller.values);
    ReadEquipment(table, reader, made);
    table.Keep("armour", Value());
    table.Read("tailored", false, Flag);
    if (table.Has("armour")) {
      const Preset armour = preset("armour", "");
      About("armour", [&] {
        const Preset suit = SuitFor(armour, build, reader);
        const Dressed dressed = DressedIn(suit.values, build.values, reader);
        made.body = dressed.body;
        made.condition = dressed.condition;
        table.Keep("armour", suit.Stored());
      });
      if (!is_stored) table.Keep("tailored", armour.values["fit"].empty());
    }
    ReadStart(table, *made.body, made.start);
    // One that is stored may have changed its armour since it started.
    if (reader.source() != Reader::Source::kStored) world::CheckStart(*made.body, made.start);
  });
  character = table.standard();
  return made;
}

}  // namespace thew::io
