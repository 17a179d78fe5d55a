#include "control/engagement.h"

#include <algorithm>
#include <cmath>

#include "control/bind.h"
#include "control/stroke.h"

namespace thew {
namespace {

constexpr double kLongestApproach = 2.5;  ///< m that the feet make up unasked.
constexpr double kLongestWait = 5.0;      ///< s.
constexpr double kLongestWindUp = 1.2;    ///< s, after which it strikes from where it is.
constexpr double kApproachSpeed = 1.2;    ///< m/s.
constexpr double kApproachRate = 2.0;     ///< 1/s.
constexpr double kCharging = 0.3;         ///< m/s towards the target.
constexpr double kWidestAim = 0.7;        ///< rad to the side, beyond which the body turns.

constexpr double kGrabbingRange = 0.35;  ///< m from the centre of mass.
constexpr double kGrabbingSlack = 0.25;
constexpr double kGrabbingPace = 0.4;  ///< Of that of an attack.

/// Walks to make up `gap`, and faces the target.
void Approach(const Context& context, const Vec3& target, double gap, double slack,
              Intents& intents, Sightings& sightings) {
  if (!sightings.face && intents.move.turn == 0.0) sightings.face = target;
  if (intents.move.travels() || std::abs(gap) <= slack) return;
  const Dynamics& model = context.percept.model;
  const Vec2 way = Rotate(-context.percept.facing(), (target - model.com()).head<2>());
  const double top = kApproachSpeed * context.time;
  const double ahead = std::max(way.normalized().x(), 0.0);
  intents.move.forward = ahead * std::clamp(kApproachRate / context.time * gap, -0.5 * top, top);
}

bool WoundUp(const Context& context, const Chest& chest, const Stroke& stroke,
             const Wielding& wielding, const StrokePath& path) {
  const Held& held = context.percept.held[stroke.hand];
  const Vec3 along(StrikingLength(held, stroke.kind), 0.0, 0.0);
  const Vec3 actual = chest.Local(held.Placed(context.percept.model) * (held.anchor + along));
  const double near = context.gains.wound_up;
  return stroke.elapsed > kLongestWindUp * context.time ||
         (wielding.following == 0.0 && (wielding.form - path.At(0.0)).norm() < near &&
          (PoseOf(wielding.form) * along - actual).norm() < near * context.length);
}

/// Holds the stroke in its wind-up while steps or a charge are bringing the target into range.
void CloseRange(const Context& context, const Chest& chest, Fencing& fencing, Stroke& stroke,
                Intents& intents, Sightings& sightings) {
  const Vec3 target = Foreseen(context, chest, stroke);
  const bool askew = std::abs(std::atan2(target.y(), target.x())) > kWidestAim;
  if (stroke.kind == Attack::Kind::kThrow) {
    stroke.closing = askew && stroke.elapsed < kLongestWait && intents.move.turn == 0.0;
    if (stroke.closing && !sightings.face) sightings.face = stroke.target;
    return;
  }
  const StrokePath path = PathOf(context, chest, stroke);
  const Vec2& ranges = path.ranges();
  const auto level = [&](double range) {
    return std::sqrt(std::max(Square(range) - Square(target.z()), Square(0.5 * range)));
  };
  const double distance = target.head<2>().norm();
  const double gap = distance - level(std::lerp(ranges[0], ranges[1], 0.6));
  const Vec3 toward = (stroke.target - chest.origin).normalized();
  const double charge = toward.dot(chest.velocity - stroke.target_velocity);
  bool waits = false;
  stroke.due = 0.0;
  if (context.intents.move.travels()) {
    const Move& move = context.intents.move;
    const double asked = Rotate(chest.heading, {move.forward, move.left}).dot(toward.head<2>());
    const double left = chest.Local(stroke.target).head<2>().norm() - distance + gap;
    const double speed = std::max(charge, asked);
    if (speed > kCharging && left < speed * kLongestWait)
      stroke.due = std::max(left, 0.0) / std::max(charge, kCharging);
    const Gains& gains = context.gains;
    const double lead =
        stroke.kind == Attack::Kind::kSwing ? gains.charge_lead : gains.charge_stab_lead;
    waits = stroke.due > lead * TimeToGo(context, chest, stroke);
  } else if (gap < kLongestApproach * context.length) {
    waits = askew || distance > level(ranges[1]) || distance < level(ranges[0]);
    stroke.closing |= waits;
  }
  if (stroke.closing) Approach(context, stroke.target, gap, 0.05, intents, sightings);
  if (stroke.loosed || (waits && stroke.elapsed < kLongestWait) ||
      !WoundUp(context, chest, stroke, fencing.wieldings[stroke.hand], path)) {
    return;
  }
  stroke.loosed = true;
  stroke.elapsed = 0.0;
}

/// An open hand goes to what it is to grab, to the other's hilt, or in front of the head.
void SendHands(const Context& context, double heading, Intents& intents, Sightings& sightings) {
  const Dynamics& model = context.percept.model;
  const Holdings& held = context.percept.held;
  for (const int side : {kLeft, kRight}) {
    if (!held[side].idle() || sightings.reach[side]) continue;
    if (const std::optional<Vec3>& grab = sightings.grab[side]) {
      // It walks up before it stoops, and once it is near enough its feet stay.
      const Vec2 way = Rotate(-heading, (*grab - model.com()).head<2>()) / context.length;
      const double gap = way.norm() - kGrabbingRange;
      const bool near = gap < kGrabbingSlack && (way.x() > 0.6 * way.norm() || way.norm() < 0.3);
      if (near || gap > kLongestApproach) {
        sightings.reach[side] = *grab;
      } else {
        Approach(context, *grab, kGrabbingPace * std::max(gap, 0.0) * context.length, 0.0, intents,
                 sightings);
      }
    } else if (intents.guard && !held[1 - side].leads()) {
      const double line = intents.guard->line;
      const Vec3 ahead(0.3, 0.09 * SideSign(side) + 0.12 * std::sin(line),
                       0.17 * std::cos(line) - 0.12);
      sightings.reach[side] =
          model.Centre(context.body.head) + context.length * (Turn(heading, Vec3::UnitZ()) * ahead);
    }
  }
}

}  // namespace

bool IsEngaged(const Percept& percept, const Intents& intents, const Fencing& fencing) {
  return percept.held[kLeft].leads() || percept.held[kRight].leads() || intents.guard ||
         intents.grab[kLeft] || intents.grab[kRight] || fencing.stroke || fencing.engaged > 0.0 ||
         fencing.spent;
}

void Engage(const Context& context, const Pace& pace, const Carriage& carriage, double friction,
            Fencing& fencing, Intents& intents, Sightings& sightings) {
  fencing.spent = false;
  FollowAttack(context, fencing);
  if (fencing.stroke) {
    const Chest chest = ChestFor(context, pace.heading, carriage, fencing.stroke->hand);
    CloseRange(context, chest, fencing, *fencing.stroke, intents, sightings);
  }
  if (const std::optional<Footwork> footwork = FeelBind(context, pace.heading, friction, fencing)) {
    if (!sightings.face && intents.move.turn == 0.0) sightings.face = footwork->face;
    const Vec2 own = Rotate(-pace.heading, footwork->velocity);
    if (!intents.move.travels()) intents.move = {own.x(), own.y(), intents.move.turn};
  }
  SendHands(context, pace.heading, intents, sightings);

  const bool follows = std::ranges::any_of(fencing.wieldings, &Wielding::following);
  const bool busy = fencing.stroke || follows || intents.guard || intents.press;
  const double change = context.dt / (busy ? 0.05 : -0.5) / context.time;
  fencing.engaged = std::clamp(fencing.engaged + change, 0.0, 1.0);
}

}  // namespace thew
