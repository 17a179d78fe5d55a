#include "io/parameters.h"

#include <array>
#include <iomanip>
#include <map>
#include <vector>

#include "control/gains.h"
#include "world/scene.h"

namespace thew::io {
namespace {

struct Mistake {
  std::string_view unit;
  std::string_view typed_in;
  double size;
};

/// The units that people type by mistake, the likeliest first.
constexpr auto kMistakes = std::to_array<Mistake>({{"m", "centimetres", 0.01},
                                                   {"m", "millimetres", 0.001},
                                                   {"kg", "grams", 0.001},
                                                   {"rad", "degrees", kPi / 180.0},
                                                   {"rad/s", "degrees a second", kPi / 180.0}});

template <class Owner>
std::vector<GainInfo> Listing() {
  const Owner defaults;
  std::vector<GainInfo> rows;
  for (const Parameter<Owner>& p : Parameters<Owner>())
    rows.push_back(
        {std::string(p.name), defaults.*p.field, p.unit, p.lowest, p.highest, p.help, true});
  return rows;
}

const std::map<std::string_view, std::vector<GainInfo>>& AllParameters() {
  static const std::map<std::string_view, std::vector<GainInfo>> all{
      {"build", Listing<body::Build>()},
      {"controller", {control::GainSet::Table().begin(), control::GainSet::Table().end()}},
      {"surface", Listing<physics::Surface>()},
      {"material", Listing<physics::Material>()},
      {"weapon", Listing<equipment::Hilt>()},
      {"armour", Listing<body::SuitSpec>()},
      {"scene", Listing<world::Environment>()},
      {"joint", Listing<body::JointSpec>()},
      {"muscle", Listing<body::MuscleSpec>()}};
  return all;
}

double InRange(const Value& value, const GainInfo& field) {
  const double number = Number(value, field.name);
  const auto fits = [&](double x) { return x >= field.lowest && x <= field.highest; };
  for (const auto& [unit, typed_in, size] : kMistakes) {
    Require(fits(number) || unit != field.unit || std::abs(number) <= 1.0 || !fits(number * size),
            field.name, " must be from ", field.lowest, " to ", field.highest, " ", unit, ", not ",
            number, "; if that is in ", typed_in, ", write ", std::setprecision(4), number * size);
  }
  return Within(value, field.name, field.lowest, field.highest, field.unit);
}

}  // namespace

Names ParameterKinds() {
  return NamesOf(AllParameters(), [](const auto& entry) { return entry.first; });
}

std::span<const GainInfo> ParametersOf(std::string_view kind) { return AllParameters().at(kind); }

Names ParameterNames(std::string_view kind) { return NamesOf(ParametersOf(kind), &GainInfo::name); }

Value DefaultsOf(std::string_view kind) {
  Value::object_t values;
  values.reserve(ParametersOf(kind).size());
  for (const GainInfo& field : ParametersOf(kind)) values.emplace_back(field.name, field.value);
  return values;
}

Value CheckedParameters(std::string_view kind, const Value& given) {
  Value values = Keyed(given, ParameterNames(kind), Text(kind, " field"));
  for (const auto& [name, value] : values.items())
    value = InRange(value, *std::ranges::find(ParametersOf(kind), name, &GainInfo::name));
  return values;
}

}  // namespace thew::io
