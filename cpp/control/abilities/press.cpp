#include "control/abilities/press.h"

#include <algorithm>
#include <cmath>

#include "control/ability.h"

namespace thew::control {
namespace {

constexpr double kBindContact = 0.008;  ///< Body weights.
constexpr double kFeelingOut = 0.035;   ///< Likewise: the force with which it first meets a blade.
constexpr double kOneHandedPress = 0.5;
constexpr double kPressTraction = 0.45;  ///< Share of the friction that a press may use.
constexpr double kPatience = 0.7;        ///< s without contact before the feet go after it.

constexpr double kFurthestFoe = 3.0;      ///< m.
constexpr double kFoeDown = 0.45;         ///< m by which its chest is then below one's own middle.
constexpr double kLeastPurchase = 0.08;   ///< Body weights. With less it lets the other come.
constexpr double kLineLag = 8.0;          ///< s.
constexpr double kFastestApproach = 0.9;  ///< m/s.
constexpr double kStrongOfBlade = 0.2;    ///< Of the way from the hand to the point.

struct PressGains {
  static constexpr std::string_view kTopic = "The bind";

  // clang-format off
  double press_strength = Gain("press_strength", 0.02, "", 0.005, 0.1, "Scales the force with which a bind is pressed.");

  double press_advance = PrivateGain("press_advance", 0.08, "m", 0.01, 0.1, "How far it goes out before the feet follow.");
  double press_retreat = PrivateGain("press_retreat", 0.05, "m", 0.02, 0.2, "How far it comes in before the feet give ground.");
  double press_range = PrivateGain("press_range", 0.47, "m", 0.2, 0.7, "It steps in until the other blade is this far from its centre of mass.");
  double press_pace = PrivateGain("press_pace", 0.62, "1/s", 0.1, 2.0, "Its speed in doing so, over the distance that is left.");
  double press_giving = PrivateGain("press_giving", 0.2, "m/s", 0.06, 0.6, "Its speed in giving ground.");
  double press_giving_time = PrivateGain("press_giving_time", 0.7, "s", 0.1, 2.0, "For how long it goes on with that.");
  double press_following = PrivateGain("press_following", 0.15, "m/s", 0.06, 0.6, "Its least speed in closing.");
  double press_aside = PrivateGain("press_aside", 0.35, "m", 0.05, 0.5, "How far the other may be off their line before it steps across.");
  double press_centring = PrivateGain("press_centring", 0.5, "1/s", 0.0, 3.0, "Its speed in that, over that distance.");
  double press_rise = PrivateGain("press_rise", 1.0, "s", 0.05, 4.0, "Lag with which its own force grows once the blades meet.");
  double press_feel = PrivateGain("press_feel", 0.15, "s", 0.02, 0.5, "Lag of the force that it feels.");
  // clang-format on
};

/// Forces are along the heading, as in `Pressing`.
struct Bind {
  double force = 0.0;
  double most = 0.0;
  double felt = 0.0;
  double steady = 0.0;
  double apart = kPatience;  ///< s since it last felt the other.
  bool closing = false;      ///< Whether the feet are to bring it to its range.
  double giving = 0.0;       ///< s for which they are still to give ground.
  double line = 0.0;         ///< The heading along which the two met, rad.

