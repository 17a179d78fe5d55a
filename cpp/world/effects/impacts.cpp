#include "world/effects/impacts.h"

#include <algorithm>

#include "world/effects/harm.h"
#include "world/effects/plating.h"

namespace thew {
namespace {

constexpr double kSoftestHit = 0.2;       ///< m/s.
constexpr double kRenewingHit = 1.5;      ///< m/s that makes a new hit between two that touch.
constexpr double kLongestImpact = 0.025;  ///< s. After that it is a push.
constexpr double kSpentShare = 0.02;      ///< Of an impact's energy. A tick that adds less ends it.
constexpr double kParted = 0.06;          ///< s apart that end a meeting.
constexpr double kShortestBind = 0.3;     ///< s.

constexpr double kPointLength = 0.03;  ///< m.

/// The part of a prop that touches. @param outward The contact's normal, out of the prop.
int PartOf(const Present& present, const LinkId& id, int shape, const Vec3& point,
           const Vec3& outward) {
  if (id.prop < 0) return present.PartyOf(id).part;
  const Rigid& rigid = *present.scene.props[id.prop].rigid;
  if (rigid.pieces.empty() || !rigid.pieces[shape].blade) return shape;
  const Frame frame = FrameOfProp(present.scene, present.engines, id.prop);
  const Vec3 normal = (frame.rotation.transpose() * outward).cwiseAbs();
  const double to_end = rigid.pieces[shape].Extent(Vec3::UnitX()) - frame.Local(point).x();
  if (to_end < kPointLength && normal.x() > 0.4) return Party::kPoint;
  return normal.z() > normal.y() ? Party::kEdge : Party::kFlat;
}

void BeginImpact(const Present& present, const Contact& contact, double time, Meeting& meeting) {
  const Vec3 relative = contact.velocities[0] - contact.velocities[1];
  const bool first_strikes =
      (contact.velocities[0] + contact.velocities[1]).dot(contact.normal) >= 0.0;
  for (const int side : {0, 1}) {
    Party& party = meeting.parties[first_strikes ? side : 1 - side];
    party = present.PartyOf(contact.sides[side]);
    party.part = PartOf(present, contact.sides[side], contact.shapes[side], contact.point,
                        side == 0 ? contact.normal : Vec3(-contact.normal));
    if (contact.plates[side] >= 0) party.part = contact.plates[side];
    meeting.facets[first_strikes ? side : 1 - side] = contact.shapes[side];
  }
  meeting.told = false;
  meeting.start = time;
  meeting.point = contact.point;
  meeting.impulse.setZero();
  meeting.closing = relative.dot(contact.normal);
  meeting.sliding = relative.cross(contact.normal).norm();
  meeting.energy = meeting.gained = 0.0;
}

/// The character that a party is, or is held by, with the link that is or holds it.
std::optional<std::array<int, 2>> OwnerOf(const Present& present, const Party& party) {
  if (const int index = present.scene.Find(party.id); index >= 0) return {{index, party.link}};
  const std::optional<Holder> holder =
      party.id >= 0 ? HolderOf(present.state, party.id) : std::nullopt;
  if (!holder) return std::nullopt;
  return {{holder->character,
           present.scene.characters[holder->character].body->arms[holder->side].hand}};
}

void WoundIfCharacter(const Present& present, const Meeting& meeting, int side) {
  const Party& struck = meeting.parties[side];
  const Party& by = meeting.parties[1 - side];
  const int index = present.scene.Find(struck.id);
  const int prop = present.scene.FindProp(by.id);
  if (index < 0 || prop < 0) return;
  // A fall onto what cannot move is judged by its force, as one onto the ground is.
  const bool sharp = by.part == Party::kEdge || by.part == Party::kPoint;
  if (!sharp && present.scene.props[prop].rigid->dof_count == 0) return;
  const Body& body = *present.scene.characters[index].body;
  MuscleState& muscles = present.state.characters[index].muscles;
  Blow blow{.energy = meeting.energy};
  if (sharp) blow.kind = by.part == Party::kEdge ? Blow::Kind::kEdge : Blow::Kind::kPoint;
  if (struck.part >= 0)
    blow = TakeBlow(present, index, struck.part, meeting.facets[side], meeting.point, blow);
  if (body.IsMailed(struck.link)) blow = ThroughMail(body.attire->workmanship, blow);
  if (Wound(body, struck.link, blow, muscles)) {
    present.Tell(Event::Kind::kInjury, index, struck.link, meeting.point,
                 {muscles.injury[struck.link]});
  }
}

void TellHit(const Present& present, const Meeting& meeting) {
  Event event{.kind = Event::Kind::kHit,
              .time = meeting.start,
              .character = std::max(meeting.parties[0].id, Party::kNobody),
              .vector = meeting.point,
              .figures = {meeting.impulse.norm(), meeting.closing, meeting.sliding,
                          std::max(meeting.energy, 0.0)},
              .parties = meeting.parties};
  if (event.character == Party::kNobody) event.character = meeting.parties[1].id;
  for (const int side : {1, 0}) {
    if (const auto owner = OwnerOf(present, meeting.parties[side])) {
      event.character = present.scene.characters[(*owner)[0]].id;
      event.link = (*owner)[1];
    }
  }
  present.events.push_back(event);
  for (const int side : {0, 1}) WoundIfCharacter(present, meeting, side);
}

void TellBind(const Present& present, Meeting& meeting) {
  const std::optional<Holder> first = HolderOf(present.state, meeting.parties[0].id);
  const std::optional<Holder> second = HolderOf(present.state, meeting.parties[1].id);
  if (!first || !second || first->character == second->character) return;
  meeting.bound = true;
  const Body& body = *present.scene.characters[first->character].body;
  const Feeling& feeling = present.state.characters[first->character].feeling;
  present.Tell(Event::Kind::kBind, first->character, body.arms[first->side].hand, meeting.point,
               {feeling.held.row(first->side).tail<3>().norm()}, meeting.parties);
}

}  // namespace

void NoteMeetings(const Present& present, std::span<const Contact> contacts, double time,
                  double step, std::vector<Meeting>& meetings) {
  for (const Contact& contact : contacts) {
    if (!contact.is_meeting() || contact.force.isZero(0.0)) continue;
    const Party a = present.PartyOf(contact.sides[0]);
    const Party b = present.PartyOf(contact.sides[1]);
    // A blow that slides off a plate into the flesh beside it is another blow.
    const auto is = [&](const Party& party, int side) {
      return party.Is(side == 0 ? a : b) &&
             (contact.sides[side].tree < 0 || (party.part >= 0) == (contact.plates[side] >= 0));
    };
    auto meeting = std::ranges::find_if(meetings, [&](const Meeting& each) {
      const auto& [first, second] = each.parties;
      return (is(first, 0) && is(second, 1)) || (is(first, 1) && is(second, 0));
    });
    const Vec3 before = contact.velocities[0] - contact.velocities[1];
    const double closing = before.dot(contact.normal);
    if (meeting == meetings.end()) {
      meeting = meetings.insert(meeting, {.since = time});
      BeginImpact(present, contact, time, *meeting);
    } else if (meeting->told ? closing > kRenewingHit
                             : meeting->start == time && closing > meeting->closing &&
                                   meeting->energy <= 0.0) {
      BeginImpact(present, contact, time, *meeting);
    }
    meeting->last = time + step;
    if (meeting->told) continue;
    const Vec3 after = present.engines.Velocity(contact.sides[0], contact.point) -
                       present.engines.Velocity(contact.sides[1], contact.point);
    const double lost = 0.5 * step * contact.force.dot(before + after);
    meeting->impulse += (meeting->parties[0].Is(a) ? step : -step) * contact.force;
    meeting->closing = std::max(meeting->closing, closing);
    meeting->energy += lost;
    meeting->gained += lost;
  }
}

void TellImpacts(const Present& present) {
  const double now = present.state.time();
  for (Meeting& meeting : present.state.meetings) {
    const double age = now - meeting.start;
    if (!meeting.told && (age >= kLongestImpact ||
                          (age > 2.0 * kTick && meeting.gained <= kSpentShare * meeting.energy))) {
      meeting.told = true;
      if (meeting.closing >= kSoftestHit) TellHit(present, meeting);
    }
    meeting.gained = 0.0;
    if (!meeting.bound && meeting.last - meeting.since >= kShortestBind) TellBind(present, meeting);
  }
  std::erase_if(present.state.meetings, [&](const Meeting& meeting) {
    return meeting.told && now - meeting.last > kParted;
  });
}

}  // namespace thew
