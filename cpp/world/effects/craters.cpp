#include "world/effects/craters.h"

namespace thew::world {

void BreakGround(const TickContext& context, int index) {
  const body::Body& body = *context.scene.characters[index].body;
  const physics::Terrain& terrain = *context.scene.environment.terrain;
  CharacterState& character = context.state.characters[index];
  const double weakest =
      std::ranges::min(terrain.surfaces(), {}, &physics::Surface::bearing).bearing;
  for (int link = 0; link < character.strain.rows(); ++link) {
    // The strain has a short lag, so the ring of a contact counts for little.
    const double force = character.strain(link, 0) * body.bare_mass * kEarthGravity;
    if (force <= weakest || character.sensors.ground_force.row(link).isZero(0.0)) continue;
    const auto outline = character.sensors.ground_outline.row(link);
    const Vec3 point = 0.5 * (outline.head<3>() + outline.tail<3>());
    const physics::Spot spot = terrain.Floor(point, context.state.time(), true);
    const double bearing = terrain.surfaces()[spot.surface].bearing;
    const bool broken = std::ranges::any_of(context.state.characters, [&](const auto& each) {
      return std::ranges::any_of(each.craters,
                                 [&](const physics::Crater& old) { return old.Holds(point); });
    });
    if (force <= bearing || broken ||
        std::abs(spot.plane.HeightOf(point)) > physics::Crater::kRadius)
      continue;
    if (std::ssize(character.craters) == CharacterState::kMostCraters)
      character.craters.erase(character.craters.begin());
    character.craters.push_back({spot.plane.PointAt(point.head<2>())});
    context.Tell(Event::Kind::kGiveWay, index, link, character.craters.back().centre,
                 {force, bearing, static_cast<double>(spot.surface)});
  }
}

}  // namespace thew::world
