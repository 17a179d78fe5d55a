#include "io/terrain.h"

#include <array>

#include "io/presets.h"

namespace thew::io {
namespace {

constexpr int kMostSteps = 500;
constexpr double kSteepestRamp = 1.3;  ///< rad.

Vector Sizes(const Value& value, std::string_view field, int count) {
  Vector sizes = Numbers(value, field, {count});
  for (const double size : sizes) Positive(size, "each size");
  return sizes;
}

/// A box on the base of a piece, with its centre `ahead` of that piece's position.
physics::IndexedSolid BoxOn(physics::Solid base, double ahead, const Vec3& size) {
  base.origin += Vec3(ahead * std::cos(base.yaw), ahead * std::sin(base.yaw), 0.5 * size.z());
  base.half_size = 0.5 * size;
  return physics::IndexedSolid(std::move(base));
}

using Solids = std::vector<physics::IndexedSolid>;

Solids ReadBox(Table& table, physics::Solid base) {
  return {BoxOn(std::move(base), 0.0, table.Need("size", Sizes, 3))};
}

Solids ReadPlatform(Table& table, physics::Solid base) {
  base.route = {.velocity = table.Read("velocity", {0, 0}, Position),
                .travel = table.Read("travel", {0, 0}, Position),
                .period = table.Read("period", 4.0, Positive)};
  return ReadBox(table, std::move(base));
}

Solids ReadStairs(Table& table, physics::Solid base) {
  const physics::Solid foot = std::move(base);
  const int steps = table.Need("steps", Integer, 1, kMostSteps);
  const double rise = table.Read("rise", 0.17, Positive);
  const double tread = table.Read("tread", 0.29, Positive);
  const double width = table.Read("width", 2.0, Positive);
  const double landing = table.Read("landing", 1.5, Positive);
  Solids solids;
  for (int i = 0; i < steps; ++i) {
    const double length = i + 1 < steps ? tread : landing;
    solids.push_back(BoxOn(foot, i * tread + 0.5 * length, {length, width, (i + 1) * rise}));
  }
  return solids;
}

Solids ReadRamp(Table& table, physics::Solid base) {
  const double slope = table.Need("slope", Number);
  Require(slope > 0.0 && slope <= kSteepestRamp, "slope is in radians, above 0 and at most ",
          kSteepestRamp, ", not ", slope);
  const double length = table.Need("length", Positive);
  const double width = table.Read("width", 2.0, Positive);
  base.kind = physics::Solid::Kind::kMesh;
  for (const double y : {-0.5 * width, 0.5 * width})
    base.vertices.insert(base.vertices.end(),
                         {{0.0, y, 0.0}, {length, y, 0.0}, {length, y, length * std::tan(slope)}});
  base.triangles = {{0, 1, 2}, {3, 5, 4}, {0, 2, 5}, {0, 5, 3},
                    {1, 4, 5}, {1, 5, 2}, {0, 3, 4}, {0, 4, 1}};
  return {physics::IndexedSolid(std::move(base))};
}

Solids ReadHeightField(Table& table, physics::Solid base) {
  base.kind = physics::Solid::Kind::kField;
  base.heights = table.Need("heights", Rows, 0);
  base.half_size.head<2>() = 0.5 * table.Need("size", Sizes, 2);
  return {physics::IndexedSolid(std::move(base))};
}

Solids ReadMesh(Table& table, physics::Solid base) {
  base.kind = physics::Solid::Kind::kMesh;
  const Matrix vertices = table.Need("vertices", Rows, 3);
  for (const auto& vertex : vertices.rowwise()) base.vertices.emplace_back(vertex);
  Rows(table["triangles"], "triangles", 3);
  for (const Value& row : table.Keep("triangles", table["triangles"])) {
    for (const Value& corner : row) {
      Require(corner.is_number_integer(), "triangles must be rows of 3 whole numbers");
      Require(corner >= 0 && corner < vertices.rows(), "there is no vertex ", corner,
              ": they count from 0");
    }
    base.triangles.push_back({row[0].get<int>(), row[1].get<int>(), row[2].get<int>()});
  }
  return {physics::IndexedSolid(std::move(base))};
}

struct TerrainKind {
  std::string_view name;
  Names needed;
  Names optional;
  Solids (*read)(Table& table, physics::Solid base) = nullptr;  ///< Null for a patch.
};

const TerrainKind& KindOfTerrain(const Value& name) {
  static const std::array<TerrainKind, 7> kinds{{
      {"Patch", {"surface", "position", "size"}},
      {"Box", {"size"}, {}, ReadBox},
      {"Platform", {"size"}, {"velocity", "travel", "period"}, ReadPlatform},
      {"Stairs", {"steps"}, {"rise", "tread", "width", "landing"}, ReadStairs},
      {"Ramp", {"length", "slope"}, {"width"}, ReadRamp},
      {"HeightField", {"heights", "size"}, {}, ReadHeightField},
      {"Mesh", {"vertices", "triangles"}, {}, ReadMesh},
  }};
  return kinds[Choose(Name(name, "kind of terrain"), kinds, "kind of terrain", &TerrainKind::name)];
}

}  // namespace

sim::TerrainDef ReadTerrain(Value& piece, const Reader& reader) {
  Require(piece.contains("kind"), "kind is missing");
  const TerrainKind& kind = KindOfTerrain(piece["kind"]);
  const Names common =
      kind.read != nullptr ? Names{"kind", "position", "facing", "surface", "seen"} : Names{"kind"};
  Table table(piece, common + kind.needed + kind.optional, Text(kind.name, " field"));
  for (const std::string_view key : kind.needed)
    Require(table.Has(key), kind.name, " needs a ", key);
  table.Keep("kind", kind.name);
  sim::TerrainDef terrain;
  About(kind.name, [&] {
    if (kind.read == nullptr || !table.Or("surface", {}).is_null()) {
      const Preset surface = ReadPreset("surface", table["surface"], reader);
      table.Keep("surface", surface.Stored());
      terrain.surface = SurfaceOf(surface);
    }
    if (kind.read == nullptr) {
      const Vec2 middle = table.Need("position", Pair);
      const Vec2 half = 0.5 * table.Need("size", Sizes, 2);
      terrain.patch.emplace(middle - half, middle + half);
    } else {
      terrain.solids = kind.read(table, {.seen = table.Read("seen", true, Flag),
                                         .origin = table.Read("position", {0, 0}, Position),
                                         .yaw = table.Read("facing", 0.0, Radians)});
    }
  });
  piece = table.standard();
  return terrain;
}

}  // namespace thew::io
