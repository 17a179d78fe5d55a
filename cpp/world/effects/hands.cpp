#include "world/effects/hands.h"

#include <algorithm>

#include "control/abilities/drop.h"
#include "control/abilities/grab.h"
#include "control/abilities/limp.h"
#include "control/abilities/reach.h"
#include "control/abilities/strike.h"
#include "world/effects/harm.h"

namespace thew::world {
namespace {

using Role = equipment::Hand::Role;

// A hand closes when it is this near, m: to its seat; or to the prop, and fairly near to its seat.
constexpr double kOnSeat = 0.04;
constexpr double kTouching = 0.012;
constexpr double kNearSeat = 0.16;
constexpr double kNearShieldSeat = 0.4;
constexpr double kClear = 0.002;  ///< m between an open hand and what it has let go of.

constexpr double kSlackGrip = 0.02;     ///< The activation at which a limp hand opens.
constexpr double kReadySqueeze = 0.45;  ///< In an attack, a guard, a bind or a skill.
constexpr double kClench = 0.9;         ///< In a fall or a roll, and in getting up.

class HandWork {
 public:
  HandWork(const TickContext& context, int index)
      : context_(context),
        index_(index),
        body_(*context.scene.characters[index].body),
        state_(context.state.characters[index]),
        intents_(state_.intents),
        hands_(state_.hands),
        awake_(!intents_.Has<control::Limp>() && IsConscious(body_, state_.muscles)) {}

  void Run(const std::array<Vec6, 2>& wrenches, const control::Intents* finished) {
    for (const int side : {kLeft, kRight}) Strain(side, wrenches[side]);
    EndAttack(finished != nullptr ? control::AttackOf(*finished) : std::nullopt);
    for (const int side : {kLeft, kRight}) LetGo(side);
    for (const int side : {kLeft, kRight}) {
      if (awake_) TakeHold(side);
      if (awake_) Help(side);
      Settle(side);
    }
  }

 private:
  [[nodiscard]] physics::LinkId Fist(int side) const {
    return {.tree = index_, .link = body_.arms[side].hand};
  }
  [[nodiscard]] int PropOf(int side) const { return context_.scene.FindProp(hands_[side].prop); }
  [[nodiscard]] const equipment::Hilt* HiltOf(int prop) const {
    return context_.scene.props[prop].hilt.get();
  }
  [[nodiscard]] Frame FrameOf(int prop) const {
    return FrameOfProp(context_.scene, context_.engines, prop);
  }

  void Tell(Event::Kind kind, int side, int prop_id, const Event::Figures& figures = {}) const {
    context_.Tell(kind, index_, Fist(side).link, context_.engines.Centre(Fist(side)), figures,
                  {Party{.id = prop_id}});
  }

  void Strain(int side, const Vec6& wrench) {
    const int flexor = body::RaisingMuscle(body_.skeleton.links[Fist(side).link].first_axis);
    Vec6 own = wrench;
    if (hands_[side].closed()) {
      const int prop = PropOf(side);
      own.head<3>() = FrameOf(prop).rotation.transpose() * wrench.head<3>();
      // Straps bear a shield's leverage, and a good part of its load.
      if (HiltOf(prop) != nullptr && HiltOf(prop)->kind == equipment::Hilt::Kind::kStraps)
        own *= 0.2;
    }
    const control::Plan& plan = state_.memory.plan;
    const double squeeze = std::max(kReadySqueeze * plan.weapons.engaged,
                                    (plan.driving.IsOnTheFloor() ? kClench : kReadySqueeze) *
                                        plan.driving.weights[body_.arms[side].elbow]);
    equipment::StrainGrip(body_, side, own, awake_ ? state_.muscles.Power(flexor) : 0.0, squeeze,
                          kTick, hands_[side]);
  }

