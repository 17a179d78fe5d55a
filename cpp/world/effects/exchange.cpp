#include "world/effects/exchange.h"

#include <algorithm>

#include "world/effects/harm.h"
#include "world/tick_context.h"

namespace thew::world {
namespace {

constexpr double kSlowestBlow = 3.0;    ///< m/s at which two weapons meet.
constexpr double kBlockTime = 0.3;      ///< s for which a guard has to hold.
constexpr double kCollapsed = 0.15;     ///< Of the stature: how far it may be driven.
constexpr double kLightestTouch = 1.0;  ///< J.

constexpr double kFastPoint = 6.0;  ///< m/s.
constexpr double kNearMiss = 0.2;   ///< m.
constexpr double kHitKept = 0.98;   ///< From tick to tick.

struct Reader {
  const TickContext& context;
  int index;
  const body::Body& body;
  CharacterState& state;
  Exchange& exchange;

  [[nodiscard]] int id() const { return context.scene.characters[index].id; }
  [[nodiscard]] Vec3 Chest() const {
    return context.engines.Centre({.tree = index, .link = body.chest});
  }
  [[nodiscard]] Frame FrameOf(int prop_id) const {
    return FrameOfProp(context.scene, context.engines, context.scene.FindProp(prop_id));
  }
  [[nodiscard]] bool Holds(int prop_id) const {
    return std::ranges::any_of(state.hands, [&](const equipment::Hand& hand) {
      return hand.role == equipment::Hand::Role::kLeads && hand.prop == prop_id;
    });
  }

  void NoteHit(const Event& hit) {
    const auto& [striker, struck] = hit.parties;
    const double energy = hit.figures[3];
    const bool own_flesh = striker.id == id() || struck.id == id();
    if ((own_flesh || Holds(striker.id) || Holds(struck.id)) && energy > exchange.hit[3]) {
      exchange.hit << hit.vector, energy;
    }
    if (exchange.pass && !own_flesh && (Holds(striker.id) || Holds(struck.id)))
      exchange.pass->struck = true;
    if (exchange.block) {
      const auto& [own, other] = exchange.block->parties;
      const int by = striker.id == id() ? struck.id : striker.id;
      exchange.block->broken |= own_flesh && energy > kLightestTouch && by == other.id;
      return;
    }
    const std::optional<Holder> attacker = HolderOf(context.state, striker.id);
    if (Holds(struck.id) && attacker && attacker->character != index &&
        hit.figures[1] > kSlowestBlow) {
      exchange.block = {.parties = {struck, striker},
                        .own_point = FrameOf(struck.id).Local(hit.vector),
                        .place = hit.vector - Chest()};
    }
  }

  void FollowBlock(Exchange::Block& block) {
    const int own = block.parties[0].id;
    block.age += kTick;
    block.broken |= !Holds(own);
    if (Holds(own)) {
      const Vec3 place = FrameOf(own) * block.own_point - Chest();
      block.yielded = std::max(block.yielded, (place - block.place).norm());
    }
    const bool collapsed = block.broken || block.yielded > kCollapsed * body.height;
    if (!collapsed && block.age < kBlockTime) return;
    const int side =
        state.hands[kLeft].prop == own && state.hands[kRight].prop != own ? kLeft : kRight;
    context.Tell(collapsed ? Event::Kind::kGuardCollapse : Event::Kind::kParry, index,
                 body.arms[side].hand, Chest() + block.place, {block.yielded}, block.parties);
    exchange.block.reset();
  }

