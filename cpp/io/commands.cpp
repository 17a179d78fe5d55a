#include "io/commands.h"

#include "io/armour.h"
#include "io/migration.h"
#include "io/parameters.h"
#include "sim/naming.h"

namespace thew::io {
namespace {

sim::Argument ArgumentOf(const Value& value, std::string_view field) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_string()) return Name(value, field);
  if (!value.is_array()) return Number(value, field);
  return value.size() == 2 ? sim::Argument(Pair(value, field))
                           : sim::Argument(Triple(value, field));
}

Names FieldNames(const control::IntentKind& kind) {
  Names names;
  for (const control::IntentField& field : sim::GivenFields(kind)) names.push_back(field.name);
  return names;
}

const Value& Field(const Value& table, std::string_view key) {
  Require(table.contains(key), key, " is missing");
  return table.at(key);
}

sim::command::Release ReadRelease(int id, const Value& slots) {
  sim::command::Release release{id};
  for (const Value& slot : Listed(slots, "slots")) {
    const std::string_view name = Name(slot, "slot");
    const control::IntentKind& kind = sim::IntentKindNamed(name.substr(0, name.find('/')));
    release.slots.set(kind.first_slot +
                      (kind.slot_count > 1 && name.ends_with("/right") ? kRight : 0));
  }
  return release;
}

control::Objective ReadObjective(const Value& given, const world::World& world, int index) {
  const int kind = Choose(Name(Field(given, "kind"), "kind"),
                          Names{"PointObjective", "TurnObjective", "JointObjective"}, "objective");
  control::Objective objective{.kind = static_cast<control::Objective::Kind>(kind),
                               .frequency = Number(Field(given, "frequency"), "frequency")};
  const bool of_joint = objective.kind == control::Objective::Kind::kJoint;
  const auto vector = [&](std::string_view key) {
    return of_joint ? Vec3(Number(Field(given, key), key), 0.0, 0.0)
                    : Triple(Field(given, key), key);
  };
  objective.velocity = vector("velocity");
  objective.acceleration = vector("acceleration");
  objective.weights = vector("weight");
  if (of_joint) {
    objective.target = vector("angle");
    objective.part = Choose(Name(Field(given, "joint"), "joint"), world.BodyOf(index).skeleton.axes,
                            "joint", &physics::Axis::name);
    return objective;
  }
  if (objective.kind == control::Objective::Kind::kPoint) {
    objective.target = vector("target");
    objective.point = vector("point");
  } else {
    objective.target = RotationVector(Numbers(Field(given, "orientation"), "orientation", {4}));
  }
  sim::SetSubject(world, index, Name(Field(given, "segment"), "segment"), objective);
  return objective;
}

sim::command::Excite ReadExcite(int id, const Value& given, const body::Body& body,
                                bool is_correction) {
  const std::string_view key = is_correction ? "correction" : "excitation";
  const Value& values = Field(given, key);
  if (values.is_null()) return {id, is_correction, true};
  return {id, is_correction, false, Numbers(values, key, {body.muscle_count()})};
}