  void Visit(Archive& archive) {
    archive.Field("force", force);
    archive.Field("most", most);
    archive.Field("felt", felt);
    archive.Field("steady", steady);
    archive.Field("apart", apart);
    archive.Field("closing", closing);
    archive.Field("giving", giving);
    archive.Field("line", line);
  }
};

/// The nearest other character.
struct Foe {
  Vec3 chest = Vec3::Zero();
  Vec3 strong = Vec3::Zero();  ///< The part of its weapon near the hand; with none, its chest.
};

std::optional<Foe> NearestFoe(const Context& context) {
  const sense::Percept& percept = context.percept;
  const sense::Vision& vision = percept.vision;
  const sense::Track* track = vision.NearestCharacter(percept.model.Centre(context.body.chest));
  if (track == nullptr) return std::nullopt;
  const Vec3 chest = vision.Place(*track, percept.terrain);
  Foe foe{chest, chest};
  for (const sense::Track& held : vision.tracks()) {
    if (held.holder != track->id || held.kind == sense::Track::Kind::kProp) continue;
    foe.strong = vision.Place(held, percept.terrain) + held.Along(kStrongOfBlade);
    if (held.kind == sense::Track::Kind::kWeapon) break;
  }
  return foe;
}

std::optional<int> PressingHand(const equipment::Holdings& held) {
  for (const auto bears : {&equipment::Held::wields, &equipment::Held::shields}) {
    for (const int side : {kRight, kLeft}) {
      if ((held[side].*bears)()) return side;
    }
  }
  return std::nullopt;
}

// Two who push at one point slide past each other, unless each keeps opposite the other.
void RequestFootwork(const Context& context, const Plan& plan, const PressGains& gains,
                     const Foe& foe, Bind& bind, Requests& requests) {
  const bool bound = bind.apart < kPatience;
  const double yielded = plan.weapons.yielded;
  const Vec3& com = context.percept.model.com();
  const Vec2 way = (foe.chest - com).head<2>();
  const double gap = (foe.strong - com).head<2>().norm() - gains.press_range;
  if (foe.chest.z() < com.z() - kFoeDown * context.length || gap > kFurthestFoe * context.length) {
    return;
  }
  const double turn = WrapAngle(std::atan2(way.y(), way.x()) - bind.line);
  bind.line = WrapAngle(bind.line + (bound ? LagShare(context.dt, kLineLag) : 1.0) * turn);

  // A touch at full stretch does not end the approach, or the arms would have no push left.
  if (!bound || yielded < -gains.press_advance) bind.closing = true;
  if (gap < 0.0 || bind.most < kLeastPurchase * context.body.weight()) bind.closing = false;
  bind.giving = bound && yielded > gains.press_retreat && !bind.closing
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
  requests.face = com + Vec3(ahead.x(), ahead.y(), 0.0);
  requests.velocity = Rotate(-plan.pace.heading, Rotate(bind.line, speed));
}

struct PressAbility {
  using Intents = std::tuple<Press>;
  using Gains = PressGains;
  using Memory = Bind;

  /// Feels the other's push and sets its own.
  static void Request(const Context& context, const Plan& plan, const Press& press,
                      const EarlierRequests& earlier, const Gains& gains, Bind& bind,
                      Requests& requests) {
    requests.priority = Priority::kImplied;
    requests.wards = true;
    const std::optional<int> side = PressingHand(context.percept.held);
    if (!plan.requests.press) bind = {};
    if (!side) return;
    const double against =
        -ForceOnHeld(context, *side).head<2>().dot(Rotate(plan.pace.heading, Vec2::UnitX()));
    bind.felt += LagShare(context.dt, context.gains.feel_lag) * (against - bind.felt);
    bind.steady += LagShare(context.dt, gains.press_feel) * (against - bind.steady);
    const double weight = context.body.weight();
    bind.apart =
        bind.steady > kBindContact * weight ? 0.0 : std::min(bind.apart + context.dt, kPatience);
    const bool bound = bind.apart < kPatience;

    const double hands = context.percept.held[1 - *side].helps ? 1.0 : kOneHandedPress;
    const double arms =
        hands * gains.press_strength * Agility(context, *side) * context.body.mass * context.length;
    bind.most = kPressTraction * context.balance.friction.mean() * weight;
    // It leans in only while it stands.
    const double wanted =
        std::max(bound && !bind.closing && bind.giving == 0.0 ? press.effort * arms : 0.0,
                 kFeelingOut * weight);
    bind.force +=
        LagShare(context.dt, gains.press_rise) * (std::min(wanted, bind.most) - bind.force);

    requests.press = {*side, bind.force, bind.most, bind.felt, bind.steady};
    const std::optional<Foe> foe = NearestFoe(context);
    if (!foe) return;
    requests.press->foe = foe->chest;
    if (!earlier.Granted().stroke) RequestFootwork(context, plan, gains, *foe, bind, requests);
  }
};

}  // namespace

Ability DescribePress() { return AbilityOf<PressAbility>(); }

}  // namespace thew::control
