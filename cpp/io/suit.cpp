#include "io/suit.h"

#include <algorithm>

#include "io/parameters.h"
#include "io/parts.h"
#include "io/pattern.h"
#include "io/presets.h"

namespace thew::io {
namespace {

constexpr int kMostFacets = 1024;
using FacetRow = Eigen::Matrix<double, 12, 1>;

equipment::SuitPiece ReadPiece(const Value& entry, const Names& earlier, const Reader& reader) {
  const Table table(
      entry, {"name", "segment", "anchor", "on", "material", "straps", "mail", "follows", "pivot",
              "axis", "facets", "thickness", "ratio", "lift", "gap"});
  const physics::Skeleton& skeleton = HumanBody().skeleton;
  const Names segments = NamesOf(skeleton.links, &physics::Link::name);
  const auto maybe = [&](std::string_view key, const Names& valid) {
    return table[key] == Value("") ? "" : OneOf(table[key], key, valid);
  };
  equipment::SuitPiece piece{
      .name = CheckedName(Name(table["name"], "name"), "plate"),
      .segment = OneOf(table["segment"], "segment", segments),
      .anchor = OneOf(table["anchor"], "anchor", segments),
      .on = maybe("on", earlier),
      .follows = maybe("follows", NamesOf(skeleton.axes, &physics::Axis::name)),
      .thickness = Number(table["thickness"], "thickness"),
      .material = Filled<physics::Material>(ReadMaterial(table["material"], reader)),
      .straps = Integer(table["straps"], "straps", 1, 16),
      .mail = Flag(table["mail"], "mail"),
      .ratio = Number(table["ratio"], "ratio"),
      .lift = Number(table["lift"], "lift"),
      .gap = Number(table["gap"], "gap")};
  Require(std::ranges::count(earlier + segments, piece.name) == 0, "the name ", Quoted(piece.name),
          " is taken");
  const Vector axis = Numbers(table["axis"], "axis", {0, 3});
  const Vector pivot = Numbers(table["pivot"], "pivot", {static_cast<int>(axis.size())});
  if (axis.size() > 0) piece.hinge = {pivot, axis};
  const Matrix facets = Rows(table["facets"], "facets", FacetRow::RowsAtCompileTime);
  Require(facets.rows() <= kMostFacets, "a plate has at most ", kMostFacets, " facets");
  for (const auto& row : facets.rowwise())
    piece.facets.push_back(
        {{row.segment<3>(0), row.segment<3>(3), row.segment<3>(6), row.segment<3>(9)}});
  return piece;
}

Value TableOf(const equipment::SuitPiece& piece) {
  Value facets = Value::array();
  for (const auto& [corners] : piece.facets)
    facets.push_back(
        ToValue((FacetRow() << corners[0], corners[1], corners[2], corners[3]).finished()));
  return {{"name", piece.name},
          {"segment", piece.segment},
          {"anchor", piece.anchor},
          {"on", piece.on},
          {"thickness", piece.thickness},
          {"material", ValuesOf(piece.material)},
          {"straps", piece.straps},
          {"mail", piece.mail},
          {"follows", piece.follows},
          {"ratio", piece.ratio},
          {"pivot", piece.hinge ? ToValue(piece.hinge->pivot) : Value::array()},
          {"axis", piece.hinge ? ToValue(piece.hinge->axis) : Value::array()},
          {"facets", std::move(facets)},
          {"lift", piece.lift},
          {"gap", piece.gap}};
}

Value PlateCondition(const Value& given, const Value& piece) {
  Table table(given, {"straps", "crack", "holes", "buckled", "dents"});
  const auto facets = static_cast<int>(piece["facets"].size());
  table.Read("straps", piece["straps"], Integer, 0, piece["straps"].get<int>());
  table.Read("crack", 0.0, Within, 0.0, 1.0, "");
  table.Read("holes", 0, Integer, 0, 1'000'000'000);
  table.Read("buckled", false, Flag);
  const Vector dents = table.Read("dents", ToValue(Vector::Zero(facets).eval()), Numbers,
                                  std::initializer_list<int>{facets});
  Require(dents.minCoeff() >= 0.0 && dents.maxCoeff() <= equipment::ArmourState::kDeepestDent,
          "dents must be from 0 to ", equipment::ArmourState::kDeepestDent, " m deep");
  return table.standard();
}

}  // namespace

equipment::FinishedSuit ReadFit(Value& fit, const Reader& reader) {
  const Table table(fit, {"build", "mail", "pieces"});
  const Value entries = table.Or("pieces", Value::array());
  Require(Listed(entries, "pieces").size() <= 2 * kMostPlates, "a suit has at most ",
          2 * kMostPlates, " pieces");
  equipment::FinishedSuit suit;
  for (const Value& entry : entries) {
    suit.pieces.push_back(About(Text("piece ", suit.pieces.size() + 1), [&] {
      return ReadPiece(entry, NamesOf(suit.pieces, &equipment::SuitPiece::name), reader);
    }));
  }
  const Value areas =
      Keyed(table["mail"], NamesOf(HumanBody().skeleton.links, &physics::Link::name), "segment");
  for (const auto& [segment, area] : areas.items())
    suit.mail.emplace_back(segment, Number(area, segment));
  const Table build(table["build"], {"label", "values"});
  fit = FitOf(
      suit,
      ReadPreset("build", Preset{Name(build["label"], "label"), build["values"]}.Stored(), reader)
          .Stored());
  return suit;
}

Value FitOf(const equipment::FinishedSuit& suit, const Value& build) {
  Value fit{{"build", build}, {"mail", Value::object()}, {"pieces", Value::array()}};
  for (const auto& [segment, area] : suit.mail) fit["mail"][segment] = area;
  for (const equipment::SuitPiece& piece : suit.pieces) fit["pieces"].push_back(TableOf(piece));
  return fit;
}

sim::SuitCondition ReadCondition(Value& condition, const Value& fit) {
  Require(!fit.empty() || condition.empty(), "only a suit has one; give fitted_to");
  const Value none = Value::array();
  const Value& pieces = fit.empty() ? none : fit["pieces"];
  const Table table(
      condition,
      NamesOf(pieces,
              [](const Value& piece) -> std::string_view { return Name(piece["name"], "name"); }),
      "plate");
  condition = Value::object();
  Matrix plates(pieces.size(), 4);
  std::vector<double> dents;
  for (int i = 0; i < plates.rows(); ++i) {
    const std::string name = pieces[i]["name"];
    const Value own =
        About(name, [&] { return PlateCondition(table.Or(name, Value::object()), pieces[i]); });
    if (table.Has(name) && own != PlateCondition(Value::object(), pieces[i])) condition[name] = own;
    plates.row(i) << own["straps"].get<double>(), own["crack"].get<double>(),
        own["holes"].get<double>(), own["buckled"].get<bool>() ? 1.0 : 0.0;
    for (const Value& dent : own["dents"]) dents.push_back(dent);
  }
  return {plates, Vector::Map(dents.data(), std::ssize(dents))};
}

Value ConditionOf(const sim::SuitCondition& condition, const body::Body& body) {
  Value table = Value::object();
  for (int i = 0; i < body.plate_count(); ++i) {
    const physics::Plate& plate = body.armour->plating.plates[i];
    const auto row = condition.plates.row(i);
    table[plate.name] = {
        {"straps", static_cast<int>(row[equipment::ArmourState::kStraps])},
        {"crack", row[equipment::ArmourState::kCrack]},
        {"holes", static_cast<std::int64_t>(row[equipment::ArmourState::kHoles])},
        {"buckled", row[equipment::ArmourState::kBuckled] > 0.0},
        {"dents", ToValue(condition.dents.segment(plate.first_facet, std::ssize(plate.facets)))}};
  }
  return table;
}

}  // namespace thew::io
