#include "physics/scenery.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>

namespace thew {
namespace {

constexpr double kTiledReach = 3000.0;  ///< m to the rim of a ground that has patches.
// Resistance to spinning and rolling, m, for soft ground, whose settings outrank those of flesh.
constexpr double kFleshTwist = 0.015;
constexpr double kFleshRoll = 0.012;

constexpr double kTileDepth = 2.0;
constexpr double kFieldBase = 0.2;        ///< m of solid under a field's lowest point.
constexpr double kShellThickness = 0.1;   ///< m behind each triangle of a mesh that is not convex.
constexpr double kSmallestArea = 1e-7;    ///< m².
constexpr double kPlatformInertia = 1e8;  ///< kg, so that nothing it carries can move it.

std::string Name(const char* kind, std::size_t index) { return kind + std::to_string(index); }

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

Vec3 AreaOf(const Solid& mesh, const Triangle& triangle) {
  const Vec3& first = mesh.vertices[triangle[0]];
  return 0.5 * (mesh.vertices[triangle[1]] - first).cross(mesh.vertices[triangle[2]] - first);
}

/// MuJoCo collides only convex shapes. A mesh that is not one becomes a prism for each triangle.
std::vector<std::vector<double>> ConvexParts(const Solid& mesh) {
  const auto faces_out = [&](const Triangle& triangle) {
    const Vec3 normal = AreaOf(mesh, triangle).normalized();
    const auto [least, most] = std::ranges::minmax(
        mesh.vertices, {}, [&](const Vec3& vertex) { return normal.dot(vertex); });
    return normal.dot(most - mesh.vertices[triangle[0]]) < 1e-6 && normal.dot(most - least) > 1e-4;
  };
  std::vector<std::vector<double>> parts;
  const auto add = [&](const Vec3& vertex) {
    parts.back().insert(parts.back().end(), vertex.begin(), vertex.end());
  };
  const bool closed = mesh.triangles.size() + 4 == 2 * mesh.vertices.size();
  if (closed && std::ranges::all_of(mesh.triangles, faces_out)) {
    parts.emplace_back();
    std::ranges::for_each(mesh.vertices, add);
    return parts;
  }
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 area = AreaOf(mesh, triangle);
    if (area.norm() < kSmallestArea) continue;
    parts.emplace_back();
    for (const int corner : triangle) {
      add(mesh.vertices[corner]);
      add(mesh.vertices[corner] - kShellThickness * area.normalized());
    }
  }
  return parts;
}

void WriteField(Xml& xml, const std::string& name, const Solid& field) {
  // MuJoCo reads rows along x, from the greatest y down, and scales them to run from 0 to 1.
  const Matrix rows = field.heights.transpose().colwise().reverse();
  const double range = std::max(rows.maxCoeff() - rows.minCoeff(), 1e-6);
  xml.Open("hfield").Set("name", name).Set("nrow", std::to_string(rows.rows()));
  xml.Set("ncol", std::to_string(rows.cols()));
  xml.Numbers("size", field.half_size.x(), field.half_size.y(), range,
              std::max(rows.minCoeff(), 0.0) + kFieldBase);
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

/// Boxes that meet edge to edge, so that a patch lies flush and has nothing firmer under it.
void WriteTiles(Xml& xml, const Terrain& terrain) {
  const auto edges = [&](int axis, const auto& counts) {
    std::set<double> found{-kTiledReach, kTiledReach};
    for (const GroundPatch& patch : terrain.patches()) {
      if (!counts(patch)) continue;
      for (const double edge : {patch.outline.min()[axis], patch.outline.max()[axis]}) {
        found.insert(std::clamp(edge, -kTiledReach, kTiledReach));
      }
    }
    return std::vector(found.begin(), found.end());
  };
  const Quat tilt = Turn(-terrain.slope(), Vec3::UnitY());
  const double stretch = 1.0 / std::cos(terrain.slope());
  const std::vector<double> xs = edges(0, [](const GroundPatch&) { return true; });
  for (std::size_t i = 1; i < xs.size(); ++i) {
    const double x = std::midpoint(xs[i - 1], xs[i]);
    const std::vector<double> ys = edges(1, [&](const GroundPatch& patch) {
      return patch.outline.min().x() < x && x < patch.outline.max().x();
    });
    for (std::size_t k = 1; k < ys.size(); ++k) {
      const double y = std::midpoint(ys[k - 1], ys[k]);
      const Vec3 size(stretch * (xs[i] - xs[i - 1]), ys[k] - ys[k - 1], kTileDepth);
      if (size.minCoeff() < 1e-6) continue;
      OpenGeom(xml, terrain, terrain.SurfaceAt({x, y}), "box").Numbers("quat", tilt);
      xml.Numbers("pos", Vec3(tilt * Vec3(stretch * x, y, -0.5 * kTileDepth)));
      xml.Numbers("size", Vec3(0.5 * size)).End();
    }
  }
}

void WriteSolid(Xml& xml, const Terrain& terrain, std::size_t index) {
  const Solid& solid = terrain.solids()[index].solid();
  const std::string name = Name("solid", index);
  const auto open = [&](const char* type, double lift) -> Xml& {
    OpenGeom(xml, terrain, solid.surface, type).Numbers("quat", Turn(solid.yaw, Vec3::UnitZ()));
    return xml.Numbers("pos", Vec3(solid.origin + lift * Vec3::UnitZ()));
  };
  if (solid.kind == Solid::Kind::kBox) {
    open("box", 0.0).Numbers("size", solid.half_size).End();
  } else if (solid.kind == Solid::Kind::kField) {
    open("hfield", solid.heights.minCoeff()).Set("hfield", name).End();
  } else {
    const std::size_t count = ConvexParts(solid).size();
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
    const Solid& solid = terrain.solids()[i].solid();
    if (solid.kind == Solid::Kind::kField) WriteField(xml, Name("solid", i), solid);
    if (solid.kind != Solid::Kind::kMesh) continue;
    std::size_t k = 0;
    for (const std::vector<double>& part : ConvexParts(solid)) {
      xml.Open("mesh").Set("name", Name("solid", i) + Name("/", k++)).Numbers("vertex", part).End();
    }
  }
  xml.Close("asset");
}

void WriteFixedScenery(Xml& xml, const Terrain& terrain) {
  xml.Literal(R"(<light name="sun" type="directional" pos="0 0 6" dir="-0.35 0.3 -1"
 diffuse="0.55 0.54 0.5" specular="0.1 0.1 0.1"/>
)");
  if (terrain.patches().empty()) {
    OpenGeom(xml, terrain, 0, "plane").Set("name", "ground").Set("size", "0 0 1");
    xml.Numbers("quat", Turn(-terrain.slope(), Vec3::UnitY())).End();
  } else {
    WriteTiles(xml, terrain);
  }
  for (std::size_t i = 0; i < terrain.solids().size(); ++i) {
    if (!terrain.solids()[i].solid().route.moves()) WriteSolid(xml, terrain, i);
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

}  // namespace thew
