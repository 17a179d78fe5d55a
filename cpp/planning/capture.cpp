#include "planning/capture.h"

#include <algorithm>
#include <limits>

#include "planning/body_params.h"

namespace thew::planning {
namespace {

/// Soft ground firms up near this share of its `sink`.
constexpr double kSunkShare = 0.8;

template <class Source, std::size_t kSize>
void Narrow(const Source& from, std::array<float, kSize>& to) {
  Eigen::VectorXf::Map(to.data(), from.size()) = from.template cast<float>();
}

}  // namespace

void Capture(const body::Body& body, const sense::Percept& percept, const Vec3& origin,
             State<float>& state) {
  const physics::Motion& motion = percept.motion;
  state.place = ToTriple(motion.position.head<3>() - origin);
  Narrow(motion.position.segment<4>(3).normalized(), state.orientation);
  state.velocity = ToTriple(motion.velocity.head<3>());
  state.spin = ToTriple(percept.model.AngularVelocity(body::Body::kPelvis));
  Narrow(percept.joints.angles(), state.angles);
  Narrow(motion.velocity.tail(body.skeleton.axis_count()), state.speeds);
  Narrow(percept.muscles.excitation, state.excitation);
  Narrow(percept.muscles.activation, state.activation);
  Narrow(percept.muscles.fatigue, state.fatigue);
  Narrow(percept.muscles.fibre_speed, state.fibre_speed);
}

Surroundings<float> SurroundingsOf(const sense::Percept& percept, const sense::Grip& grip,
                                   const Vec3& origin) {
  const physics::Spot spot = percept.terrain.Floor(percept.model.origin());
  const double level = spot.plane.LevelAt(origin.head<2>()) - origin.z() -
                       kSunkShare * percept.terrain.Sink(spot.surface);
  return {.gravity = static_cast<float>(percept.gravity),
          .level = static_cast<float>(level),
          .rise_x = static_cast<float>(spot.plane.rise.x()),
          .rise_y = static_cast<float>(spot.plane.rise.y()),
          .friction = static_cast<float>(grip.Friction(percept.terrain, spot.surface)),
          .softness = static_cast<float>(percept.terrain.Softness(spot.surface)),
          .air_density = static_cast<float>(percept.air.density),
          .wind = ToTriple(percept.air.wind)};
}

void Survey(const sense::TerrainQuery& terrain, const sense::Grip& grip, const Vec3& origin,
            double ceiling, HeightMap& map) {
  map.highest = std::numeric_limits<float>::lowest();
  for (int row = 0, cell = 0; row < HeightMap::kSide; ++row) {
    for (int column = 0; column < HeightMap::kSide; ++column, ++cell) {
      const Vec2 place = origin.head<2>() + static_cast<double>(map.spacing) * Vec2(row, column);
      const physics::Spot spot = terrain.Floor({place.x(), place.y(), ceiling});
      map.heights[cell] = static_cast<float>(spot.plane.LevelAt(place) - origin.z() -
                                             kSunkShare * terrain.Sink(spot.surface));
      map.frictions[cell] = static_cast<float>(grip.Friction(terrain, spot.surface));
      map.highest = std::max(map.highest, map.heights[cell]);
    }
  }
}

}  // namespace thew::planning
