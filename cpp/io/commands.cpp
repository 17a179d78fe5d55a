#include "io/commands.h"

#include "io/armour.h"
#include "io/migration.h"
#include "io/parameters.h"
#include "sim/naming.h"

namespace thew::io {
namespace {

Argument ArgumentOf(const Value& value, std::string_view field) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_string()) return Name(value, field);
  if (!value.is_array()) return Number(value, field);
  return value.size() == 2 ? Argument(Pair(value, field)) : Argument(Triple(value, field));
}

Names FieldNames(const IntentKind& kind) {
  Names names;
  for (const IntentField& field : GivenFields(kind)) names.push_back(field.name);
  return names;
}

const Value& Field(const Value& table, std::string_view key) {
  Require(table.contains(key), key, " is missing");
  return table.at(key);
}

command::Release ReadRelease(int id, const Value& slots) {
  command::Release release{id};
  for (const Value& slot : Listed(slots, "slots")) {
    const std::string_view name = Name(slot, "slot");
    const IntentKind& kind = IntentKindNamed(name.substr(0, name.find('/')));
    release.slots.set(kind.first_slot +
                      (kind.slot_count > 1 && name.ends_with("/right") ? kRight : 0));
  }
  return release;
}

Objective ReadObjective(const Value& given, const World& world, int index) {
  const int kind = Choose(Name(Field(given, "kind"), "kind"),
                          Names{"PointObjective", "TurnObjective", "JointObjective"}, "objective");
  Objective objective{.kind = static_cast<Objective::Kind>(kind),
                      .frequency = Number(Field(given, "frequency"), "frequency")};
  const bool of_joint = objective.kind == Objective::Kind::kJoint;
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
                            "joint", &Axis::name);
    return objective;
  }
  if (objective.kind == Objective::Kind::kPoint) {
    objective.target = vector("target");
    objective.point = vector("point");
  } else {
    objective.target = RotationVector(Numbers(Field(given, "orientation"), "orientation", {4}));
  }
  SetSubject(world, index, Name(Field(given, "segment"), "segment"), objective);
  return objective;
}

command::Excite ReadExcite(int id, const Value& given, const Body& body, bool is_correction) {
  const std::string_view key = is_correction ? "correction" : "excitation";
  const Value& values = Field(given, key);
  if (values.is_null()) return {id, is_correction, true};
  return {id, is_correction, false, Numbers(values, key, {body.muscle_count()})};
}

command::Any ReadOrder(std::string_view action, const Value& given, int id, const World& world,
                       const Reader& reader) {
  const int index = world.scene().Find(id);
  const Body& body = world.BodyOf(index);
  const auto number = [&](std::string_view key) { return Number(Field(given, key), key); };
  const auto list = [&](std::string_view key) -> const Value& {
    return Listed(Field(given, key), key);
  };
  const auto segment = [&] { return SegmentNamed(body, Name(Field(given, "segment"), "segment")); };
  if (action == "intend") {
    command::Intend intend{id};
    for (Value intent : list("intents"))
      intend.intents.push_back(ReadIntent(intent, &world.scene()));
    return intend;
  }
  if (action == "set_objectives") {
    command::SetObjectives set{id};
    for (const Value& objective : list("objectives"))
      set.objectives.push_back(ReadObjective(objective, world, index));
    return set;
  }
  if (action == "set_gains")
    return ReadGains(id, Field(given, "gains"), reader, world.state().characters[index].gains);
  if (action == "set_strength") {
    command::SetStrength set{.character = id, .strength = number("strength")};
    for (const Value& name : list("muscles"))
      std::ranges::copy(MusclesNamed(body, Name(name, "joint or muscle")),
                        std::back_inserter(set.muscles));
    return set;
  }
  if (action == "push") {
    return command::AddPush{
        id,
        {segment(), Triple(Field(given, "force"), "force"), Triple(Field(given, "point"), "point"),
         number("at"), number("duration")}};
  }
  if (action == "set_condition") {
    const Value& plates = list("plates");
    return command::SetCondition{
        id,
        {plates.empty() ? Matrix(0, 4) : Rows(plates, "plates", 4),
         Numbers(list("dents"), "dents", {static_cast<int>(list("dents").size())})}};
  }
  if (action == "release") return ReadRelease(id, Field(given, "slots"));
  if (action == "injure") return command::SetInjury{id, segment(), number("severity")};
  if (action == "suppress")
    return command::Suppress{id, Flag(Field(given, "suppressed"), "suppressed")};
  if (action == "choose")
    return command::ChooseDodge{id,
                                Integer(Field(given, "candidate"), "candidate", 0, Choice::kMost)};
  Require(action == "excite" || action == "correct", "unknown input ", Quoted(action));
  return ReadExcite(id, given, body, action == "correct");
}

}  // namespace

Value ValueOf(const Argument& argument) {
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

Intent ReadIntent(Value& intent, const Scene* scene) {
  const IntentKind& kind = IntentKindNamed(Name(Field(intent, "kind"), "intent"));
  Table table(intent, FieldNames(kind) + Names{"kind"}, Text(kind.name, " field"));
  std::vector<Argument> arguments;
  for (const IntentField& field : GivenFields(kind)) {
    Require(table.Has(field.name) || !field.is_required, kind.name, " needs a ", field.name);
    arguments.push_back(About(kind.name, [&] {
      return table.Has(field.name) ? ArgumentOf(table[field.name], field.name)
                                   : DefaultOf(kind, field);
    }));
  }
  const Intent made = MakeIntent(kind, arguments, scene);
  table.Keep("kind", kind.name);
  auto argument = arguments.begin();
  for (const IntentField& field : GivenFields(kind)) table.Keep(field.name, ValueOf(*argument++));
  intent = table.standard();
  return made;
}

command::SetGains ReadGains(int id, const Value& gains, const Reader& reader,
                            const GainSet& present) {
  command::SetGains set{id};
  const Value checked = CheckedParameters("controller", MigrateGains(gains, reader, present));
  for (const auto& [name, value] : checked.items())
    set.gains.emplace_back(GainSet::IndexOf(name), value);
  return set;
}

command::Wear ReadWear(int id, const Value& armour, const Body& body, const Reader& reader) {
  const Preset build = BuildOf(body);
  if (armour.is_null()) return {id, BodyOf(build.values)};
  return About("armour", [&] {
    const Preset suit = SuitFor(ReadPreset("armour", armour, reader), build, reader);
    const auto [dressed, condition] = DressedIn(suit.values, build.values, reader);
    return command::Wear{id, dressed, condition};
  });
}

command::Any ReadCommand(const Value& given, const World& world, const Reader& reader) {
  const auto name = [&](std::string_view key) -> const std::string& {
    return Name(Field(given, key), key);
  };
  const std::string& action = name("action");
  if (action == "set_quality")
    return command::SetQuality{
        static_cast<Quality>(Choose(name("quality"), kQualityNames, "quality"))};
  if (action == "remove") return command::Remove{IdNamed(world.scene(), name("character"))};
  if (action == "drive") {
    return command::Drive{IdNamed(world.scene(), name("prop")),
                          Triple(Field(given, "velocity"), "velocity"),
                          Triple(Field(given, "spin"), "spin")};
  }
  return ReadOrder(action, given, CharacterNamed(world.scene(), name("character")), world, reader);
}

}  // namespace thew::io
