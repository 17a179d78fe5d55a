#include "draw/flight_overlays.h"

#include "physics/engine.h"

namespace thew::viewer {
namespace {

constexpr double kFlowShown = 0.07;      ///< s of the air's travel.
constexpr double kPanelArrow = 4.0;      ///< m for each body weight.
constexpr double kFlameLength = 1.6;     ///< Likewise.
constexpr double kStalledAttack = 0.31;  ///< rad.

}  // namespace

void DrawAirflow(const Canvas& canvas) {
  const Colour attached(0.2F, 0.55F, 1.0F, 1.0F);
  const Colour stalled(1.0F, 0.1F, 0.05F, 1.0F);
  Sketch sketch = canvas.sketch.OnTop();
  const auto flow = [&](const Vec3& point, const Vec3& velocity, const Colour& colour) {
    if (velocity.norm() > 2.0) sketch.Arrow(point - kFlowShown * velocity, point, 0.012, colour);
  };
  for (int panel = 0; panel < canvas.figure.panel_count(); ++panel) {
    flow(
        canvas.figure.Row<3>("panel_points", panel), canvas.figure.Row<3>("panel_airflow", panel),
        std::abs(canvas.figure.Value("panel_attack", panel)) > kStalledAttack ? stalled : attached);
  }
  flow(canvas.figure.Row<3>("com"),
       canvas.figure.Row<3>("wind") - canvas.figure.Row<3>("com_velocity"), attached);
}

void DrawLift(const Canvas& canvas) {
  for (int panel = 0; panel < canvas.figure.panel_count(); ++panel) {
    const Vec3 point = canvas.figure.Row<3>("panel_points", panel);
    const Vec3 arrow =
        kPanelArrow / canvas.figure.weight() * canvas.figure.Row<3>("panel_forces", panel);
    if (arrow.norm() > 0.05)
      canvas.sketch.OnTop().Arrow(point, point + ClampLength(arrow, 3.0), 0.018,
                                  {1.0F, 0.6F, 0.1F, 1.0F});
  }
}

/// Each vent has a flame, which points away from its force.
void DrawDarkfire(const Canvas& canvas) {
  for (int vent = 0; canvas.figure.Row<6>("darkfire_vents", vent).allFinite(); ++vent) {
    const Vec6 row = canvas.figure.Row<6>("darkfire_vents", vent);
    const Vec3 flame = -kFlameLength / canvas.figure.weight() * row.tail<3>();
    canvas.sketch.OnTop().Arrow(row.head<3>(), row.head<3>() + flame, 0.02,
                                {0.55F, 0.1F, 0.9F, 0.85F});
  }
  const std::vector<double> most = canvas.HighestBySegment(
      [&](int joint) { return std::abs(canvas.figure.Value("darkfire_torque", joint)); });
  canvas.EachShape([&](mjvGeom& shape, int segment) {
    if (most[segment] > 0.0)
      Tint(shape, {0.55F, 0.1F, 0.9F, shape.rgba[3]},
           std::min(most[segment] / canvas.figure.weight(), 0.8));
  });
}

void DrawCraters(const Canvas& canvas) {
  for (int i = 0; canvas.figure.Row<3>("craters", i).allFinite(); ++i) {
    const Vec3 centre = canvas.figure.Row<3>("craters", i);
    const auto ground = canvas.cast.TraceScenery({centre + 0.1 * Vec3::UnitZ(), -Vec3::UnitZ()});
    const Vec3 normal = ground ? ground->normal : Vec3::UnitZ();
    canvas.sketch.Rod(centre, centre + 0.002 * normal, physics::Crater::kRadius,
                      {0.12F, 0.1F, 0.09F, 1.0F});
  }
}

}  // namespace thew::viewer
