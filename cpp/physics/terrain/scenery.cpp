#include "physics/terrain/scenery.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/errors.h"
#include "physics/terrain/ground.h"

namespace thew::physics {
namespace {

// Resistance to spinning and rolling, m, for soft ground, whose settings outrank those of flesh.
constexpr double kFleshTwist = 0.015;
constexpr double kFleshRoll = 0.012;

constexpr double kPlatformInertia = 1e8;  ///< kg, so that nothing it carries can move it.

std::string Name(const char* kind, std::size_t index) { return Text(kind, index); }

void WriteMaterial(Xml& xml, const std::string& name, const Surface& surface) {
  const Vec3 colour(surface.red, surface.green, surface.blue);
  xml.Open("texture").Set("name", name).Set("type", "2d").Set("builtin", "flat");
  xml.Numbers("rgb1", colour).Numbers("markrgb", Vec3(0.72 * colour));
  if (surface.speckle > 0.0) {
    xml.Set("mark", "random").Numbers("random", surface.speckle);
    xml.Set("width", "48").Set("height", "48").End();
  } else {
    // A joint is one texel wide, so a long tile needs more of them along its length.
    const double shape = surface.tile_length / surface.tile_width;
    const double texels = std::clamp(11.0 * shape, 48.0, 512.0);
    xml.Set("mark", "edge").Numbers("width", std::round(texels));
    xml.Numbers("height", std::round(std::clamp(texels / shape, 8.0, 512.0))).End();
  }
  xml.Open("material").Set("name", name).Set("texture", name).Set("texuniform", "true");
  xml.Numbers("texrepeat", 2.0 / surface.tile_length, 2.0 / surface.tile_width);
  xml.Numbers("specular", surface.gloss).Numbers("reflectance", surface.gloss).End();
}

void WriteHull(Xml& xml, const std::string& name, const std::vector<Vec3>& vertices) {
  std::vector<double> numbers;
  for (const Vec3& vertex : vertices) numbers.insert(numbers.end(), vertex.begin(), vertex.end());
  xml.Open("mesh").Set("name", name).Numbers("vertex", numbers).End();
}

void WriteField(Xml& xml, const std::string& name, const IndexedSolid& indexed) {
  const Solid& field = indexed.solid();
  // MuJoCo reads rows along x, from the greatest y down, and scales them to run from 0 to 1.
  const Matrix rows = field.heights.transpose().colwise().reverse();
  const double range = std::max(rows.maxCoeff() - rows.minCoeff(), 1e-6);
  xml.Open("hfield").Set("name", name).Set("nrow", std::to_string(rows.rows()));
  xml.Set("ncol", std::to_string(rows.cols()));
  xml.Numbers("size", field.half_size.x(), field.half_size.y(), range,
              rows.minCoeff() - indexed.field_base());
  xml.Numbers("elevation", std::vector(rows.data(), rows.data() + rows.size())).End();
}

Xml& OpenGeom(Xml& xml, const Terrain& terrain, int index, const char* type) {
  const Surface& surface = terrain.surfaces()[index];
  xml.Open("geom")
      .Set("class", "scenery")
      .Set("type", type)
      .Set("material", Name("surface", index));
  xml.Numbers("friction", surface.friction, kFleshTwist, kFleshRoll)
      .Numbers("solref", surface.softness, 1.0);
  if (surface.sink > 0.0) {
    // It outranks flesh, so that all of a body sinks, and it firms up only near its full depth.
    xml.Set("priority", "2").Set("condim", "6");
    xml.Numbers("solimp", 0.02, 0.95, surface.sink, 0.9, 4.0);
  }
  return xml;
}

void WriteTiles(Xml& xml, const Terrain& terrain, const std::vector<Tile>& tiles) {
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const Tile& tile = tiles[i];
    OpenGeom(xml, terrain, tile.surface, tile.vertices.empty() ? "box" : "mesh");
    xml.Numbers("quat", tile.rotation).Numbers("pos", tile.centre);
    if (tile.vertices.empty()) {
      xml.Numbers("size", tile.half_size).End();
    } else {
      xml.Set("mesh", Name("tile", i)).End();
    }
  }
}

void WritePrimitive(Xml& xml, const Terrain& terrain, const Solid& solid) {
  static constexpr auto kTypes =
      std::to_array({"plane", "hfield", "sphere", "capsule", "ellipsoid", "cylinder", "box"});
  OpenGeom(xml, terrain, solid.surface, kTypes.at(solid.primitive));
  xml.Numbers("quat", Quat(solid.tilt)).Numbers("pos", solid.origin);
  xml.Numbers("size", solid.half_size).End();
}

void WriteSolid(Xml& xml, const Terrain& terrain, std::size_t index) {
  const Solid& solid = terrain.solids()[index].solid();
  const std::string name = Name("solid", index);
  const auto open = [&](const char* type, double lift) -> Xml& {
    OpenGeom(xml, terrain, solid.surface, type).Numbers("quat", Turn(solid.yaw, Vec3::UnitZ()));
    return xml.Numbers("pos", Vec3(solid.origin + lift * Vec3::UnitZ()));
  };
  if (solid.kind == Solid::Kind::kPrimitive) {
    WritePrimitive(xml, terrain, solid);
  } else if (solid.kind == Solid::Kind::kBox) {
    open("box", 0.0).Numbers("size", solid.half_size).End();
  } else if (solid.kind == Solid::Kind::kField) {
    open("hfield", solid.heights.minCoeff()).Set("hfield", name).End();
  } else {
    const std::size_t count = std::max<std::size_t>(terrain.solids()[index].mesh().shell.size(), 1);
    for (std::size_t k = 0; k < count; ++k)
      open("mesh", 0.0).Set("mesh", name + Name("/", k)).End();
  }
}

}  // namespace

