#include "control/bind.h"

#include <algorithm>

#include "sense/outside_force.h"

namespace thew {
namespace {

constexpr double kBindContact = 0.008;  ///< Body weights.
constexpr double kFeelingOut = 0.035;   ///< Likewise: the force with which it first meets a blade.
constexpr double kOneHandedPress = 0.5;
constexpr double kPressTraction = 0.45;  ///< Share of the friction that a press may use.
constexpr double kPatience = 0.7;        ///< s without contact before the feet go after it.

constexpr double kFullStretch = 0.1;    ///< m beyond its form, where an arm has no push left.
constexpr double kStretchSpring = 2.5;  ///< Body weights a metre, by which the push fades there.
constexpr double kGivingGround = 0.4;   ///< m: the gap that it makes as if to open.
constexpr double kFurthestFoe = 3.0;    ///< m.
constexpr double kSquareOn = 0.93;      ///< Cosine of the bearing within which it need not turn.

}  // namespace

std::optional<int> PressingHand(const Context& context, const Fencing& fencing) {
  const Holdings& held = context.percept.held;
  if (!context.intents.press || fencing.stroke) return std::nullopt;
  for (const auto bears : {&Held::wields, &Held::shields}) {
    for (const int side : {kRight, kLeft}) {
      if ((held[side].*bears)()) return side;
    }
  }
  return std::nullopt;
}

std::optional<double> FeelBind(const Context& context, double heading, double friction,
                               Fencing& fencing) {
  const Gains& gains = context.gains;
  const std::optional<int> side = PressingHand(context, fencing);
  if (!side || !context.intents.press) {
    fencing.bind.reset();
    return std::nullopt;
  }
  Bind& bind = fencing.bind ? *fencing.bind : fencing.bind.emplace(Bind{.apart = kPatience});
  const double against = -ForceOnHeld(context, *side).head<2>().dot(Rotate(heading, Vec2::UnitX()));
  bind.felt += LagShare(context.dt, gains.feel_lag) * (against - bind.felt);
  bind.steady += LagShare(context.dt, gains.press_feel) * (against - bind.steady);
  const double weight = context.body.weight();
  bind.apart =
      bind.steady > kBindContact * weight ? 0.0 : std::min(bind.apart + context.dt, kPatience);
  const bool bound = bind.apart < kPatience;

  const double hands = context.percept.held[1 - *side].helps ? 1.0 : kOneHandedPress;
  const double arms =
      hands * gains.press_strength * Agility(context, *side) * context.body.mass * context.length;
  bind.most = kPressTraction * friction * weight;
  const double wanted =
      std::max(bound ? context.intents.press->effort * arms : 0.0, kFeelingOut * weight);
  bind.force += LagShare(context.dt, gains.press_rise) * (std::min(wanted, bind.most) - bind.force);

  const std::optional<Foe>& foe = context.percept.sightings.foe;
  if (!foe) return std::nullopt;
  const Vec3& com = context.percept.model.com();
  const Vec2 way = Rotate(-heading, (foe->chest - com).head<2>());
  const double gap = (foe->strong - com).head<2>().norm() - gains.press_range;
  if (gap > kFurthestFoe * context.length) return std::nullopt;
  if (bind.yielded > gains.press_retreat) return -kGivingGround * context.length;
  if (gap > 0.0 && !bound) return gap;
  if (bound && bind.yielded < -0.5 * kFullStretch * context.length)
    return 0.5 * kGivingGround * context.length;
  return way.x() > kSquareOn * way.norm() ? std::nullopt : std::optional(0.0);
}

void PushAlong(const Context& context, const Chest& chest, int link, const Vec3& point,
               const Vec3& stray, Bind& bind, Eigen::Ref<Vec3> acceleration,
               Objectives& objectives) {
  const Gains& gains = context.gains;
  const Vec3 along = chest.axes().col(0);
  const double yielded = stray.dot(along);
  bind.yielded += LagShare(context.dt, gains.press_feel) * (yielded - bind.yielded);
  const double weight = context.body.weight();
  // Pushed in beyond its retreat, it stiffens whatever the feet can hold.
  const double own =
      std::min({bind.force + gains.press_spring * yielded * weight,
                bind.most + kStretchSpring * std::max(yielded - gains.press_retreat, 0.0) * weight,
                kStretchSpring * (yielded / context.length + kFullStretch) * weight});
  const double speed = along.dot(context.percept.model.Velocity(link, point) - chest.velocity);
  acceleration -= along * (along.dot(acceleration) + gains.press_damping * speed);
  objectives.purchases.push_back({.link = link,
                                  .point = point,
                                  .force = (kTouchResistedByJoints * bind.felt - own) * along,
                                  .moves_body = false});
}

}  // namespace thew