  /// Tells of an attack that is `done`, or ends one that cannot be.
  void EndAttack(const std::optional<control::Attack>& done) {
    const std::optional<control::Attack> held = done ? done : control::AttackOf(intents_);
    if (!held || !awake_ || state_.direct) return;
    const control::Attack& attack = *held;
    const std::optional<int> side =
        control::AttackingHand(HoldingsOf(context_.scene, body_, hands_), attack.kind, attack.side);
    const int target = attack.target.character;
    const bool gone = target != control::Target::kPoint && context_.scene.Find(target) < 0 &&
                      context_.scene.FindProp(target) < 0 &&
                      std::ranges::find(state_.sight.tracks, target, &sense::Track::id) ==
                          state_.sight.tracks.end();
    if (side && !gone && !done) return;
    control::SetAttack(std::nullopt, intents_);
    if (!side || gone) {
      Tell(Event::Kind::kLapse, kRight, Party::kNobody, {side ? 1.0 : 0.0});
      return;
    }
    const physics::LinkId prop{.prop = PropOf(*side)};
    const int id = hands_[*side].prop;
    if (attack.kind == control::Stroke::Kind::kThrow) {
      const Vec3 velocity = context_.engines.Velocity(prop, context_.engines.Centre(prop));
      context_.Tell(Event::Kind::kThrow, index_, Fist(*side).link, velocity, {velocity.norm()},
                    {Party{.id = id}});
      for (equipment::Hand& hand : hands_) {
        if (hand.prop == id) hand.role = Role::kOpen;
        hand.helps = false;
      }
      return;
    }
    const Vec3 tip = FrameOf(prop.prop) * (HiltOf(prop.prop)->tip * Vec3::UnitX());
    context_.Tell(
        attack.kind == control::Stroke::Kind::kSwing ? Event::Kind::kSwing : Event::Kind::kThrust,
        index_, Fist(*side).link, tip, {state_.exchange.fastest[*side]}, {Party{.id = id}});
  }

  /// Closes a hand on a prop, in the way in which the two lie now.
  void Close(int side, int prop, Role role) {
    const physics::LinkId link{.tree = index_,
                               .link = equipment::BearingLink(body_, side, HiltOf(prop))};
    const Frame frame = FrameOf(prop);
    equipment::Hand& hand = hands_[side];
    hand.role = role;
    hand.prop = context_.scene.props[prop].id;
    hand.anchor = frame.Local(context_.engines.Centre(link));
    hand.turn =
        Quat(context_.engines.FrameOf(link).rotation.transpose() * frame.rotation).normalized();
    hand.slip = 0.0;
    if (role == Role::kLeads) hand.helps = false;
  }

  /// A second hand takes over from a first that opens. @returns whether the prop is now loose.
  bool Open(int side) {
    const bool led = std::exchange(hands_[side].role, Role::kOpen) == Role::kLeads;
    if (!led) return false;
    equipment::Hand& other = hands_[1 - side];
    if (other.role == Role::kHelps) {
      Close(1 - side, PropOf(side), Role::kLeads);
      return false;
    }
    other.helps = false;
    return true;
  }

  void LetGo(int side) {
    equipment::Hand& hand = hands_[side];
    const auto* grab = intents_.Find<control::Grab>(side);
    const bool drops =
        intents_.Has<control::Drop>(side) ||
        (awake_ ? grab != nullptr && grab->target.character != hand.prop && hand.closed()
                : hand.activation < kSlackGrip);
    intents_.Clear<control::Drop>(side);
    hand.called_away = state_.memory.plan.driving.IsOnTheFloor() ||
                       intents_.Has<control::Reach>(kLeft) ||
                       intents_.Has<control::Reach>(kRight) || intents_.Has<control::Throw>() ||
                       (grab != nullptr && grab->target.character != hands_[1 - side].prop);
    if (drops) hand.helps = false;
    if (!hand.closed()) return;
    if (drops || (!awake_ && hand.slip >= 1.0)) {
      Open(side);
      Tell(Event::Kind::kDrop, side, hand.prop);
    } else if (hand.slip >= 1.0) {
      const bool led = hand.role == Role::kLeads;
      if (Open(side)) {
        Tell(Event::Kind::kDisarm, side, hand.prop, {hand.load});
      } else if (led) {
        hand.helps = true;
        hands_[1 - side].slip = 0.5;
      }
    } else if (hand.role == Role::kHelps && hand.called_away) {
      Open(side);
    }
  }

