#include "io/presets.h"

#include <array>

#include "io/armour.h"
#include "io/memo.h"
#include "io/migration.h"
#include "io/parameters.h"
#include "io/parts.h"
#include "io/preset_texts.h"

namespace thew::io {
namespace {

void MergeSurface(const Value& /*base*/, const Value& changes, const Reader& /*reader*/,
                  Value& values) {
  // It looks as it is, unless it is said to look otherwise.
  for (const std::string& name : std::array<std::string, 2>{"friction", "bearing"}) {
    if (changes.contains(name) && !changes.contains("apparent_" + name))
      values.at("apparent_" + name) = values.at(name);
  }
}

void MergeBuild(const Value& /*base*/, const Value& changes, const Reader& /*reader*/,
                Value& values) {
  const body::Body& body = WingedBody();
  for (const auto& [kind, names] :
       {std::pair("joint", NamesOf(body.skeleton.axes, &physics::Axis::name)),
        std::pair("muscle", NamesOf(body.muscle_names))}) {
    const std::string key = Text(kind, "s");
    const Value parts = Keyed(changes.value(key, Value::object()), names, kind);
    if (!values.contains(key)) values[key] = Value::object();
    for (const auto& [name, fields] : parts.items())
      values[key][name].update(
          About(Text(kind, " ", name), [&] { return CheckedParameters(kind, fields); }));
  }
  BodyOf(values);  // Only making it shows whether the fields agree.
}

struct PresetKind {
  std::string_view name;
  std::string_view folder;
  Names tables;  ///< Its keys that are not parameters.
  /// Takes in the changes to those. `values` is `base` with its parameters already changed.
  void (*merge)(const Value& base, const Value& changes, const Reader& reader,
                Value& values) = nullptr;
};

const PresetKind& KindOfPreset(std::string_view name) {
  static const std::array<PresetKind, 6> kinds{{
      {"build", "builds", {"joints", "muscles"}, MergeBuild},
      {"controller", "controllers"},
      {"surface", "surfaces", {}, MergeSurface},
      {"material", "materials"},
      {"weapon", "weapons", {"hold", "parts"}, MergeWeapon},
      {"armour",
       "armour",
       {"plates", "mail", "motions", "include", "lames", "fitted_to", "fit", "condition"},
       MergeArmour},
  }};
  return kinds[Choose(name, kinds, "kind of preset", &PresetKind::name)];
}

Preset ReadTable(const PresetKind& kind, const Value& given, const Reader& reader) {
  const bool migrates = kind.name == "controller";
  Value changes =
      Keyed(migrates ? MigrateGains(given, reader) : given,
            Names{"preset"} + ParameterNames(kind.name) + kind.tables,
            reader.source() == Reader::Source::kProgram ? Text(kind.name, " field") : "key");
  Preset preset{"custom", DefaultsOf(kind.name)};
  if (changes.contains("preset")) {
    const Value& start = changes["preset"];
    RequireType(start.is_string() || start.contains("values"), start, "preset", "a name or a file");
    preset = ReadPreset(kind.name, start, reader);
    changes.erase("preset");
  }
  Value numbers = changes;
  for (const std::string_view key : kind.tables) numbers.erase(std::string(key));
  const Value base = preset.values;
  preset.values.update(CheckedParameters(kind.name, numbers));
  if (kind.merge != nullptr) kind.merge(base, changes, reader, preset.values);
  return preset;
}

Preset ReadNamed(const PresetKind& kind, const std::string& name, const Reader& reader) {
  Require(reader.source() != Reader::Source::kStored, "a stored ", kind.name,
          " cannot name another file");
  if (Fold(name).ends_with(".toml") || name.find('/') != std::string::npos) {
    const std::filesystem::path file = reader.Locate(name);
    return About(file.string(), [&] {
      const Value content = reader.Parse(reader.host().read_text(file));
      return Preset{file.stem(), ReadTable(kind, content, reader.Into(file)).values};
    });
  }
  static Memo<Preset> read(PresetTexts().size());
  const std::string label = OneOf(name, kind.name, PresetNames(kind.name));
  return read.Get(Text(kind.folder, "/", label), [&] {
    const PresetText& text = *std::ranges::find_if(PresetTexts(), [&](const PresetText& each) {
      return each.folder == kind.folder && each.name == label;
    });
    return Preset{label, ReadTable(kind, reader.Parse(text.toml), Reader(reader.host())).values};
  });
}

}  // namespace

Names PresetNames(std::string_view kind) {
  Names names;
  for (const PresetText& text : PresetTexts()) {
    if (text.folder == KindOfPreset(kind).folder) names.push_back(text.name);
  }
  return names;
}

Preset ReadPreset(std::string_view kind, const Value& given, const Reader& reader) {
  const PresetKind& known = KindOfPreset(kind);
  if (given.is_string()) return ReadNamed(known, given.get<std::string>(), reader);
  RequireType(given.is_object(), given, kind, "a preset's name, a TOML file or a table");
  if (!given.contains("label") || !given.contains("values")) return ReadTable(known, given, reader);
  Require(!given["values"].contains("preset"), "a stored ", kind, " cannot name another file");
  return {Name(given["label"], "label"), ReadTable(known, given["values"], reader.Stored()).values};
}

std::shared_ptr<const body::Body> BodyOf(const Value& build) {
  static Memo<std::shared_ptr<const body::Body>> made(256);
  return made.Get(KeyOf(build), [&] {
    auto fields = Filled<body::Build>(build);
    fields.joints = build.at("joints");
    fields.muscles = build.at("muscles");
    return std::make_shared<const body::Body>(body::MakeBody(fields));
  });
}

Preset BuildOf(const body::Body& body) {
  Value values = ValuesOf(body.build);
  values["joints"] = body.build.joints;
  values["muscles"] = body.build.muscles;
  return {"custom", values};
}

control::GainSet GainSetOf(const Value& controller) {
  control::GainSet gains;
  for (const auto& [name, value] : controller.items())
    gains[control::GainSet::IndexOf(name)] = value;
  return gains;
}

sim::SurfaceDef SurfaceOf(const Preset& surface) {
  return {surface.label, Filled<physics::Surface>(surface.values)};
}

const body::Body& HumanBody() {
  static const body::Body body = body::MakeBody({});
  return body;
}

const body::Body& WingedBody() {
  static const body::Body body = body::MakeBody({.wingspan = 6.4});
  return body;
}

}  // namespace thew::io
