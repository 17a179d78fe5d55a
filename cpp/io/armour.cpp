#include "io/armour.h"

#include <array>

#include "equipment/armour/fitting.h"
#include "io/memo.h"
#include "io/parameters.h"
#include "io/pattern.h"
#include "io/suit.h"

namespace thew::io {
namespace {

constexpr std::size_t kMostIncluded = 8;
constexpr std::size_t kSuitsKept = 64;
constexpr std::array kPatternLists{"plates", "mail", "motions"};
/// The fields that change what is made. Any other can be changed in a finished suit.
constexpr std::array kMaking{"padding",      "gap",    "gauge", "ease",
                             "mail_density", "plates", "mail",  "motions"};

/// Its own lists, or else its preset's, after those of all that it includes.
void JoinLists(const Value& base, const Value& changes, const Reader& reader, Value& values) {
  std::vector<Value> others;
  About("include", [&] {
    const Value names = changes.value("include", Value::array());
    Require(Listed(names, "include").size() <= kMostIncluded, "at most ", kMostIncluded,
            " patterns can be included");
    for (const Value& name : names) others.push_back(ReadPreset("armour", name, reader).values);
  });
  for (const char* key : kPatternLists) {
    Value list = Value::array();
    const auto append = [&](const Value& more) {
      list.insert(list.end(), more.begin(), more.end());
    };
    for (const Value& other : others) append(other[key]);
    append(Listed(changes.value(key, base.value(key, Value::array())), key));
    values[key] = std::move(list);
  }
}

Value FitFor(const equipment::Pattern& pattern, const Value& values, const Preset& build) {
  static Memo<equipment::FinishedSuit> made(kSuitsKept);
  std::string key = KeyOf(build.values);
  for (const char* field : kMaking) key += KeyOf(values[field]) + ",";
  return FitOf(
      made.Get(key, [&] { return equipment::MakeToMeasure(pattern, *BodyOf(build.values)); }),
      build.Stored());
}

}  // namespace

void MergeArmour(const Value& base, const Value& changes, const Reader& reader, Value& values) {
  JoinLists(base, changes, reader, values);
  const equipment::Pattern pattern = ReadPattern(values, reader);
  values["lames"] = OneOf(changes.value("lames", base.value("lames", Value("coupled"))), "lames",
                          {"coupled", "free"});
  Value fit = base.value("fit", Value::object());
  Value wearer = changes.value("fitted_to", Value());
  const bool is_new = changes.contains("fit") || changes.contains("fitted_to");
  if (is_new) {
    fit = changes.value("fit", Value::object());
    if (fit != Value::object()) About("fit", [&] { ReadFit(fit, reader); });
  } else if (!fit.empty() && std::ranges::any_of(kMaking, [&](const char* key) {
               return values[key] != base[key];
             })) {
    wearer = fit["build"];
  }
  if (!wearer.is_null()) fit = FitFor(pattern, values, ReadPreset("build", wearer, reader));
  Value condition =
      is_new || !wearer.is_null() ? Value::object() : base.value("condition", Value::object());
  if (changes.contains("condition")) {
    condition = changes["condition"];
    About("condition", [&] { ReadCondition(condition, fit); });
  }
  values["condition"] = std::move(condition);
  values["fit"] = std::move(fit);
}

Preset SuitFor(const Preset& armour, const Preset& build, const Reader& reader) {
  if (!armour.values["fit"].empty()) return armour;
  return ReadPreset("armour", {{"preset", armour.Stored()}, {"fitted_to", build.Stored()}}, reader);
}

Dressed DressedIn(const Value& suit, const Value& build, const Reader& reader) {
  static Memo<std::shared_ptr<const body::Body>> made(kSuitsKept);
  const auto spec = Filled<body::SuitSpec>(suit);
  const std::string key =
      KeyOf(ValuesOf(spec)) + KeyOf(suit["lames"]) + KeyOf(suit["fit"]) + KeyOf(build);
  Dressed dressed{made.Get(key, [&] {
    Value fit = suit["fit"];
    return std::make_shared<const body::Body>(
        equipment::PutOn(ReadFit(fit, reader), spec, suit["lames"] == "coupled", *BodyOf(build)));
  })};
  if (Value condition = suit["condition"]; !condition.empty())
    dressed.condition = ReadCondition(condition, suit["fit"]);
  return dressed;
}

}  // namespace thew::io