void WriteAssets(Xml& xml, const Terrain& terrain) {
  xml.Literal(R"(<asset>
<texture type="skybox" builtin="gradient" rgb1="0.5 0.64 0.82" rgb2="1 1 1" width="32"/>
)");
  for (std::size_t i = 0; i < terrain.surfaces().size(); ++i) {
    WriteMaterial(xml, Name("surface", i), terrain.surfaces()[i]);
  }
  for (std::size_t i = 0; i < terrain.solids().size(); ++i) {
    const IndexedSolid& each = terrain.solids()[i];
    const std::string name = Name("solid", i);
    if (each.solid().lent) continue;
    if (each.solid().kind == Solid::Kind::kField) WriteField(xml, name, each);
    if (each.solid().kind != Solid::Kind::kMesh) continue;
    const std::vector<Polytope>& shell = each.mesh().shell;
    if (shell.empty()) WriteHull(xml, name + Name("/", 0), each.mesh().vertices);
    for (std::size_t k = 0; k < shell.size(); ++k)
      WriteHull(xml, name + Name("/", k), shell[k].vertices);
  }
  const std::vector<Tile> tiles = TilesOf(terrain);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    if (!tiles[i].vertices.empty()) WriteHull(xml, Name("tile", i), tiles[i].vertices);
  }
  xml.Close("asset");
}

void WriteFixedScenery(Xml& xml, const Terrain& terrain) {
  xml.Literal(R"(<light name="sun" type="directional" pos="0 0 6" dir="-0.35 0.3 -1"
 diffuse="0.55 0.54 0.5" specular="0.1 0.1 0.1"/>
)");
  const std::vector<Tile> tiles = TilesOf(terrain);
  if (tiles.empty()) {
    OpenGeom(xml, terrain, 0, "plane").Set("name", "ground").Set("size", "0 0 1");
    xml.Numbers("quat", Turn(-terrain.slope(), Vec3::UnitY())).End();
  } else {
    WriteTiles(xml, terrain, tiles);
  }
  for (std::size_t i = 0; i < terrain.solids().size(); ++i) {
    const Solid& solid = terrain.solids()[i].solid();
    if (!solid.route.moves() && !solid.lent) WriteSolid(xml, terrain, i);
  }
}

void WriteMovingScenery(Xml& xml, const Terrain& terrain) {
  for (std::size_t i = 0; i < terrain.solids().size(); ++i) {
    const Route& route = terrain.solids()[i].solid().route;
    if (!route.moves()) continue;
    xml.Open("body").Set("name", Name("/route", i));
    xml.Numbers("user", route.velocity, route.travel, route.period).Children();
    xml.Literal("<inertial pos=\"0 0 0\" mass=\"1\" diaginertia=\"1 1 1\"/>\n");
    for (int axis = 0; axis < 3; ++axis) {
      xml.Open("joint").Set("type", "slide").Numbers("axis", Vec3(Vec3::Unit(axis)));
      xml.Numbers("armature", kPlatformInertia).End();
    }
    WriteSolid(xml, terrain, i);
    xml.Close("body");
  }
}

}  // namespace thew::physics