  void TakeHold(int side) {
    const auto* grab = intents_.Find<control::Grab>(side);
    if (grab == nullptr) return;
    const int id = grab->target.character;
    const int prop = context_.scene.FindProp(id);
    equipment::Hand& hand = hands_[side];
    const equipment::Hand& other = hands_[1 - side];
    if (prop < 0) {
      intents_.Clear<control::Grab>(side);
      Tell(Event::Kind::kLapse, side, Party::kNobody, {1.0});
      return;
    }
    const equipment::Hilt* hilt = HiltOf(prop);
    const bool shares = other.role == Role::kLeads && other.prop == id;
    if (shares && hilt != nullptr && !hilt->is_shield()) {
      hand.helps = true;
    } else if (!hand.closed()) {
      const double to_seat = (GrabbingPlace(context_.scene, context_.engines, prop) -
                              context_.engines.Centre(Fist(side)))
                                 .norm();
      const bool near =
          hilt == nullptr || to_seat < (hilt->is_shield() ? kNearShieldSeat : kNearSeat);
      if (to_seat < kOnSeat ||
          (near && context_.engines.Gap(Fist(side), {.prop = prop}, kTouching) < kTouching)) {
        Close(side, prop, Role::kLeads);
        hands_[1 - side].helps = hilt != nullptr && hilt->two_handed() && !other.closed();
      }
    }
    if (!hand.closed()) return;
    // What takes one hand passes from the other to this.
    if (shares && (hilt == nullptr || !hilt->two_handed())) Open(1 - side);
    intents_.Clear<control::Grab>(side);
    Tell(Event::Kind::kGrab, side, id);
  }

  void Help(int side) {
    const equipment::Hand& hand = hands_[side];
    if (!hand.helps || hand.called_away || hand.closed() || hands_[1 - side].role != Role::kLeads)
      return;
    const int prop = PropOf(1 - side);
    if (HiltOf(prop) == nullptr) return;
    const Vec3 seat = FrameOf(prop) * (HiltOf(prop)->second_hand * Vec3::UnitX());
    const double to_seat = (seat - context_.engines.Centre(Fist(side))).norm();
    if (to_seat < kOnSeat ||
        (to_seat < 0.6 * kNearSeat &&
         context_.engines.Gap(Fist(side), {.prop = prop}, kTouching) < kTouching)) {
      Close(side, prop, Role::kHelps);
    }
  }

  void Settle(int side) {
    equipment::Hand& hand = hands_[side];
    if (hand.prop == equipment::Hand::kNothing) return;
    const int prop = PropOf(side);
    const equipment::Hilt* hilt = HiltOf(prop);
    if (!hand.closed()) {
      const physics::LinkId link{.tree = index_, .link = equipment::BearingLink(body_, side, hilt)};
      if (context_.engines.Gap(link, {.prop = prop}, kClear) >= kClear)
        hand.prop = equipment::Hand::kNothing;
    } else if (hilt != nullptr && hand.role == Role::kHelps) {
      equipment::SettleGrip(hilt->second_hand * Vec3::UnitX(), hand.turn, kTick, hand);
    } else if (hilt != nullptr) {
      equipment::SettleGrip(hilt->Seat(body_, side, hands_[1 - side].helps),
                            equipment::NearestSeating(*hilt, side, hand.turn), kTick, hand);
    }
  }

  const TickContext& context_;
  int index_;
  const body::Body& body_;
  CharacterState& state_;
  control::Intents& intents_;
  std::array<equipment::Hand, 2>& hands_;
  bool awake_;
};

}  // namespace

void WorkHands(const TickContext& context, int index, const std::array<Vec6, 2>& wrenches,
               const control::Intents* finished) {
  HandWork(context, index).Run(wrenches, finished);
}

Vec3 GrabbingPlace(const Scene& scene, const physics::Engines& engines, int prop) {
  return scene.props[prop].hilt ? FrameOfProp(scene, engines, prop).origin
                                : engines.Centre({.prop = prop});
}

equipment::Holdings HoldingsOf(const Scene& scene, const body::Body& body,
                               const std::array<equipment::Hand, 2>& hands) {
  equipment::Holdings held;
  for (const int side : {kLeft, kRight}) {
    const Prop* prop =
        hands[side].closed() ? &scene.props[scene.FindProp(hands[side].prop)] : nullptr;
    held[side] =
        equipment::HeldBy(body, side, hands[side], prop != nullptr ? prop->rigid.get() : nullptr,
                          prop != nullptr ? prop->hilt.get() : nullptr);
  }
  return held;
}

physics::Hold HoldOf(const Scene& scene, const body::Body& body, int side,
                     const equipment::Hand& hand) {
  if (hand.prop == equipment::Hand::kNothing) return {};
  physics::Hold hold{.prop = scene.FindProp(hand.prop)};
  const Prop& prop = scene.props[hold.prop];
  hold.link = equipment::BearingLink(body, side, prop.hilt.get());
  if (!hand.closed()) return hold;
  hold.kind = hand.role == Role::kLeads ? physics::Hold::Kind::kFirm : physics::Hold::Kind::kPinned;
  hold.palm = body.skeleton.links[hold.link].com;
  hold.anchor = hand.anchor - prop.rigid->com;
  hold.turn = hand.turn.normalized();
  return hold;
}

}  // namespace thew::world
