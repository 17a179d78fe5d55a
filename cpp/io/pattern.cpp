#include "io/pattern.h"

#include <algorithm>

#include "equipment/armour/poses.h"
#include "io/parameters.h"
#include "io/parts.h"
#include "io/presets.h"

namespace thew::io {
namespace {

constexpr int kMostRows = 12;
constexpr int kMostStaves = 32;

template <class Part>
Names UnsidedNames(const std::vector<Part>& parts) {
  Names names;
  for (const Part& part : parts) {
    if (std::ranges::count(names, Unsided(part.name)) == 0) names.push_back(Unsided(part.name));
  }
  return names;
}

/// A name with no side means both.
Names PatternSegments() {
  const std::vector<physics::Link>& links = HumanBody().skeleton.links;
  Names names = UnsidedNames(links);
  for (const physics::Link& link : links) {
    if (Unsided(link.name) != link.name) names.emplace_back(link.name);
  }
  return names;
}

std::vector<std::string> Segments(const Value& value, std::string_view field) {
  std::vector<std::string> segments;
  for (const Value& each : Listed(value, field)) {
    const std::string name = OneOf(each, "segment", PatternSegments());
    if (std::ranges::count(segments, name) == 0) segments.push_back(name);
  }
  return segments;
}

std::string OneOrNone(const Value& value, std::string_view what, const Names& valid) {
  return value == Value("") || value.is_null() ? "" : OneOf(value, what, valid);
}

Vec2 Angles(const Value& value, std::string_view field, double most) {
  Vec2 angles = Pair(value, field);
  for (const double angle : angles) Within(angle, field, -most, most, "rad");
  return angles;
}

void ReadShell(Table& table, equipment::PlatePattern& plate) {
  for (const Value& row : Listed(table["rows"], "rows"))
    plate.rows.push_back(Within(row, "rows", -1.0, 2.0));
  const auto count = static_cast<int>(plate.rows.size());
  Require(count >= 2 && count <= kMostRows &&
              std::ranges::adjacent_find(plate.rows, std::greater_equal()) == plate.rows.end(),
          "rows must be 2 to ", kMostRows, " rising numbers");
  table.Keep("rows", plate.rows);
  const auto for_each_row = [&](const Value& value, std::string_view field) {
    std::vector<double> sizes;
    for (const double size : value.empty() ? Vector::Zero(count) : Numbers(value, field, {count}))
      sizes.push_back(Within(size, field, 0.0, 0.3, "m"));
    return sizes;
  };
  plate.flare = table.Read("flare", {}, for_each_row);
  plate.swell = table.Read("swell", {}, for_each_row);
  plate.around = table.Read("around", Value::array(), Segments);
  plate.along = table.Read("along", "z", OneOf, Names{"x", "y", "z"}).front() - 'x';
  plate.domed = table.Read("domed", false, Flag);
  plate.cap = table.Read("cap", false, Flag);
}

void ReadGlobe(Table& table, equipment::PlatePattern& plate) {
  plate.shape = equipment::PlatePattern::Shape::kGlobe;
  plate.size = table.Read("size", 1.4, Within, 1.0, 4.0, "");
  plate.layer = table.Read("layer", 0, Integer, 0, 12);
  plate.band = table.Read("band", {-1.4, 1.4}, Angles, 1.5);
  Require(plate.band[1] > plate.band[0], "band must rise, from the inner side to the outer");
  plate.bands = table.Read("bands", 4, Integer, 1, kMostStaves);
}

equipment::PlatePattern ReadPlate(Value& entry, const Names& earlier, const Reader& reader) {
  Table table(entry, {"name",   "on",     "shape", "arc",    "rows",    "thickness", "material",
                      "straps", "anchor", "cut",   "staves", "follows", "ratio",     "hangs",
                      "mail",   "flare",  "swell", "around", "along",   "domed",     "cap",
                      "size",   "layer",  "band",  "bands"});
  equipment::PlatePattern plate;
  RequireType(table["name"].is_string(), table["name"], "a plate's name", "text");
  plate.name = table.Keep("name", CheckedName(Name(table["name"], "name"), "plate"));
  const Names taken = NamesOf(WingedBody().skeleton.links, &physics::Link::name) +
                      Names{"weapon", "second_weapon", "shield"} + earlier;
  Require(std::ranges::none_of(taken,
                               [&](std::string_view other) {
                                 return Unsided(Fold(other)) == Unsided(Fold(plate.name));
                               }),
          "its name is already that of a segment, a weapon or another plate");
  plate.on =
      table.Keep("on", OneOf(table["on"], "segment or earlier plate", PatternSegments() + earlier));
  const std::string shape = table.Read("shape", "shell", OneOf, Names{"shell", "globe"});
  plate.arc = table.Need("arc", Angles, 7.0);
  plate.staves = table.Read("staves", 4, Integer, 1, kMostStaves);
  const double sweep = plate.arc[1] - plate.arc[0];
  Require(sweep > 0.0 && sweep < 2.0 * kPi && sweep / plate.staves <= 0.5 * kPi,
          "arc must rise by less than a turn, and by at most 1.57 rad for each stave");
  plate.thickness = table.Read("thickness", 0.0015, Within, 0.0003, 0.01, "m");
  plate.material = Filled<physics::Material>(
      table.Keep("material", ReadMaterial(table.Or("material", "steel"), reader)));
  plate.straps = table.Read("straps", 2, Integer, 1, 16);
  plate.anchor = table.Read("anchor", "", OneOrNone, PatternSegments());
  const std::string cut = table.Read("cut", "both", OneOf, Names{"both", "start", "end", "none"});
  plate.cuttable = {cut == "both" || cut == "start", cut == "both" || cut == "end"};
  plate.follows = table.Keep("follows", OneOrNone(table.Or("follows", ""), "joint",
                                                  UnsidedNames(HumanBody().skeleton.axes)));
  plate.ratio = table.Read("ratio", 1.0, Within, -2.0, 2.0, "");
  plate.hangs = table.Read("hangs", false, Flag);
  plate.mail = table.Read("mail", false, Flag);
  (shape == "shell" ? ReadShell : ReadGlobe)(table, plate);
  table.RefuseRest(shape);
  entry = table.standard();
  return plate;
}

/// Its joints are in the skeleton's order, since not every parser keeps that of a table.
std::vector<equipment::JointSpan> ReadMotion(Value& entry) {
  // Wings carry no plates, but plates are cut back for them.
  const Names joints = UnsidedNames(WingedBody().skeleton.axes) + NamesOf(equipment::kArmAngles);
  Table table(entry, joints, "joint");
  std::vector<equipment::JointSpan> spans;
  for (const std::string_view joint : joints) {
    if (!table.Has(joint)) continue;
    const Value& given = table[joint];
    const Vec2 ends =
        table.Keep(joint, Angles(given.is_array() ? given : Value{given, given}, joint, 3.2));
    spans.push_back({std::string(joint), ends[0], ends[1]});
  }
  Require(std::ranges::count_if(
              spans, [](const equipment::JointSpan& s) { return s.first != s.last; }) <= 3,
          "at most three joints can move in one motion");
  entry = table.standard();
  return spans;
}

template <class Read>
void EachEntry(Value& entries, std::string_view what, const Read& read) {
  Require(entries.size() <= kMostPlates, "a pattern has at most ", kMostPlates, " ", what,
          "s, not ", entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Value& entry = entries[i];
    About(Text(what, " ", entry.contains("name") ? Shown(entry["name"]) : Text(i + 1)),
          [&] { read(entry); });
  }
}

}  // namespace

equipment::Pattern ReadPattern(Value& armour, const Reader& reader) {
  Require(!armour["plates"].empty() || !armour["mail"].empty(), "it has no [[plates]] and no mail");
  equipment::Pattern pattern{.spec = Filled<body::SuitSpec>(armour)};
  armour["mail"] = pattern.mail = About("mail", [&] { return Segments(armour["mail"], "mail"); });
  EachEntry(armour["plates"], "plate", [&](Value& entry) {
    pattern.plates.push_back(
        ReadPlate(entry, NamesOf(pattern.plates, &equipment::PlatePattern::name), reader));
  });
  EachEntry(armour["motions"], "motion",
            [&](Value& entry) { pattern.motions.push_back(ReadMotion(entry)); });
  return pattern;
}

}  // namespace thew::io
