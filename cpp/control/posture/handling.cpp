#include "control/posture/handling.h"

#include <algorithm>
#include <cmath>

#include "control/posture/pressing.h"

namespace thew::control {
namespace {

constexpr double kLongestPull = 0.25;  ///< m. A hand that is further off is pulled no harder.
constexpr double kWidestTurn = 0.8;    ///< rad.

/// @param bearing From the chest, outward and upward. @param share Of its full reach.
Frame ShieldAt(const Gains& gains, const equipment::Hilt& hilt, const Vec2& bearing, double share) {
  const double reach =
      hilt.kind == equipment::Hilt::Kind::kStraps ? gains.shield_reach : gains.buckler_reach;
  return {share * reach * YawPitchRoll(-bearing.x(), -bearing.y(), 0.0).col(0),
          YawPitchRoll(-0.8 * bearing.x(), -std::max(0.7 * bearing.y(), 0.0), 0.0)};
}

}  // namespace

Vec3 PullTo(const Context& context, int link, const Vec3& point, const Vec3& goal,
            const Vec3& velocity, double rate) {
  return Spring<Vec3>(rate, ClampLength(goal - point, kLongestPull * context.length),
                      velocity - context.percept.model.Velocity(link, point));
}

Frame RestingShield(const Gains& gains, const equipment::Hilt& hilt) {
  return ShieldAt(gains, hilt, {gains.shield_aside, -gains.shield_sink}, 0.85);
}

void PlanHelp(const Context& context, double balance_weight, int side, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const Gains& gains = context.gains;
  const equipment::Held& own = context.percept.held[side];
  const equipment::Held& lead = context.percept.held[1 - side];
  const Frame weapon = lead.Placed(model);
  const int hand = context.body.arms[side].hand;
  const Vec3& palm = model.Centre(hand);
  if (own.role == equipment::Hand::Role::kHelps) {
    tasks.closure = {.link = hand, .other = lead.load.link, .point = palm};
  } else {
    const Vec3 seat = weapon * Vec3(lead.hilt->second_hand, 0.0, 0.0);
    tasks.points.push_back(
        {.link = hand,
         .point = palm,
         .goal = seat,
         .acceleration = PullTo(context, hand, palm, seat, model.Velocity(lead.load.link, seat),
                                gains.reach_rate),
         .weights = Vec3::Constant(0.3 * gains.reach_weight * balance_weight)});
  }
  // The fist turns to lie along the hilt, as far as that costs little.
  const Mat3 fist = model.Rotation(hand) * lead.hilt->InHand(side);
  const Vec3 spin = model.AngularVelocity(lead.load.link) - model.AngularVelocity(hand);
  tasks.orientations.push_back(
      {.link = hand,
       .goal = Quat::FromTwoVectors(fist.col(0), weapon.rotation.col(0)) * model.Rotation(hand),
       .acceleration =
           Spring<Vec3>(gains.blade_rate, fist.col(0).cross(weapon.rotation.col(0)), spin),
       .axes = fist,
       .weights = balance_weight * gains.helper_turn_weight * Vec3(0.0, 1.0, 1.0)});
}

void PlanShield(const Context& context, const Chest& chest, double balance_weight, int side,
                WeaponPlan& weapons, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const Gains& gains = context.gains;
  const Requests& requests = context.requests;
  const equipment::Held& held = context.percept.held[side];
  const bool attacks = requests.stroke || weapons.wieldings[1 - side].following > 0.0;

  const bool presses = requests.press && requests.press->hand == side;
  Frame local = RestingShield(gains, *held.hilt);
  if (attacks) {
    local = ShieldAt(gains, *held.hilt, {gains.shield_away, -gains.shield_sink}, 0.95);
  } else if (presses) {
    local = ShieldAt(gains, *held.hilt, Vec2::Zero(), 1.0);
  } else if (requests.guard) {
    const double line = -chest.mirror * *requests.guard;
    local = ShieldAt(gains, *held.hilt,
                     gains.shield_spread * Vec2(0.7 * std::sin(line), std::cos(line) + 0.25), 1.0);
  }
  const auto [place, goal] = chest.InWorld(local);

  const int link = held.load.link;
  const Frame actual = held.Placed(model);
  const double rate = std::lerp(gains.carry_rate, gains.shield_rate, weapons.engaged);
  tasks.points.push_back(
      {.link = link,
       .point = actual.origin,
       .goal = place,
       .acceleration = PullTo(context, link, actual.origin, place, chest.velocity, rate),
       .weights = Vec3::Constant(balance_weight * gains.shield_weight)});
  if (presses) {
    PushAlong(context, chest, link, actual.origin, place - actual.origin, weapons.yielded,
              tasks.points.back().acceleration, tasks);
  }
  tasks.orientations.push_back(
      {.link = link,
       .goal = goal * held.frame.rotation.transpose(),
       .acceleration =
           Spring<Vec3>(rate, ClampLength(RotationError(goal, actual.rotation), kWidestTurn),
                        -model.AngularVelocity(link)),
       .axes = actual.rotation,
       .weights = balance_weight * gains.shield_weight * Vec3(0.01, 0.06, 0.06)});
}

}  // namespace thew::control
