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

constexpr double kFullStretch = 0.1;      ///< m beyond its form, where an arm has no push left.
constexpr double kCramped = 0.13;         ///< m short of it.
constexpr double kStretchSpring = 2.5;    ///< Body weights a metre, by which the push fades there.
constexpr double kFurthestFoe = 3.0;      ///< m.
constexpr double kFoeDown = 0.45;         ///< m by which its chest is then below one's own middle.
constexpr double kLeastPurchase = 0.08;   ///< Body weights. With less it lets the other come.
constexpr double kLineLag = 8.0;          ///< s.
constexpr double kFastestApproach = 0.9;  ///< m/s.

// Two who push at one point slide past each other, unless each keeps opposite the other.
std::optional<Footwork> PlanFootwork(const Context& context, bool bound, Bind& bind) {
  const Gains& gains = context.gains;
  const std::optional<Foe>& foe = context.percept.sightings.foe;
  if (!foe) return std::nullopt;
  const Vec3& com = context.percept.model.com();
  const Vec2 way = (foe->chest - com).head<2>();
  const double gap = (foe->strong - com).head<2>().norm() - gains.press_range;
  if (foe->chest.z() < com.z() - kFoeDown * context.length || gap > kFurthestFoe * context.length) {
    return std::nullopt;
  }
  const double turn = WrapAngle(std::atan2(way.y(), way.x()) - bind.line);
  bind.line = WrapAngle(bind.line + (bound ? LagShare(context.dt, kLineLag) : 1.0) * turn);

  // A touch at full stretch does not end the approach, or the arms would have no push left.
  if (!bound || bind.yielded < -gains.press_advance) bind.closing = true;
  if (gap < 0.0 || bind.most < kLeastPurchase * context.body.weight()) bind.closing = false;
  bind.giving = bound && bind.yielded > gains.press_retreat && !bind.closing
                    ? gains.press_giving_time
                    : std::max(bind.giving - context.dt, 0.0);
  Vec2 speed = Vec2::Zero();
  if (bind.giving > 0.0) {
    speed.x() = -gains.press_giving;
  } else if (bind.closing) {
    speed.x() =
        std::clamp(gains.press_pace * gap, gains.press_following, kFastestApproach * context.time);
  }
  const double aside = Rotate(-bind.line, way).y();
  if (speed.x() != 0.0 || std::abs(aside) > gains.press_aside)
    speed.y() = gains.press_centring * aside;
  const Vec2 ahead = Rotate(bind.line, {kFurthestFoe, 0.0});
  return Footwork{Rotate(bind.line, speed), com + Vec3(ahead.x(), ahead.y(), 0.0)};
}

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

std::optional<Footwork> FeelBind(const Context& context, double heading, double friction,
                                 Fencing& fencing) {
  const Gains& gains = context.gains;
  const std::optional<int> side = PressingHand(context, fencing);
  if (!side) {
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
  // It leans in only while it stands.
  const double wanted = std::max(
      bound && !bind.closing && bind.giving == 0.0 ? context.intents.press->effort * arms : 0.0,
      kFeelingOut * weight);
  bind.force += LagShare(context.dt, gains.press_rise) * (std::min(wanted, bind.most) - bind.force);

  return PlanFootwork(context, bound, bind);
}

void PushAlong(const Context& context, const Chest& chest, int link, const Vec3& point,
               const Vec3& stray, Bind& bind, Eigen::Ref<Vec3> acceleration,
               Objectives& objectives) {
  const Gains& gains = context.gains;
  const Vec3 along = chest.axes().col(0);
  const double yielded = stray.dot(along);
  bind.yielded += LagShare(context.dt, gains.press_judging) * (yielded - bind.yielded);
  const double weight = context.body.weight();
  // Pushed far in, it stiffens whatever the feet can hold.
  const double own = std::min(
      {bind.force + gains.press_spring * yielded * weight,
       bind.most + kStretchSpring * std::max(yielded - kCramped * context.length, 0.0) * weight,
       kStretchSpring * (yielded / context.length + kFullStretch) * weight});
  const double speed = along.dot(context.percept.model.Velocity(link, point) - chest.velocity);
  acceleration -= along * (along.dot(acceleration) + gains.press_damping * speed);
  objectives.purchases.push_back({.link = link,
                                  .point = point,
                                  .force = (kTouchResistedByJoints * bind.felt - own) * along,
                                  .moves_body = false});
}

}  // namespace thew
