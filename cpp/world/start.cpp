#include "world/start.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "equipment/armour/dressing.h"
#include "world/arming.h"

namespace thew::world {
namespace {

constexpr double kFurthestStart = 1e4;   ///< m from the origin.
constexpr double kFastestStart = 200.0;  ///< m/s.
constexpr int kBracingTicks = 40;
constexpr double kSinkShare = 0.3;     ///< Of gravity times softness squared, for two flat soles.
constexpr double kYieldShare = 0.75;   ///< Of the depth to which soft ground yields.
constexpr double kHighestLift = 0.25;  ///< m. Anything higher under a foot is in its way.

/// The rest pose, with the uphill knee bent and both soles turned to lie on the slope.
Vector StandingAngles(const body::Body& body, const Plane& ground, double facing) {
  Vector angles = body::RestAngles(body);
  const double rise_ahead = ground.Along(Rotate(facing, Vec2::UnitX())).z();
  const double rise_left = ground.Along(Rotate(facing, Vec2::UnitY())).z();
  for (const int side : {kLeft, kRight}) {
    const body::Leg& leg = body.legs[side];
    const double rise_outward = SideSign(side) * rise_left;
    const double length =
        leg.Length(angles[leg.knee]) - std::max(rise_outward, 0.0) * body.hip_width;
    const double bend = leg.Bend(length) - std::abs(angles[leg.knee]);
    angles[leg.knee] += bend;
    angles[leg.hip_flex] += 0.5 * bend;
    angles[leg.ankle] += 0.5 * bend + std::atan(rise_ahead);
    angles[leg.ankle_roll] -= std::atan(rise_outward);
  }
  for (int axis = 0; axis < angles.size(); ++axis) {
    angles[axis] =
        std::clamp(angles[axis], body.joints[axis].min_angle, body.joints[axis].max_angle);
  }
  return angles;
}

/// Vertical gap between the ground and the lowest point of any shape.
double Clearance(const body::Body& body, const body::Dynamics& model, const Plane& ground) {
  double least = std::numeric_limits<double>::infinity();
  for (int link = 0; link < body.skeleton.link_count(); ++link) {
    const Vec3 up = model.Rotation(link).transpose() * ground.normal();
    for (const physics::Shape& shape : body.skeleton.links[link].shapes) {
      Vec3 lowest = up.dot(shape.to - shape.from) > 0.0 ? shape.from : shape.to;
      if (shape.kind == physics::Shape::Kind::kBox)
        lowest = (up.array() > 0.0).select(shape.from, shape.to);
      least = std::min(least, ground.HeightOf(model.PointOn(link, lowest - shape.radius * up)));
    }
  }
  return least;
}

/// How far the terrain is above the lowest corners and edges of the soles, beyond what `ground` is.
double Unevenness(const body::Body& body, const body::Dynamics& model,
                  const physics::Terrain& terrain, const Plane& ground, double time) {
  constexpr int kSamples = 4;
  double most = 0.0;
  for (const body::Leg& leg : body.legs) {
    for (const int link : {leg.foot, leg.toes}) {
      for (const physics::Shape& shape : body.skeleton.links[link].shapes) {
        for (int k = 0; shape.kind == physics::Shape::Kind::kBox && k < Square(kSamples + 1); ++k) {
          const std::div_t grid = std::div(k, kSamples + 1);
          const Vec3 share = Vec3(grid.quot, grid.rem, 0.0) / kSamples;
          const Vec3 point = ground.PointAt(
              model.PointOn(link, shape.from + share.cwiseProduct(shape.to - shape.from))
                  .head<2>());
          const double rise = -terrain.Floor(point + kHighestLift * Vec3::UnitZ(), time, true)
                                   .plane.HeightOf(point);
          if (rise > 1e-6 && rise <= kHighestLift) most = std::max(most, rise);
        }
      }
    }
  }
  return most;
}

}  // namespace

void CheckStart(const body::Body& body, const Start& start) {
  Require(start.position.norm() <= kFurthestStart, "position must be within ", kFurthestStart,
          " m of the origin");
  Require(start.position.z() >= 0.0, "position: z is the height above the ground and cannot be ",
          start.position.z());
  Require(std::abs(start.facing) <= 2.0 * kPi + 1e-3,
          "facing is in radians and must be within one turn of zero, not ", start.facing);
  Require(start.velocity.norm() <= kFastestStart, "velocity must be at most ", kFastestStart,
          " m/s");
  Require(start.fatigue >= 0.0 && start.fatigue <= 1.0, "fatigue must be from 0 to 1, not ",
          start.fatigue);
  for (const auto& [axis, angle] : start.pose) {
    Require(axis >= 0 && axis < body.skeleton.axis_count(), "pose: there is no axis ", axis);
    const body::JointSpec& joint = body.joints[axis];
    Require(angle >= joint.min_angle && angle <= joint.max_angle,
            "pose: ", body.skeleton.axes[axis].name, " must be from ", joint.min_angle, " to ",
            joint.max_angle, " rad, not ", angle);
  }
  start.gains.Check("controller");
}

CharacterState StartingState(const std::shared_ptr<const body::Body>& shared,
                             const Environment& environment, const Start& start, double time,
                             const Equipment& equipment) {
  const body::Body& body = *shared;
  const physics::Spot spot = environment.terrain->LowestFloor(start.position.head<2>(), time);
  const Plane& ground = spot.plane;
  const physics::Surface& surface = environment.terrain->surfaces()[spot.surface];
  Vector angles = StandingAngles(body, ground, start.facing);
  const std::array<equipment::Hand, 2> hands = ArmedHands(body, equipment);
  const equipment::Holdings held = HoldingsOf(body, equipment, hands);
  TakeStance(body, held, start.gains, ground.Along(Rotate(start.facing, Vec2::UnitX())).z(),
             angles);
  for (const auto& [axis, angle] : start.pose) angles[axis] = angle;
  ReadyArms(body, held, start, angles);

  // The pelvis tips forward by as much as puts the soles flat in the rest pose.
  const body::Leg& leg = body.legs[kLeft];
  const auto rest = [&](int axis) { return body.joints[axis].rest_angle; };
  const double pitch = rest(leg.hip_flex) - rest(leg.knee) + rest(leg.ankle);

  CharacterState state(body);
  state.gains = start.gains;
  state.hands = hands;
  for (equipment::Hand& hand : state.hands) {
    hand.fatigue = start.fatigue;
    hand.activation = std::min(hand.activation, 1.0 - start.fatigue);
  }
  state.muscles.fatigue.setConstant(start.fatigue);
  state.motion = body::MotionAt(body, angles);
  equipment::LayPlates(body, angles, state.armour.plate_state.rivets);
  state.motion.position.head<2>() = start.position.head<2>();
  state.motion.SetQuatAt(3, Quat(YawPitchRoll(start.facing, pitch, 0.0)));
  body::Dynamics model(body.skeleton);
  model.Move(state.motion);
  // A body on the ground starts as deep in it as its weight would press it.
  const double sink =
      kSinkShare * environment.gravity * Square(surface.softness) + kYieldShare * surface.sink;
  const double height = start.position.z() > 0.0 ? start.position.z() : -sink;
  state.motion.position.z() = height - Clearance(body, model, ground) +
                              Unevenness(body, model, *environment.terrain, ground, time);

  // Let the controller take up the weight of the motionless pose, or the body would sag at first.
  model.Move(state.motion);
  equipment::CarryAll(held, model);
  model.Weigh(environment.gravity);
  body::JointAngles joints(body);
  joints.Read(body, state.motion);
  const sense::Percept percept{.motion = state.motion,
                               .joints = joints,
                               .model = model,
                               .muscles = state.muscles,
                               .sensors = state.sensors,
                               .gravity = environment.gravity,
                               .terrain = sense::TerrainQuery(*environment.terrain, time),
                               .held = held};
  state.motion.velocity.head<3>() = spot.velocity;
  model.Move(state.motion);
  equipment::CarryAll(held, model);
  control::Controller controller(shared, kTick);
  control::WholeBody solver(body, model);
  const body::Musculature musculature(body, kTick);
  Profile profile;
  for (int tick = 0; tick < kBracingTicks; ++tick) {
    controller.Tick(percept, {state.intents, {}, state.gains}, solver, state.memory,
                    state.muscles.excitation, profile);
    state.memory.Forget();
    musculature.Advance(body, state.motion, state.muscles);
    state.muscles.fatigue.setConstant(start.fatigue);
  }
  state.muscles.activation = state.muscles.activation.cwiseMin(1.0 - start.fatigue);
  state.labels = FirstLabels(body, percept);
  state.motion.velocity.head<3>() += start.velocity;
  return state;
}

}  // namespace thew::world
