#include "io/props.h"

#include <array>
#include <iomanip>
#include <set>

#include "io/limits.h"
#include "io/memo.h"
#include "io/parts.h"
#include "io/presets.h"

namespace thew::io {
namespace {

constexpr double kFurthest = 1e4;     ///< m.
constexpr double kFastestProp = 1e3;  ///< m/s or rad/s.
constexpr std::array<std::string_view, 5> kMotions{"dynamic", "static", "kinematic", "trigger",
                                                   "attached"};
constexpr std::array<std::string_view, 6> kJointKinds{"rod",  "rope",  "spring",
                                                      "ball", "hinge", "fixed"};

Vec3 Bounded(const Vec3& vector, std::string_view field, double most) {
  Require(vector.norm() <= most, field, " must be at most ", most, " in size");
  return vector;
}

Vec3 BoundedTriple(const Value& value, std::string_view field, double most) {
  return Bounded(Triple(value, field), field, most);
}

void ReadPlace(Table& table) {
  table.Keep("position",
             Bounded(Position(table.Or("position", {0, 0}), "position"), "position", kFurthest));
  Require(!table.Has("facing") || !table.Has("orientation"),
          "give facing or orientation, not both");
  const double half = 0.5 * Radians(table.Or("facing", 0), "facing");
  table.Read("orientation", {std::cos(half), 0, 0, std::sin(half)}, Orientation);
}

/// Its `parts` and `mass`, or its `weapon`.
void ReadShape(Table& table, const Reader& reader) {
  Names forms{"shape", "parts", "weapon"};
  std::erase_if(forms, [&](std::string_view key) { return !table.Has(key); });
  Require(forms.size() == 1, "give one of shape, parts and weapon");
  Value own{{"shape", table.Or("shape", {})}};
  for (const std::string_view key :
       ShapeKeys() + (table.Has("weapon") ? Names{"material", "mass"} : Names{})) {
    if (!table.Has(key)) continue;
    Require(table.Has("shape"), key, " belongs inside its ", forms[0]);
    own[key] = table[key];
  }
  const Value material = table.Or("material", "wood");
  if (table.Has("shape")) table.Keep("parts", Value::array({ReadPart(own, material, reader)}));
  if (table.Has("parts")) table.Keep("parts", ReadParts(table["parts"], material, reader));
  if (table.Has("weapon"))
    table.Keep("weapon", ReadPreset("weapon", table["weapon"], reader).values);
  if (table.Has("mass")) table.Need("mass", Positive);
}

std::string LockedAxes(const Value& value, std::string_view field) {
  if (value.is_boolean()) return value.get<bool>() ? "xyz" : "";
  const std::string given = value.is_string() ? Fold(Name(value, field)) : "?";
  Require(given.find_first_not_of("xyz") == std::string::npos, field,
          " must be true, false or axes like \"xy\", not ", Shown(value));
  const std::set axes(given.begin(), given.end());
  return {axes.begin(), axes.end()};
}

void ReadBehaviour(Table& table, const std::string& motion) {
  if (motion == "dynamic" || motion == "kinematic") {
    for (const char* key : {"velocity", "spin"})
      table.Read(key, {0, 0, 0}, BoundedTriple, kFastestProp);
  }
  if (motion == "dynamic") {
    for (const char* key : {"damping", "spin_damping"})
      table.Read(key, 0.0, Within, 0.0, 1000.0, "");
    table.Read("gravity_scale", 1.0, Within, -10.0, 10.0, "");
    table.Read("lock_rotation", "", LockedAxes);
  }
  if (motion == "trigger") table.Read("suppresses", false, Flag);
  for (const char* key : {"velocity", "spin", "damping", "spin_damping", "gravity_scale",
                          "lock_rotation", "suppresses"})
    Require(!table.Has(key) || table.standard().contains(key), "a ", motion, " prop has no ", key);
}

void ReadLayers(Table& table) {
  const auto layer_named = [](const Value& name) {
    if (!name.is_string()) throw WrongType("layer must be a name, and ignores a list of names");
    return Fold(CheckedText(Name(name, "layer"), "a layer's name"));
  };
  const std::string layer = table.Keep(
      "layer", layer_named(table.Or("layer", table.Has("weapon") ? "weapons" : "props")));
  Require(layer != "terrain" && layer != "characters", "a prop cannot be in the layer ",
          Quoted(layer));
  const Value given = table.Or("ignores", Value::array());
  std::set<std::string> ignores;
  for (const Value& name : given.is_array() ? given : Value::array({given}))
    ignores.insert(layer_named(name));
  table.Keep("ignores", ignores);
}

/// Equal props mostly share one, so that a snapshot is restored with no new model.
std::shared_ptr<const physics::Rigid> RigidOf(const Value& fields) {
  static Memo<std::shared_ptr<const physics::Rigid>> made(1024);
  return made.Get(KeyOf(fields), [&] {
    const Value& form = fields.contains("weapon") ? fields["weapon"] : fields;
    const std::string locked = fields.value("lock_rotation", "");
    const auto locks = [&](char axis) { return locked.find(axis) != std::string::npos; };
    auto rigid = std::make_shared<physics::Rigid>(
        physics::Rigid{.mobility = static_cast<physics::Rigid::Mobility>(
                           Choose(Name(fields["motion"], "motion"), kMotions, "motion")),
                       .pieces = PiecesOf(form.value("parts", Value::array())),
                       .mjcf = fields.value("mjcf", ""),
                       .origin = Triple(fields["position"], "position"),
                       .rotation = QuatOf(fields["orientation"]),
                       .damping = fields.value("damping", 0.0),
                       .spin_damping = fields.value("spin_damping", 0.0),
                       .gravity_scale = fields.value("gravity_scale", 1.0),
                       .locked = {locks('x'), locks('y'), locks('z')},
                       .layer = fields.value("layer", ""),
                       .ignores = fields.value("ignores", std::vector<std::string>()),
                       .suppresses = fields.value("suppresses", false)});
    rigid->Finish(form.value("mass", 0.0));
    return std::shared_ptr<const physics::Rigid>(rigid);
  });
}

std::vector<const sim::PropDef*> EndsOf(Table& table, const sim::SceneDef& scene) {
  std::vector<const sim::PropDef*> solid;
  for (const sim::ThingDef& thing : scene.things()) {
    const auto* prop = std::get_if<sim::PropDef>(&thing);
    if (prop != nullptr && !prop->rigid->attachment) solid.push_back(prop);
  }
  std::vector<const sim::PropDef*> ends;
  for (const std::string_view side : {"first", "second"}) {
    if (side == "second" && !table.Has(side)) break;
    ends.push_back(solid[Choose(Name(table[side], "prop"), solid, "prop", &sim::PropDef::name)]);
    table.Keep(side, ends.back()->name);
  }
  Require(ends.size() == 1 || ends[0] != ends[1], "first and second must be different props");
  return ends;
}

void ReadLine(Table& table, const std::string& kind, double give, physics::Tie& tie) {
  const double apart = (tie.anchors[1] - tie.anchors[0]).norm();
  tie.length = table.Read("length", apart, Within, 1e-3, kFurthest, "");
  const double excess = kind == "rod" ? std::abs(apart - tie.length) : apart - tie.length;
  Require(kind == "spring" || excess <= 0.01, "its ends are ", apart,
          " m apart, but its length is ", tie.length);
  if (kind != "spring") return;
  tie.stiffness = table.Read("stiffness", 100.0, Positive);
  tie.damping = table.Read("damping", 0.0, Within, 0.0, 1e9, "");
  // Its force is explicit in each step, so too stiff a one would blow up.
  for (const auto& [key, value, most] :
       {std::tuple("stiffness", tie.stiffness, 1.0 / (give * Square(world::kSubstep))),
        std::tuple("damping", tie.damping, 1.0 / (give * world::kSubstep))}) {
    Require(value <= most, key, " can be at most ", std::setprecision(3), most,
            " between these masses; use a rod");
  }
}

}  // namespace

std::string SceneName(const Value& name, std::string_view what) {
  RequireType(name.is_string(), name, Text("a ", what, "'s name"), "text");
  std::string checked = CheckedName(Name(name, "name"), what);
  Require(Fold(checked) != "world" && Fold(checked) != "terrain", "a ", what, " cannot be named ",
          Quoted(checked));
  return checked;
}

Names PropKeys() {
  return Names{"shape"} + ShapeKeys() +
         Names{"parts",         "weapon",        "material", "mass",    "position",  "facing",
               "orientation",   "motion",        "velocity", "spin",    "damping",   "spin_damping",
               "gravity_scale", "lock_rotation", "layer",    "ignores", "suppresses"};
}

Names JointKeys() {
  return {"kind", "first",  "second",    "anchor",  "second_anchor",
          "axis", "length", "stiffness", "damping", "max_force"};
}

sim::PropDef ReadProp(const Value& name, Value& fields, const physics::Terrain& terrain,
                      const Reader& reader) {
  sim::PropDef prop{SceneName(name, "prop")};
  About("prop " + Quoted(prop.name), [&] {
    Table table(fields, PropKeys());
    table.DropNulls();
    const std::string motion =
        table.Read("motion", "dynamic", OneOf, NamesOf(std::span(kMotions).first<4>()));
    ReadShape(table, reader);
    ReadPlace(table);
    ReadBehaviour(table, motion);
    ReadLayers(table);
    fields = table.standard();
    if (table.Or("position", {}).size() < 3)
      fields["position"][2] = RigidOf(fields)->RestingLevel(terrain);
    prop.rigid = RigidOf(fields);
    if (fields.contains("weapon")) prop.hilt = WeaponOf(fields["weapon"]).hilt;
    prop.velocity = Triple(fields.value("velocity", Value{0, 0, 0}), "velocity");
    prop.spin = Triple(fields.value("spin", Value{0, 0, 0}), "spin");
  });
  return prop;
}

sim::PropDef ReadModel(const Value& name, Value& fields) {
  sim::PropDef model{SceneName(name, "model")};
  About("model " + Quoted(model.name), [&] {
    Table table(fields, {"mjcf", "position", "facing", "orientation"});
    table.DropNulls();
    table.Keep("motion", kMotions.back());
    table.Need("mjcf", Name);
    CheckAttachedMjcf(table.standard().at("mjcf").get_ref<const std::string&>());
    ReadPlace(table);
    fields = table.standard();
    model.rigid = RigidOf(fields);
  });
  return model;
}

sim::JointDef ReadJoint(const Value& name, Value& fields, const sim::SceneDef& scene) {
  sim::JointDef joint{SceneName(name, "joint")};
  About("joint " + Quoted(joint.name), [&] {
    if (fields.contains("max_force") && fields["max_force"] == joint.tie.max_force)
      fields.erase("max_force");
    Table table(fields, JointKeys());
    table.DropNulls();
    const std::string kind =
        table.Keep("kind", OneOf(table["kind"], "kind of joint", NamesOf(kJointKinds)));
    const std::vector<const sim::PropDef*> ends = EndsOf(table, scene);
    double give = 0.0;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      joint.ends[i] = ends[i]->name;
      if (ends[i]->rigid->mobility == physics::Rigid::Mobility::kDynamic)
        give += 4.0 / ends[i]->rigid->mass;
    }
    Require(give > 0.0, "one of its ends must be a dynamic prop");

    physics::Tie& tie = joint.tie;
    tie.kind = static_cast<physics::Tie::Kind>(Choose(kind, kJointKinds, "kind"));
    tie.anchors.fill(
        table.Read("anchor", ToValue(ends[0]->rigid->origin), BoundedTriple, kFurthest));
    if (table.Has("max_force")) tie.max_force = table.Need("max_force", Positive);
    if (kind == "hinge") tie.axis = table.Read("axis", "z", Direction).normalized();
    if (tie.is_line()) {
      Require(ends.size() == 2 || table.Has("second_anchor"),
              "with no second prop, it needs a second_anchor in the world");
      tie.anchors[1] = table.Read("second_anchor", ToValue(ends.back()->rigid->origin),
                                  BoundedTriple, kFurthest);
      ReadLine(table, kind, give, tie);
    }
    table.RefuseRest(kind + " joint");
    fields = table.standard();
  });
  return joint;
}

sim::PropDef EquipmentOf(const std::string& name, const Value& weapon) {
  const auto [rigid, hilt] = WeaponOf(weapon);
  return {name, rigid, hilt};
}

}  // namespace thew::io
