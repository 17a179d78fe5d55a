#include "world/effects/drag.h"

#include <algorithm>

namespace thew::world {

void FindGroundDrag(const body::Body& body, const body::Dynamics& model,
                    const sense::ContactSensors& sensors, const physics::Terrain& terrain,
                    double time, Matrix& forces) {
  forces.setZero();
  if (std::ranges::none_of(terrain.surfaces(),
                           [](const physics::Surface& s) { return s.drag > 0.0; }))
    return;
  for (int link = 0; link < forces.rows(); ++link) {
    if (sensors.ground_force.row(link).isZero(0.0)) continue;
    const auto outline = sensors.ground_outline.row(link);
    Vec3 point = 0.5 * (outline.head<3>() + outline.tail<3>());
    point.z() = outline[2];
    const physics::Spot spot = terrain.Floor(point, time, true);
    const physics::Surface& surface = terrain.surfaces()[spot.surface];
    if (surface.sink == 0.0) continue;
    // A contact's point lies half way down the overlap.
    const double sunk = std::clamp(-2.0 * spot.plane.HeightOf(point) / surface.sink, 0.0, 1.0);
    forces.row(link) = -sunk * surface.drag * body.skeleton.links[link].mass *
                       (model.Velocity(link, model.Centre(link)) - spot.velocity);
  }
}

}  // namespace thew::world