sim::command::Any ReadOrder(std::string_view action, const Value& given, int id,
                            const world::World& world, const Reader& reader) {
  const int index = world.scene().Find(id);
  const body::Body& body = world.BodyOf(index);
  const auto number = [&](std::string_view key) { return Number(Field(given, key), key); };
  const auto list = [&](std::string_view key) -> const Value& {
    return Listed(Field(given, key), key);
  };
  const auto segment = [&] {
    return sim::SegmentNamed(body, Name(Field(given, "segment"), "segment"));
  };
  if (action == "intend") {
    sim::command::Intend intend{id};
    for (Value intent : list("intents"))
      intend.intents.push_back(ReadIntent(intent, &world.scene()));
    return intend;
  }
  if (action == "set_objectives") {
    sim::command::SetObjectives set{id};
    for (const Value& objective : list("objectives"))
      set.objectives.push_back(ReadObjective(objective, world, index));
    return set;
  }
  if (action == "set_gains")
    return ReadGains(id, Field(given, "gains"), reader, world.state().characters[index].gains);
  if (action == "set_strength") {
    sim::command::SetStrength set{.character = id, .strength = number("strength")};
    for (const Value& name : list("muscles"))
      std::ranges::copy(sim::MusclesNamed(body, Name(name, "joint or muscle")),
                        std::back_inserter(set.muscles));
    return set;
  }
  if (action == "push") {
    return sim::command::AddPush{
        id,
        {segment(), Triple(Field(given, "force"), "force"), Triple(Field(given, "point"), "point"),
         number("at"), number("duration")}};
  }
  if (action == "set_condition") {
    const Value& plates = list("plates");
    return sim::command::SetCondition{
        id,
        {plates.empty() ? Matrix(0, 4) : Rows(plates, "plates", 4),
         Numbers(list("dents"), "dents", {static_cast<int>(list("dents").size())})}};
  }
  if (action == "release") return ReadRelease(id, Field(given, "slots"));
  if (action == "injure") return sim::command::SetInjury{id, segment(), number("severity")};
  if (action == "suppress")
    return sim::command::Suppress{id, Flag(Field(given, "suppressed"), "suppressed")};
  if (action == "choose")
    return sim::command::ChooseDodge{
        id, Integer(Field(given, "candidate"), "candidate", 0, world::Choice::kMost)};
  Require(action == "excite" || action == "correct", "unknown input ", Quoted(action));
  return ReadExcite(id, given, body, action == "correct");
}

}  // namespace

Value ValueOf(const sim::Argument& argument) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return Value();
        } else {
          return ToValue(held);
        }
      },
      argument);
}

control::Intent ReadIntent(Value& intent, const world::Scene* scene) {
  const control::IntentKind& kind = sim::IntentKindNamed(Name(Field(intent, "kind"), "intent"));
  Table table(intent, FieldNames(kind) + Names{"kind"}, Text(kind.name, " field"));
  std::vector<sim::Argument> arguments;
  for (const control::IntentField& field : sim::GivenFields(kind)) {
    Require(table.Has(field.name) || !field.is_required, kind.name, " needs a ", field.name);
    arguments.push_back(About(kind.name, [&] {
      return table.Has(field.name) ? ArgumentOf(table[field.name], field.name)
                                   : sim::DefaultOf(kind, field);
    }));
  }
  const control::Intent made = sim::MakeIntent(kind, arguments, scene);
  table.Keep("kind", kind.name);
  auto argument = arguments.begin();
  for (const control::IntentField& field : sim::GivenFields(kind))
    table.Keep(field.name, ValueOf(*argument++));
  intent = table.standard();
  return made;
}

sim::command::SetGains ReadGains(int id, const Value& gains, const Reader& reader,
                                 const control::GainSet& present) {
  sim::command::SetGains set{id};
  const Value checked = CheckedParameters("controller", MigrateGains(gains, reader, present));
  for (const auto& [name, value] : checked.items())
    set.gains.emplace_back(control::GainSet::IndexOf(name), value);
  return set;
}

sim::command::Wear ReadWear(int id, const Value& armour, const body::Body& body,
                            const Reader& reader) {
  const Preset build = BuildOf(body);
  if (armour.is_null()) return {id, BodyOf(build.values)};
  return About("armour", [&] {
    const Preset suit = SuitFor(ReadPreset("armour", armour, reader), build, reader);
    const auto [dressed, condition] = DressedIn(suit.values, build.values, reader);
    return sim::command::Wear{id, dressed, condition};
  });
}

sim::command::Any ReadCommand(const Value& given, const world::World& world, const Reader& reader) {
  const auto name = [&](std::string_view key) -> const std::string& {
    return Name(Field(given, key), key);
  };
  const std::string& action = name("action");
  if (action == "set_quality")
    return sim::command::SetQuality{
        static_cast<world::Quality>(Choose(name("quality"), world::kQualityNames, "quality"))};
  if (action == "remove")
    return sim::command::Remove{sim::IdNamed(world.scene(), name("character"))};
  if (action == "drive") {
    return sim::command::Drive{sim::IdNamed(world.scene(), name("prop")),
                               Triple(Field(given, "velocity"), "velocity"),
                               Triple(Field(given, "spin"), "spin")};
  }
  return ReadOrder(action, given, sim::CharacterNamed(world.scene(), name("character")), world,
                   reader);
}

}  // namespace thew::io
