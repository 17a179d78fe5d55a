#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "bindings/bindings.h"
#include "physics/rigid.h"
#include "physics/terrain/terrain.h"

namespace thew {
namespace {

std::shared_ptr<Terrain> MakeTerrain(const std::vector<Fields>& surface_fields, double slope,
                                     const std::vector<std::tuple<Vec2, Vec2, int>>& outlines,
                                     const std::vector<std::pair<IndexedSolid, int>>& placed) {
  std::vector<Surface> surfaces;
  surfaces.reserve(surface_fields.size());
  for (const Fields& fields : surface_fields)
    surfaces.push_back(FromFields<Surface>(fields, "surface"));
  std::vector<GroundPatch> patches;
  patches.reserve(outlines.size());
  for (const auto& [low, high, surface] : outlines) patches.push_back({{low, high}, surface});
  std::vector<IndexedSolid> solids;
  solids.reserve(placed.size());
  for (const auto& [indexed, surface] : placed) {
    solids.emplace_back(indexed).SetSurface(surface);
  }
  return std::make_shared<Terrain>(std::move(surfaces), slope, std::move(patches),
                                   std::move(solids));
}

void BindSolid(py::module_& module) {
  py::class_<IndexedSolid>(module, "Solid")
      .def_static("box",
                  [](const Vec3& centre, double yaw, bool seen, const Vec3& size,
                     const Vec3& velocity, const Vec3& travel, double period) {
                    return IndexedSolid(
                        {.seen = seen,
                         .route = {.velocity = velocity, .travel = travel, .period = period},
                         .origin = centre,
                         .yaw = yaw,
                         .half_size = 0.5 * size});
                  })
      .def_static("field",
                  [](const Vec3& origin, double yaw, bool seen, const Vec2& size, Matrix heights) {
                    return IndexedSolid({.kind = Solid::Kind::kField,
                                         .seen = seen,
                                         .origin = origin,
                                         .yaw = yaw,
                                         .half_size = {0.5 * size.x(), 0.5 * size.y(), 0.0},
                                         .heights = std::move(heights)});
                  })
      .def_static("mesh", [](const Vec3& origin, double yaw, bool seen, std::vector<Vec3> vertices,
                             std::vector<Triangle> triangles) {
        return IndexedSolid({.kind = Solid::Kind::kMesh,
                             .seen = seen,
                             .origin = origin,
                             .yaw = yaw,
                             .vertices = std::move(vertices),
                             .triangles = std::move(triangles)});
      });
}

}  // namespace

void BindPhysics(py::module_& module) {
  py::register_exception<SimulationError>(module, "SimulationError", PyExc_RuntimeError);
  BindParameters<Surface>(module, "surface");
  BindSolid(module);
  py::class_<Terrain, std::shared_ptr<Terrain>>(module, "Terrain")
      .def(py::init(&MakeTerrain))
      .def("with_models",
           [](const Terrain& terrain, const std::vector<std::shared_ptr<Rigid>>& models) {
             Sceneries sceneries;
             for (const std::shared_ptr<Rigid>& model : models) {
               if (model->attachment) sceneries.push_back(model->attachment->scenery);
             }
             return std::make_shared<Terrain>(terrain.With(std::move(sceneries)));
           })
      .def("level", [](const Terrain& terrain, const Vec3& point, double time) {
        Require(point.allFinite() && std::isfinite(time), "the place and the time must be finite");
        return terrain.Floor(point, time, true).plane.point.z();
      });
}

}  // namespace thew
