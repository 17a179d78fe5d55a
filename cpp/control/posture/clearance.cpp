#include "control/posture/clearance.h"

#include <algorithm>
#include <array>
#include <limits>

namespace thew::control {
namespace {

constexpr double kWeaponRadius = 0.015;  ///< m.
constexpr double kFarFromLimit = 60.0;   ///< m/s² of approach that is not worth a row.

struct Braking {
  double rate;
  double margin;
  double weight;
};

Capsule Placed(const body::Dynamics& model, int link, const physics::Shape& shape) {
  return {model.PointOn(link, shape.from), model.PointOn(link, shape.to), shape.radius};
}

void Add(const LinkLimit& limit, Tasks& tasks) {
  if (limit.least > -kFarFromLimit && limit.weight > 0.0 &&
      std::ssize(tasks.link_limits) < Tasks::kMostLinkLimits) {
    tasks.link_limits.push_back(limit);
  }
}

void KeepApart(const Context& context, int link, const Capsule& own, int other,
               const Capsule& theirs, const Braking& braking, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const auto [here, there] = NearestPoints(own, theirs);
  const double distance = (here - there).norm();
  if (distance < 1e-6) return;
  const Vec3 away = (here - there) / distance;
  const double parting = away.dot(model.Velocity(link, here) - model.Velocity(other, there));
  const double bulk = context.body.BulkOf(link) + context.body.BulkOf(other);
  const double room = distance - own.radius - theirs.radius - braking.margin - bulk;
  Add({.link = link,
       .axis = away,
       .point = here,
       .least = -Spring(braking.rate, room, parting),
       .weight = braking.weight,
       .against = other,
       .against_point = there},
      tasks);
}

/// From the nearer of a link's first two shapes, which are its bulk.
void KeepOff(const Context& context, int link, const Capsule& own, int other,
             const Braking& braking, Tasks& tasks) {
  const std::vector<physics::Shape>& shapes = context.body.skeleton.links[other].shapes;
  Capsule nearest = Placed(context.percept.model, other, shapes[0]);
  if (shapes.size() > 1) {
    const Capsule second = Placed(context.percept.model, other, shapes[1]);
    if (GapBetween(own, second) < GapBetween(own, nearest)) nearest = second;
  }
  KeepApart(context, link, own, other, nearest, braking, tasks);
}

Capsule Forearm(const Context& context, int side) {
  const body::Dynamics& model = context.percept.model;
  const body::Arm& arm = context.body.arms[side];
  return {model.Pivot(arm.forearm), model.Pivot(arm.hand),
          context.body.skeleton.links[arm.forearm].shapes[0].radius};
}

}  // namespace

void PlanWeaponClearance(const Context& context, int side, bool strikes, Tasks& tasks) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const equipment::Held& held = context.percept.held[side];
  const Frame frame = held.Placed(model);
  const Capsule weapon =
      frame * Capsule{{held.hilt->butt, 0.0, 0.0}, {held.hilt->tip, 0.0, 0.0}, kWeaponRadius};
  const int link = held.load.link;
  const Braking braking{gains.clear_rate, gains.clear_margin,
                        gains.clear_weight * (strikes ? gains.clear_strike_share : 1.0)};
  for (const int other : {body.head, body.chest, body.waist, body.arms[1 - side].upper_arm}) {
    KeepOff(context, link, weapon, other, braking, tasks);
  }
  for (const body::Leg& leg : body.legs) {
    KeepOff(context, link, weapon, leg.thigh, braking, tasks);
    KeepOff(context, link, weapon, leg.shin, braking, tasks);
  }
  const equipment::Held& other = context.percept.held[1 - side];
  if (other.shields()) {
    const Vec3 middle = model.PointOn(other.load.link, other.load.com);
    KeepApart(context, link, weapon, other.load.link,
              {middle, middle, 0.8 * other.hilt->half_width}, braking, tasks);
  } else if (!other.helps) {
    KeepApart(context, link, weapon, body.arms[1 - side].hand, Forearm(context, 1 - side), braking,
              tasks);
  }
  if (strikes) return;
  const Plane floor = context.percept.terrain.Floor(weapon.to).plane;
  const double climb = model.Velocity(link, weapon.to).dot(floor.normal());
  Add({.link = link,
       .axis = floor.normal(),
       .point = weapon.to,
       .least = -Spring(gains.floor_rate, floor.HeightOf(weapon.to) - gains.floor_margin, climb),
       .weight = gains.floor_weight},
      tasks);
}

void PlanArmClearance(const Context& context, int side, Tasks& tasks) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const int link = body.arms[side].forearm;
  const Capsule forearm = Forearm(context, side);
  const Braking braking{gains.elbow_rate, gains.elbow_margin, gains.elbow_weight};
  for (const int other : {body.head, body.chest, body.waist}) {
    KeepOff(context, link, forearm, other, braking, tasks);
  }
  if (body.BulkOf(body.chest) > 0.0) {
    // A breastplate stands in the way of the upper arm, as bare flesh does not.
    const int upper = body.arms[side].upper_arm;
    const Capsule lower_half{0.5 * (context.percept.model.Pivot(upper) + forearm.from),
                             forearm.from, forearm.radius};
    KeepOff(context, upper, lower_half, body.chest, braking, tasks);
  }
  if (context.percept.held[side].role == equipment::Hand::Role::kHelps) {
    KeepApart(context, link, forearm, body.arms[1 - side].forearm, Forearm(context, 1 - side),
              braking, tasks);
  }
}

}  // namespace thew::control