  void NotePass(int prop_id, const Capsule& blade) {
    for (int other = 0; other < std::ssize(context.scene.characters); ++other) {
      const body::Body& theirs = *context.scene.characters[other].body;
      const Vec3 middle = context.engines.CentreOfMass(other);
      if (other == index || GapBetween(blade, {middle, middle}) > theirs.height) continue;
      for (int link = 0; link < theirs.skeleton.link_count(); ++link) {
        const physics::LinkId id{.tree = other, .link = link};
        for (const physics::Shape& shape : theirs.skeleton.links[link].shapes) {
          const Capsule flesh =
              context.engines.FrameOf(id) * Capsule{shape.from, shape.to, shape.radius};
          const double gap = std::max(GapBetween(blade, flesh), 0.0);
          if (gap >= (exchange.pass ? exchange.pass->gap : kNearMiss)) continue;
          exchange.pass = {
              .parties = {Party{.id = prop_id}, context.PartyOf(id)},
              .point = NearestPoints(blade, flesh)[0],
              .gap = gap,
              .struck = exchange.pass ? exchange.pass->struck : exchange.hit[3] > kLightestTouch};
        }
      }
    }
  }

  /// @returns whether its point is fast.
  bool FollowWeapon(int side) {
    const equipment::Hand& hand = state.hands[side];
    const int prop =
        hand.role == equipment::Hand::Role::kLeads ? context.scene.FindProp(hand.prop) : -1;
    const equipment::Hilt* hilt = prop >= 0 ? context.scene.props[prop].hilt.get() : nullptr;
    auto trail = exchange.trail.middleRows<Exchange::kTrailLength>(Eigen::Index{side} *
                                                                   Exchange::kTrailLength);
    if (hilt == nullptr || hilt->is_shield()) {
      trail.setZero();
      return false;
    }
    const Capsule blade = FrameOf(hand.prop) * Capsule{Vec3::Zero(), hilt->tip * Vec3::UnitX()};
    // The first row is always the present, and every third tick pushes the others back.
    for (int row = Exchange::kTrailLength - 1; row > 0 && context.state.tick % 3 == 0; --row) {
      trail.row(row) = trail.row(row - 1);
    }
    trail.row(0) = Spatial(0.5 * (blade.from + blade.to), blade.to);

    const double speed = context.engines.Velocity({.prop = prop}, blade.to).norm();
    const std::optional<control::Stroke>& stroke = state.memory.plan.requests.stroke;
    const bool strikes = stroke && stroke->loosed;
    exchange.fastest[side] = strikes ? std::max(exchange.fastest[side], speed) : 0.0;
    if (speed > kFastPoint) NotePass(hand.prop, blade);
    return speed > kFastPoint;
  }

  void EndPass(const Exchange::Pass& pass) {
    // A hit is told some ticks after it has stopped the weapon.
    const bool touches = std::ranges::any_of(context.state.pairs, [&](const ContactPair& pair) {
      const auto& [first, second] = pair.parties;
      const int weapon = pass.parties[0].id;
      return (first.id == weapon && second.id != id()) || (second.id == weapon && first.id != id());
    });
    if (!pass.struck && !touches) {
      const int side = state.hands[kRight].prop == pass.parties[0].id ? kRight : kLeft;
      context.Tell(Event::Kind::kNearMiss, index, body.arms[side].hand, pass.point, {pass.gap},
                   pass.parties);
    }
    exchange.pass.reset();
  }
};

}  // namespace

void ReadExchange(const TickContext& context, int index) {
  CharacterState& state = context.state.characters[index];
  Exchange& exchange = state.exchange;
  Reader reader{context, index, *context.scene.characters[index].body, state, exchange};
  const bool out = !IsConscious(reader.body, state.muscles);
  if (!std::exchange(exchange.knocked_out, out) && out) {
    context.Tell(Event::Kind::kKnockout, index, reader.body.head,
                 context.engines.CentreOfMass(index));
  }
  exchange.hit[3] = exchange.hit[3] > 1e-3 ? kHitKept * exchange.hit[3] : 0.0;
  for (const Event& event : context.events) {
    if (event.kind == Event::Kind::kHit) reader.NoteHit(event);
  }
  if (context.scene.props.empty()) return;
  if (exchange.block) reader.FollowBlock(*exchange.block);
  const bool left = reader.FollowWeapon(kLeft);
  const bool right = reader.FollowWeapon(kRight);
  if (exchange.pass && !left && !right) reader.EndPass(*exchange.pass);
}

}  // namespace thew::world
