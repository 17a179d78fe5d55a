#include "draw/armour_overlays.h"

#include <algorithm>
#include <vector>

namespace thew::viewer {
namespace {

constexpr double kAmpleGap = 0.008;  ///< m.
constexpr double kPlainDent = 0.004;

/// Calls `visit(shape, plate)` for each facet.
template <class Visit>
void EachFacet(const Canvas& canvas, const Visit& visit) {
  canvas.EachShape([&](mjvGeom& shape, int) {
    if (const int plate = canvas.cast.PlateOfGeom(shape.objid); plate >= 0) visit(shape, plate);
  });
}

}  // namespace

void DrawCoverage(const Canvas& canvas) {
  const Role& role = canvas.figure.role();
  if (role.plates.empty() && role.mailed.empty()) return;
  canvas.EachShape([&](mjvGeom& shape, int segment) {
    if (canvas.cast.PlateOfGeom(shape.objid) >= 0) return;
    const bool mailed = std::ranges::find(role.mailed, segment) != role.mailed.end();
    Tint(shape, {1.0F, mailed ? 0.7F : 0.1F, 0.1F, shape.rgba[3]}, 0.9);
  });
}

void DrawClearances(const Canvas& canvas) {
  const mjModel* model = canvas.cast.model();
  mjData* data = canvas.cast.data();
  std::vector<std::ptrdiff_t> geoms;
  canvas.EachShape([&](mjvGeom& shape, int) { geoms.push_back(shape.objid); });
  const auto weld = [&](std::ptrdiff_t geom) {
    return model->body_weldid[model->geom_bodyid[geom]];
  };
  EachFacet(canvas, [&](mjvGeom& shape, int) {
    const std::ptrdiff_t own = shape.objid;
    double gap = kAmpleGap;
    for (const std::ptrdiff_t other : geoms) {
      const Vec3 apart = Vec3(data->geom_xpos + 3 * own) - Vec3(data->geom_xpos + 3 * other);
      if (gap <= 0.0 || weld(own) == weld(other) ||
          apart.norm() > model->geom_rbound[own] + model->geom_rbound[other] + gap)
        continue;
      gap = std::min(
          gap, mj_geomDistance(model, data, shape.objid, static_cast<int>(other), gap, nullptr));
    }
    const auto room = static_cast<float>(std::max(gap, 0.0) / kAmpleGap);
    Tint(shape, {1.0F - room * room, std::min(3.0F * room, 0.85F), 0.15F, shape.rgba[3]}, 0.8);
  });
  const Vec6 chafe = canvas.figure.Row<6>("chafe");
  canvas.sketch.OnTop().Ball(chafe.tail<3>(), 0.012, {1.0F, 0.1F, 0.8F, 1.0F});
}

void DrawStrapLoads(const Canvas& canvas) {
  EachFacet(canvas, [&](mjvGeom& shape, int plate) {
    const double bears =
        canvas.figure.role().strap_strength * canvas.figure.Row<4>("plate_condition", plate)[0];
    const double share = canvas.figure.Row<2>("plate_loads", plate)[1] / bears;
    if (share > 0.0)
      Tint(shape, {0.2F, 0.4F, 1.0F, shape.rgba[3]}, std::sqrt(std::min(share, 1.0)));
  });
}

void DrawDamage(const Canvas& canvas) {
  const mjModel& model = *canvas.cast.model();
  std::vector<int> firsts(canvas.figure.role().plates.size() + 1);
  EachFacet(canvas, [&](mjvGeom&, int plate) { ++firsts[plate + 1]; });
  for (std::size_t i = 1; i < firsts.size(); ++i) firsts[i] += firsts[i - 1];
  EachFacet(canvas, [&](mjvGeom& shape, int plate) {
    const Eigen::Vector4d condition = canvas.figure.Row<4>("plate_condition", plate);
    const double weakened = std::min(condition[1] + 0.3 * condition[2] + 0.5 * condition[3], 1.0);
    if (weakened > 0.0) Tint(shape, {0.55F, 0.25F, 0.05F, shape.rgba[3]}, 0.8 * weakened);
    const int facet = shape.objid - model.body_geomadr[model.geom_bodyid[shape.objid]];
    const double dent = canvas.figure.Value("dents", firsts[plate] + facet);
    if (dent > 0.0)
      Tint(shape, {0.9F, 0.1F, 0.05F, shape.rgba[3]}, std::min(0.3 + dent / kPlainDent, 1.0));
  });
}

}  // namespace thew::viewer
