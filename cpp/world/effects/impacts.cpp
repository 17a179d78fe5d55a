#include "world/effects/impacts.h"

#include <algorithm>

#include "world/effects/harm.h"
#include "world/effects/plating.h"

namespace thew::world {
namespace {

constexpr double kSoftestHit = 0.2;       ///< m/s.
constexpr double kRenewingHit = 1.5;      ///< m/s that makes a new hit between two that touch.
constexpr double kLongestImpact = 0.025;  ///< s. After that it is a push.
constexpr double kSpentShare = 0.02;      ///< Of an impact's energy. A tick that adds less ends it.
constexpr double kParted = 0.06;          ///< s apart that end a meeting.
constexpr double kShortestBind = 0.3;     ///< s.

constexpr double kPointLength = 0.03;  ///< m.

/// The part of a prop that touches. @param outward The contact's normal, out of the prop.
int PartOf(const TickContext& context, const physics::LinkId& id, int shape, const Vec3& point,
           const Vec3& outward) {
  if (id.prop < 0) return context.PartyOf(id).part;
  const physics::Rigid& rigid = *context.scene.props[id.prop].rigid;
  if (rigid.pieces.empty() || !rigid.pieces[shape].blade) return shape;
  const Frame frame = FrameOfProp(context.scene, context.engines, id.prop);
  const Vec3 normal = (frame.rotation.transpose() * outward).cwiseAbs();
  const double to_end = rigid.pieces[shape].Extent(Vec3::UnitX()) - frame.Local(point).x();
  if (to_end < kPointLength && normal.x() > 0.4) return Party::kPoint;
  return normal.z() > normal.y() ? Party::kEdge : Party::kFlat;
}

void BeginImpact(const TickContext& context, const physics::Contact& contact, double time,
                 ContactPair& pair) {
  const Vec3 relative = contact.velocities[0] - contact.velocities[1];
  const bool first_strikes =
      (contact.velocities[0] + contact.velocities[1]).dot(contact.normal) >= 0.0;
  for (const int side : {0, 1}) {
    Party& party = pair.parties[first_strikes ? side : 1 - side];
    party = context.PartyOf(contact.sides[side]);
    party.part = PartOf(context, contact.sides[side], contact.shapes[side], contact.point,
                        side == 0 ? contact.normal : Vec3(-contact.normal));
    if (contact.plates[side] >= 0) party.part = contact.plates[side];
    pair.facets[first_strikes ? side : 1 - side] = contact.shapes[side];
  }
  pair.told = false;
  pair.start = time;
  pair.point = contact.point;
  pair.impulse.setZero();
  pair.closing = relative.dot(contact.normal);
  pair.sliding = relative.cross(contact.normal).norm();
  pair.energy = pair.gained = 0.0;
}

/// The character that a party is, or is held by, with the link that is or holds it.
std::optional<std::array<int, 2>> OwnerOf(const TickContext& context, const Party& party) {
  if (const int index = context.scene.Find(party.id); index >= 0) return {{index, party.link}};
  const std::optional<Holder> holder =
      party.id >= 0 ? HolderOf(context.state, party.id) : std::nullopt;
  if (!holder) return std::nullopt;
  return {{holder->character,
           context.scene.characters[holder->character].body->arms[holder->side].hand}};
}

void WoundIfCharacter(const TickContext& context, const ContactPair& pair, int side) {
  const Party& struck = pair.parties[side];
  const Party& by = pair.parties[1 - side];
  const int index = context.scene.Find(struck.id);
  const int prop = context.scene.FindProp(by.id);
  if (index < 0 || prop < 0) return;
  // A fall onto what cannot move is judged by its force, as one onto the ground is.
  const bool sharp = by.part == Party::kEdge || by.part == Party::kPoint;
  if (!sharp && context.scene.props[prop].rigid->dof_count == 0) return;
  const body::Body& body = *context.scene.characters[index].body;
  body::MuscleState& muscles = context.state.characters[index].muscles;
  equipment::Blow blow{.energy = pair.energy};
  if (sharp)
    blow.kind =
        by.part == Party::kEdge ? equipment::Blow::Kind::kEdge : equipment::Blow::Kind::kPoint;
  if (struck.part >= 0)
    blow = TakeBlow(context, index, struck.part, pair.facets[side], pair.point, blow);
  if (body.IsMailed(struck.link)) blow = equipment::ThroughMail(body.armour->spec, blow);
  if (Wound(body, struck.link, blow, muscles)) {
    context.Tell(Event::Kind::kInjury, index, struck.link, pair.point,
                 {muscles.injury[struck.link]});
  }
}

void TellHit(const TickContext& context, const ContactPair& pair) {
  Event event{
      .kind = Event::Kind::kHit,
      .time = pair.start,
      .character = std::max(pair.parties[0].id, Party::kNobody),
      .vector = pair.point,
      .figures = {pair.impulse.norm(), pair.closing, pair.sliding, std::max(pair.energy, 0.0)},
      .parties = pair.parties};
  if (event.character == Party::kNobody) event.character = pair.parties[1].id;
  for (const int side : {1, 0}) {
    if (const auto owner = OwnerOf(context, pair.parties[side])) {
      event.character = context.scene.characters[(*owner)[0]].id;
      event.link = (*owner)[1];
    }
  }
  context.events.push_back(event);
  for (const int side : {0, 1}) WoundIfCharacter(context, pair, side);
}

void TellBind(const TickContext& context, ContactPair& pair) {
  const std::optional<Holder> first = HolderOf(context.state, pair.parties[0].id);
  const std::optional<Holder> second = HolderOf(context.state, pair.parties[1].id);
  if (!first || !second || first->character == second->character) return;
  pair.bound = true;
  const body::Body& body = *context.scene.characters[first->character].body;
  const sense::ContactSensors& sensors = context.state.characters[first->character].sensors;
  context.Tell(Event::Kind::kBind, first->character, body.arms[first->side].hand, pair.point,
               {sensors.held.row(first->side).tail<3>().norm()}, pair.parties);
}

}  // namespace

void NotePairs(const TickContext& context, std::span<const physics::Contact> contacts, double time,
               double step, std::vector<ContactPair>& pairs) {
  for (const physics::Contact& contact : contacts) {
    if (!contact.is_pair() || contact.force.isZero(0.0)) continue;
    const Party a = context.PartyOf(contact.sides[0]);
    const Party b = context.PartyOf(contact.sides[1]);
    // A blow that slides off a plate into the flesh beside it is another blow.
    const auto is = [&](const Party& party, int side) {
      return party.Is(side == 0 ? a : b) &&
             (contact.sides[side].tree < 0 || (party.part >= 0) == (contact.plates[side] >= 0));
    };
    auto pair = std::ranges::find_if(pairs, [&](const ContactPair& each) {
      const auto& [first, second] = each.parties;
      return (is(first, 0) && is(second, 1)) || (is(first, 1) && is(second, 0));
    });
    const Vec3 before = contact.velocities[0] - contact.velocities[1];
    const double closing = before.dot(contact.normal);
    if (pair == pairs.end()) {
      pair = pairs.insert(pair, {.since = time});
      BeginImpact(context, contact, time, *pair);
    } else if (pair->told ? closing > kRenewingHit
                          : pair->start == time && closing > pair->closing && pair->energy <= 0.0) {
      BeginImpact(context, contact, time, *pair);
    }
    pair->last = time + step;
    if (pair->told) continue;
    const Vec3 after = context.engines.Velocity(contact.sides[0], contact.point) -
                       context.engines.Velocity(contact.sides[1], contact.point);
    const double lost = 0.5 * step * contact.force.dot(before + after);
    pair->impulse += (pair->parties[0].Is(a) ? step : -step) * contact.force;
    pair->closing = std::max(pair->closing, closing);
    pair->energy += lost;
    pair->gained += lost;
  }
}

void TellImpacts(const TickContext& context) {
  const double now = context.state.time();
  for (ContactPair& pair : context.state.pairs) {
    const double age = now - pair.start;
    if (!pair.told && (age >= kLongestImpact ||
                       (age > 2.0 * kTick && pair.gained <= kSpentShare * pair.energy))) {
      pair.told = true;
      if (pair.closing >= kSoftestHit) TellHit(context, pair);
    }
    pair.gained = 0.0;
    if (!pair.bound && pair.last - pair.since >= kShortestBind) TellBind(context, pair);
  }
  std::erase_if(context.state.pairs,
                [&](const ContactPair& pair) { return pair.told && now - pair.last > kParted; });
}

}  // namespace thew::world
