#include "control/handling.h"

#include <algorithm>
#include <cmath>

#include "control/bind.h"

namespace thew {
namespace {

constexpr double kLongestPull = 0.25;  ///< m. A hand that is further off is pulled no harder.
constexpr double kWidestTurn = 0.8;    ///< rad.

// A throw's line, from the chest, m.
constexpr double kThrowAside = 0.33;
constexpr double kThrowAbove = 0.22;
constexpr double kThrowFrom = -0.08;
constexpr double kThrowTo = 0.5;
constexpr double kThrowTwist = 0.5;     ///< rad each way.
constexpr double kSteepestThrow = 0.7;  ///< rad.
constexpr double kLongestDraw = 0.9;    ///< s.
constexpr double kLongestThrow = 0.8;

Vec3 PullTo(const Context& context, int link, const Vec3& point, const Vec3& goal,
            const Vec3& velocity, double rate) {
  return Spring<Vec3>(rate, ClampLength(goal - point, kLongestPull * context.length),
                      velocity - context.percept.model.Velocity(link, point));
}

/// The flattest angle at which a throw at `speed` carries to a place, or the one that goes
/// furthest.
double Elevation(const Vec2& place, double speed, double gravity) {
  const double fall = gravity / Square(speed);
  const double spare = 1.0 - fall * (fall * Square(place.x()) + 2.0 * place.y());
  if (spare <= 0.0) return kSteepestThrow;
  const double slope = (fall * place.x() + 2.0 * place.y() / place.x()) / (1.0 + std::sqrt(spare));
  return std::clamp(std::atan(slope), -kSteepestThrow, kSteepestThrow);
}

bool Carries(const Vec3& from, const Vec3& velocity, const Vec3& target, double gravity) {
  const Vec3 way = target - from;
  const double along = velocity.head<2>().dot(way.head<2>().normalized());
  if (along <= 0.5) return false;
  const double time = way.head<2>().norm() / along;
  return velocity.z() * time - 0.5 * gravity * Square(time) >= way.z();
}

/// @param bearing From the chest, outward and upward. @param share Of its full reach.
Frame ShieldAt(const Gains& gains, const Hilt& hilt, const Vec2& bearing, double share) {
  const double reach = hilt.kind == Hilt::Kind::kStraps ? gains.shield_reach : gains.buckler_reach;
  return {share * reach * YawPitchRoll(-bearing.x(), -bearing.y(), 0.0).col(0),
          YawPitchRoll(-0.8 * bearing.x(), -std::max(0.7 * bearing.y(), 0.0), 0.0)};
}

}  // namespace

Frame RestingShield(const Gains& gains, const Hilt& hilt) {
  return ShieldAt(gains, hilt, {gains.shield_aside, -gains.shield_sink}, 0.85);
}

void PlanHelp(const Context& context, double footing, int side, Objectives& objectives) {
  const Dynamics& model = context.percept.model;
  const Gains& gains = context.gains;
  const Held& own = context.percept.held[side];
  const Held& lead = context.percept.held[1 - side];
  const Frame weapon = lead.Placed(model);
  const int hand = context.body.arms[side].hand;
  const Vec3& palm = model.Centre(hand);
  if (own.role == Hand::Role::kHelps) {
    objectives.clasp = {.link = hand, .other = lead.load.link, .point = palm};
  } else {
    const Vec3 seat = weapon * Vec3(lead.hilt->second_hand, 0.0, 0.0);
    objectives.points.push_back(
        {.link = hand,
         .point = palm,
         .goal = seat,
         .acceleration = PullTo(context, hand, palm, seat, model.Velocity(lead.load.link, seat),
                                gains.reach_rate),
         .weights = Vec3::Constant(0.3 * gains.reach_weight * footing)});
  }
  // The fist turns to lie along the hilt, as far as that costs little.
  const Mat3 fist = model.Rotation(hand) * lead.hilt->InHand(side);
  const Vec3 spin = model.AngularVelocity(lead.load.link) - model.AngularVelocity(hand);
  objectives.turns.push_back(
      {.link = hand,
       .goal = Quat::FromTwoVectors(fist.col(0), weapon.rotation.col(0)) * model.Rotation(hand),
       .acceleration =
           Spring<Vec3>(gains.blade_rate, fist.col(0).cross(weapon.rotation.col(0)), spin),
       .axes = fist,
       .weights = footing * gains.helper_turn_weight * Vec3(0.0, 1.0, 1.0)});
}

void PlanShield(const Context& context, const Chest& chest, double footing, int side,
                Fencing& fencing, Objectives& objectives) {
  const Dynamics& model = context.percept.model;
  const Gains& gains = context.gains;
  const Intents& intents = context.intents;
  const Held& held = context.percept.held[side];
  const bool attacks = fencing.stroke || fencing.wieldings[1 - side].following > 0.0;

  const bool presses = PressingHand(context, fencing) == side;
  Frame local = RestingShield(gains, *held.hilt);
  if (attacks) {
    local = ShieldAt(gains, *held.hilt, {gains.shield_away, -gains.shield_sink}, 0.95);
  } else if (presses) {
    local = ShieldAt(gains, *held.hilt, Vec2::Zero(), 1.0);
  } else if (intents.guard) {
    const double line = -chest.mirror * intents.guard->line;
    local = ShieldAt(gains, *held.hilt,
                     gains.shield_spread * Vec2(0.7 * std::sin(line), std::cos(line) + 0.25), 1.0);
  }
  const auto [place, goal] = chest.InWorld(local);

  const int link = held.load.link;
  const Frame actual = held.Placed(model);
  const double rate = std::lerp(gains.carry_rate, gains.shield_rate, fencing.engaged);
  objectives.points.push_back(
      {.link = link,
       .point = actual.origin,
       .goal = place,
       .acceleration = PullTo(context, link, actual.origin, place, chest.velocity, rate),
       .weights = Vec3::Constant(footing * gains.shield_weight)});
  if (fencing.bind && presses) {
    PushAlong(context, chest, link, actual.origin, place - actual.origin, *fencing.bind,
              objectives.points.back().acceleration, objectives);
  }
  objectives.turns.push_back(
      {.link = link,
       .goal = goal * held.frame.rotation.transpose(),
       .acceleration =
           Spring<Vec3>(rate, ClampLength(RotationError(goal, actual.rotation), kWidestTurn),
                        -model.AngularVelocity(link)),
       .axes = actual.rotation,
       .weights = footing * gains.shield_weight * Vec3(0.01, 0.06, 0.06)});
}

void PlanThrow(const Context& context, const Chest& chest, double footing, Fencing& fencing,
               TrunkDrive& trunk, Objectives& objectives) {
  if (!fencing.stroke || !context.intents.attack) return;
  Stroke& stroke = *fencing.stroke;
  const Dynamics& model = context.percept.model;
  const Gains& gains = context.gains;
  const Load& load = context.percept.held[stroke.hand].load;
  const double gravity = context.percept.gravity;
  const Vec3 point = model.PointOn(load.link, load.com);
  const Vec3 velocity = model.Velocity(load.link, point);

  const Vec3 beside =
      chest.origin + context.length * (chest.axes() * Vec3(0.0, -kThrowAside, kThrowAbove));
  const Vec3 way = stroke.target - beside;
  const double top = std::lerp(0.4, 1.0, context.intents.attack->effort) * gains.throw_speed *
                     std::sqrt(std::max(Agility(context, stroke.hand), 1.0)) * context.time;
  const double elevation =
      Elevation({std::max(way.head<2>().norm() - 0.3, 0.2), way.z()}, top, gravity);
  const Mat3 line = YawPitchRoll(std::atan2(way.y(), way.x()), -elevation, 0.0);
  const double along = line.col(0).dot(point - beside) / context.length;
  stroke.progress = std::clamp((along - kThrowFrom) / (kThrowTo - kThrowFrom), 0.0, 1.0);

  const Vec3 goal = beside + context.length * (stroke.loosed ? along : kThrowFrom) * line.col(0);
  Vec3 acceleration = PullTo(context, load.link, point, goal, chest.velocity,
                             stroke.loosed ? gains.throw_rate : gains.reach_rate);
  Vec3 weights = Vec3::Constant(gains.throw_weight);
  if (stroke.loosed) {
    const double wanted = gains.stroke_governor * (1.3 * top - line.col(0).dot(velocity));
    acceleration +=
        line.col(0) * (std::min(wanted, gains.throw_drive) - line.col(0).dot(acceleration));
    weights.x() *= gains.throw_along_share;
  }
  objectives.points.push_back({.link = load.link,
                               .point = point,
                               .goal = goal,
                               .acceleration = acceleration,
                               .axes = line,
                               .weights = footing * weights});
  trunk.angles.y() += chest.mirror * kThrowTwist * (stroke.loosed ? 1.0 : -1.0);

  if (!stroke.loosed) {
    const bool drawn = (goal - point).norm() < 0.06 * context.length ||
                       stroke.elapsed > kLongestDraw * context.time;
    stroke.loosed = drawn && !stroke.closing;
    if (stroke.loosed) stroke.elapsed = 0.0;
  } else if (stroke.progress >= 1.0 || stroke.elapsed > kLongestThrow * context.time ||
             (stroke.progress > 0.15 && Carries(point, velocity, stroke.target, gravity)) ||
             (stroke.progress > 0.6 && line.col(0).dot(velocity) < stroke.speed)) {
    fencing.stroke.reset();
    fencing.spent = true;
  } else {
    stroke.speed = line.col(0).dot(velocity);
  }
}

}  // namespace thew
