#include "control/flight/flight.h"

#include <algorithm>

namespace thew::control {
namespace {

constexpr double kBerth = 0.45;         ///< m to each side of the body's own way.
constexpr double kStopShort = 1.0;      ///< m.
constexpr double kReaction = 1.0;       ///< s before braking takes hold.
constexpr double kFurthestLook = 90.0;  ///< m.
constexpr double kLookSpacing = 0.15;

// A footfall's peak in body weights: that of a sprint, and what each m/s beyond that adds.
constexpr double kSprintPeak = 2.7;
constexpr double kPeakGrowth = 0.25;

double StoppableFrom(double room, double braking) {
  const double lag = braking * kReaction;
  return std::sqrt(Square(lag) + 2.0 * braking * std::max(room, 0.0)) - lag;
}

/// Calls `visit(point, distance)` along a way, at places that are fixed in the world.
template <class Visit>
void AlongWay(const Vec3& from, const Vec3& way, double reach, double spacing, const Visit& visit) {
  const double first = spacing - std::fmod(std::abs(from.dot(way)), spacing);
  const double offset = from.dot(way) < 0.0 ? spacing - first : first;
  for (int i = 0; offset + i * spacing < std::min(reach, kFurthestLook); ++i) {
    if (!visit(from + (offset + i * spacing) * way, offset + i * spacing)) return;
  }
}

double BrakingDistance(double speed, double braking) {
  return kStopShort + speed * (2.0 * kReaction + 0.5 * speed / braking);
}

}  // namespace

void Flight::Visit(Archive& archive) {
  archive.Field("carried", carried);
  archive.Field("aloft", aloft);
  archive.Field("steadying", steadying);
  archive.Field("place", place);
  archive.Field("heading", heading);
  archive.Field("speed", speed);
  archive.Field("climb", climb);
  archive.Field("turn", turn);
  archive.Field("prone", prone);
  archive.Field("lean", lean);
  archive.Field("drag", drag);
  archive.Field("spread", spread);
  archive.Field("phase", phase);
  archive.Field("effort", effort);
  archive.Field("trim", trim);
}

double FireForce(const body::Body& body, const sense::Percept& percept) {
  constexpr double kUsualClimb = 3.0;  // m/s.
  const double force = std::min(body.darkfire.force,
                                percept.darkfire / (body::Darkfire::kHoldingSpeed + kUsualClimb));
  return force > 0.01 * body.weight() ? force : 0.0;
}

double UnhinderedSpeed(const Context& context, const Vec3& velocity, double braking) {
  const sense::Percept& percept = context.percept;
  const Vec3& from = percept.model.com();
  const Vec3 way = velocity.normalized();
  const double height = context.body.height;
  double room = TerrainPreview::kFar;
  for (const sense::Track& track : percept.vision.tracks()) {
    if (track.holder != sense::Track::kNobody) continue;
    const Vec3 place = percept.vision.Place(track, percept.terrain);
    const double distance = (place - from).dot(way);
    if (distance < 0.0) continue;
    const bool person = track.kind == sense::Track::Kind::kCharacter;
    const Vec3 half(0.0, 0.0, 0.3 * (person ? track.size : height));
    const Capsule other = person ? Capsule{place - half, place + half, 0.2 * track.size}
                                 : Frame{place, track.turn.toRotationMatrix()} * track.outline;
    // One that crosses the way is given room for where it will be.
    const Vec3 drift = track.drift * std::min(distance / std::max(velocity.norm(), 1.0), 3.0);
    for (const Vec3& beside : {Vec3(from + distance * way),
                               Vec3(from + distance * way - drift + way * way.dot(drift))}) {
      const Vec3 own(0.0, 0.0, 0.3 * height);
      if (GapBetween({beside - own, beside + own, kBerth * context.length}, other) < 0.0)
        room = std::min(room, distance - other.radius);
    }
  }
  if (!percept.terrain.open() && velocity.norm() > 0.0) {
    AlongWay(from, way, BrakingDistance(velocity.norm(), braking), kLookSpacing,
             [&](const Vec3& point, double distance) {
               const Plane top = percept.terrain.Floor(point).plane;
               const bool inside =
                   top.HeightOf(point) < 0.0 &&
                   top.point.z() >
                       percept.terrain.Floor(point - kLookSpacing * way).plane.point.z() +
                           0.5 * context.body.hip_height;
               if (inside) room = std::min(room, distance);
               return !inside;
             });
  }
  return room == TerrainPreview::kFar ? room
                                      : StoppableFrom(room - kStopShort * context.length, braking);
}

double BearableSpeed(const Context& context, const Vec3& way, double speed, double braking) {
  const Gains& gains = context.gains;
  const sense::Percept& percept = context.percept;
  double bearable = TerrainPreview::kFar;
  AlongWay(percept.model.origin() - way, way, BrakingDistance(speed, braking), 0.5,
           [&](const Vec3& point, double distance) {
             const double bears =
                 gains.bearing_share *
                 percept.terrain.ApparentBearing(percept.terrain.Floor(point).surface) /
                 context.body.weight();
             const double top = std::max(kSprintingSpeed + (bears - kSprintPeak) / kPeakGrowth,
                                         0.9 * gains.run_speed);
             const double room = std::max(distance - 1.0 - kReaction * speed, 0.0);
             bearable = std::min(bearable, std::sqrt(Square(top) + 2.0 * braking * room));
             return true;
           });
  return bearable;
}

}  // namespace thew::control
