#include "control/surge.h"

namespace thew {
namespace {

constexpr double kKindling = 0.3;  ///< s.
constexpr double kDyingDown = 1.5;
constexpr double kBerth = 0.45;         ///< m to each side of the body's own way.
constexpr double kStopShort = 1.0;      ///< m.
constexpr double kReaction = 1.0;       ///< s before braking takes hold.
constexpr double kBrakingRate = 2.5;    ///< 1/s.
constexpr double kFurthestLook = 90.0;  ///< m.
constexpr double kLookSpacing = 0.15;

// What darkfire has to have for the whole of `fire_speed`.
constexpr double kFullPower = 300.0;  ///< W/kg.
constexpr double kFullTorque = 3.0;   ///< Over a muscle's own.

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

void KindleSurge(const Body& body, const Percept& percept, const Intents& intents, const Pace& pace,
                 double dt, Flight& flight, Gains& gains) {
  const double asked =
      intents.fly && !intents.move.travels() ? intents.fly->forward : intents.move.forward;
  const bool beyond =
      asked > gains.top_speed ||
      (flight.surge > 0.0 && pace.speed > 0.5 * gains.top_speed && pace.speed > asked + 1.0) ||
      (flight.surge > 0.0 && pace.speed > gains.top_speed);
  const double spare = std::min(FireForce(body, percept) / body.weight(), 1.0);
  flight.surge =
      std::clamp(flight.surge + (beyond && flight.aloft == 0.0 ? dt / kKindling : -dt / kDyingDown),
                 0.0, spare > 0.0 ? 1.0 : 0.0);
  // It slows down while it still has the reserve to do so.
  const double power = std::min(percept.darkfire / (kFullPower * body.mass), 1.0) *
                       std::min(body.darkfire.torque / kFullTorque, 1.0);
  gains.top_speed = std::lerp(gains.top_speed, std::max(gains.fire_speed, gains.top_speed),
                              flight.surge * spare * std::sqrt(power));
}

double UnhinderedSpeed(const Context& context, const Vec3& velocity, double braking) {
  const Percept& percept = context.percept;
  const Vec3& from = percept.model.com();
  const Vec3 way = velocity.normalized();
  const double height = context.body.height;
  double room = Prospect::kFar;
  for (const Track& track : percept.vision.tracks()) {
    if (track.holder != Track::kNobody) continue;
    const Vec3 place = percept.vision.Place(track, percept.terrain);
    const double distance = (place - from).dot(way);
    if (distance < 0.0) continue;
    const bool person = track.kind == Track::Kind::kCharacter;
    const Vec3 half(0.0, 0.0, 0.3 * (person ? track.size : height));
    const Segment other = person ? Segment{place - half, place + half, 0.2 * track.size}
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
  return room == Prospect::kFar ? room : StoppableFrom(room - kStopShort * context.length, braking);
}

void LookFarAhead(const Context& context, const Pace& pace, const Flight& flight, Balance& balance,
                  Prospect& prospect) {
  if (flight.surge == 0.0) return;
  const Gains& gains = context.gains;
  const Percept& percept = context.percept;
  Vec2& vigour = balance.condition.vigour;
  vigour += flight.surge * (Vec2::Ones() - vigour).cwiseMax(0.0);

  const double braking =
      std::min(gains.fire_braking, 0.3 * balance.friction.minCoeff() * balance.gravity());
  const double speed = std::max({pace.speed, pace.velocity.x(), 1.0});
  const Vec3 way = balance.ground.Along(Rotate(pace.heading, Vec2::UnitX())).normalized();
  prospect.unhindered = UnhinderedSpeed(context, speed * way, braking);
  AlongWay(percept.model.origin() - way, way, BrakingDistance(speed, braking), 0.5,
           [&](const Vec3& point, double distance) {
             const double bears = gains.bearing_share *
                                  percept.terrain.Bearing(percept.terrain.Floor(point).surface) /
                                  context.body.weight();
             const double top = std::max(kSprintingSpeed + (bears - kSprintPeak) / kPeakGrowth,
                                         0.9 * gains.run_speed);
             const double room = std::max(distance - 1.0 - kReaction * speed, 0.0);
             prospect.bearable =
                 std::min(prospect.bearable, std::sqrt(Square(top) + 2.0 * braking * room));
             return true;
           });
}

void PlanSurge(const Context& context, const Balance& balance, const Pace& pace,
               const Footsteps& plan, const Flight& flight, Objectives& objectives) {
  const Gains& gains = context.gains;
  const Dynamics& model = context.percept.model;
  const double fire = FireForce(context.body, context.percept);
  if (fire == 0.0) return;
  const double jumps = plan.launch && context.intents.jump
                           ? SmoothStep(context.intents.jump->effort, 0.7, 1.0)
                           : 0.0;
  objectives.boost = std::max(flight.surge * balance.footing, jumps);
  const double share = std::max(flight.surge, flight.steadying) * balance.footing;
  if (share == 0.0) return;

  // It never drives a run forward: that is left to the feet, and to their grip.
  const Vec2 error = pace.velocity - Rotate(-pace.heading, balance.velocity);
  const double landed = flight.steadying * (1.0 - flight.carried);
  const bool must_slow = pace.curb == Curb::kObstacle || pace.curb == Curb::kBearing;
  const Vec2 checks(must_slow ? kBrakingRate * std::min(error.x(), 0.0) : 0.0,
                    gains.fire_side_rate * error.y());
  const Vec2 level =
      Rotate(pace.heading, landed * gains.steady_rate * error + flight.surge * checks);
  const double fast = flight.surge * (plan.bounce ? 1.0 : 0.0);
  const double sunk =
      gains.fire_height * context.body.hip_height - balance.ground.HeightOf(model.origin());
  const double climb = balance.climb - balance.ground.rise.dot(balance.velocity);
  const double tripped = SmoothStep(sunk / context.body.hip_height, 0.1, 0.18);
  const double rate = std::lerp(gains.fire_height_rate, gains.fire_catch_rate, tripped);
  const double lift = fast * std::max(Spring(rate, sunk, -climb), -0.5 * kEarthGravity);
  Uplift uplift = objectives.uplift.value_or(Uplift{});
  uplift.force +=
      balance.footing * ClampLength(model.mass() * Vec3(level.x(), level.y(), lift), 0.5 * fire);
  uplift.most = std::max(uplift.most, share * fire / Darkfire::kVents);
  objectives.uplift = uplift;

  const double grip = 0.4 * balance.friction.minCoeff();
  const double push =
      fast *
      std::clamp(gains.fire_push * (pace.aim().x() - pace.velocity.x() + error.x()), -grip, grip);
  objectives.shear =
      (balance.com - plan.pressure) / balance.height + Rotate(pace.heading, {push, 0.0});
  objectives.shear_weight = share * gains.fire_push_weight;
}

}  // namespace thew
