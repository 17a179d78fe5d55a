#include "control/evasion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "control/threat.h"

namespace thew {
namespace {

constexpr double kShiftStep = 0.07;  ///< m between the shifts that are tried.
constexpr int kShiftsTried = 12;

/// @param way Level, or straight down.
/// @param height Of the threatened place, from 0 at the hips to 1 at the head.
Dodge DodgeAlong(const Context& context, double heading, const Vec3& way, double height) {
  const Gains& gains = context.gains;
  const Vec2 ahead = Rotate(heading, Vec2::UnitX());
  const Vec2 level = way.head<2>();
  const double down = std::max(-way.z(), 0.0);
  const double leftward = Cross(ahead, level);
  const double back = std::max(-ahead.dot(level), 0.0);
  const double lean = std::lerp(gains.evade_low_lean, gains.evade_lean, height);
  Dodge dodge{.dart = std::lerp(gains.evade_speed, gains.evade_back_speed, back) * level -
                      down * gains.evade_duck_back * ahead,
              .lean = lean * std::lerp(1.0, gains.evade_back_lean, back) * level +
                      down * gains.evade_duck_lean * ahead,
              .crouch = std::lerp(gains.evade_crouch, gains.evade_duck, down),
              .twist = -gains.evade_twist * leftward};
  // The arm on the side of the line is the one in danger.
  dodge.tuck[leftward > 0.0 ? kRight : kLeft] = gains.evade_tuck * std::abs(leftward);
  return dodge;
}

/// It goes the way in which the least shift would clear it, allowing for how easy each way is.
Dodge Derive(const Context& context, double heading, const Threat& threat, const Figure& figure,
             const Passing& passing) {
  const Gains& gains = context.gains;
  const Dynamics& model = context.percept.model;
  Vec3 away = model.com() - threat.pivot;
  away = Vec3(away.x(), away.y(), 0.0).normalized();
  const Vec3 aside = Vec3::UnitZ().cross(away);
  const std::array<Vec3, 4> ways{aside, -aside, away, -Vec3::UnitZ()};
  const std::array<double, 4> eases{1.0, 1.0, gains.evade_back_ease, gains.evade_duck_ease};

  int best = 2;  // If no way clears it, it backs away.
  double least = kShiftsTried * kShiftStep * context.length;
  for (int way = 0; way < std::ssize(ways); ++way) {
    for (int step = 1; step <= kShiftsTried; ++step) {
      const double shift = step * kShiftStep * context.length;
      if (shift >= least * eases[way]) break;
      const bool hit = ways[way].z() < 0.0
                           ? FirstPassing(threat, figure.Sunk(shift), 0.0).has_value()
                           : FirstPassing(threat, figure, 0.0, shift * ways[way]).has_value();
      if (hit) continue;
      least = shift / eases[way];
      best = way;
    }
  }
  const double hips = model.origin().z();
  const double head = std::max(model.Centre(context.body.head).z(), hips + 0.1);
  return DodgeAlong(context, heading, ways[best],
                    std::clamp((passing.point.z() - hips) / (head - hips), 0.0, 1.0));
}

void Answer(const Context& context, double heading, Evasion& evasion) {
  const Threats threats(context.percept, context.body, context.gains);
  if (threats.all().empty()) return;
  const Figure figure(context.body, context.percept.model);
  const Threat* soonest = nullptr;
  Passing first{.time = context.gains.evade_horizon};
  for (const Threat& threat : threats.all()) {
    // It keeps its first answer to a threat, or it would turn back as soon as it was clear.
    if (evasion.left > 0.0 && threat.id == evasion.threat) continue;
    const Vec3 travel = std::min(first.time, 0.3) * context.percept.model.com_velocity();
    const std::optional<Passing> passing =
        FirstPassing(threat, figure, context.gains.evade_margin, {travel.x(), travel.y(), 0.0});
    if (!passing || passing->time >= first.time) continue;
    first = *passing;
    soonest = &threat;
  }
  if (soonest == nullptr || (evasion.due > 0.0 && evasion.due < first.time)) return;
  evasion = {.dodge = Derive(context, heading, *soonest, figure, first),
             .threat = soonest->id,
             .due = first.time,
             .left = first.time + context.gains.evade_linger};
}

void DrawHandsIn(const Context& context, const Dodge& dodge, Sightings& sightings) {
  const Dynamics& model = context.percept.model;
  const int chest = context.body.chest;
  for (const int side : {kLeft, kRight}) {
    const Held& held = context.percept.held[side];
    if (dodge.tuck[side] < 0.3 || !held.idle()) continue;
    const Vec3 place(context.gains.tuck_ahead,
                     SideSign(side) * std::lerp(0.2 * context.length, -context.gains.tuck_across,
                                                dodge.tuck[side]),
                     -context.gains.tuck_below);
    sightings.reach[side] = model.Centre(chest) + model.Rotation(chest) * place;
  }
}

}  // namespace

void PlanEvasion(const Context& context, double heading, Evasion& evasion, Intents& intents,
                 Sightings& sightings) {
  const Gains& gains = context.gains;
  const std::optional<Evade>& evade = context.intents.evade;
  evasion.due = std::max(evasion.due - context.dt, 0.0);
  evasion.spent =
      evade && evade->directed() && evasion.asked == evade->direction && evasion.left <= context.dt;
  evasion.left = evade ? std::max(evasion.left - context.dt, 0.0) : 0.0;
  if (!evade || evasion.spent) {
    evasion.asked.setZero();
    evasion.due = 0.0;
  } else if (!evade->directed()) {
    if (context.percept.vision.fresh()) Answer(context, heading, evasion);
  } else if (evasion.asked != evade->direction) {
    const Vec3 way = Turn(heading, Vec3::UnitZ()) * evade->direction;
    evasion = {.dodge = DodgeAlong(context, heading, way, 0.5),
               .asked = evade->direction,
               .due = gains.evade_time,
               .left = gains.evade_time + gains.evade_linger};
    // Legs that are bent for a duck have less to step with.
    evasion.dodge.dart = gains.evade_asked_speed * (1.0 + 0.5 * way.z()) * way.head<2>();
  }
  evasion.urge =
      evasion.left > 0.0 ? 1.0 : std::max(evasion.urge - context.dt / gains.evade_fade, 0.0);
  if (evasion.urge == 0.0) return;

  const Dodge& dodge = evasion.dodge;
  const Vec2 lean = Rotate(-heading, dodge.lean);
  Posture& posture = intents.posture;
  posture.crouch = std::max(posture.crouch, evasion.urge * dodge.crouch);
  posture.lean_forward += evasion.urge * lean.x();
  posture.lean_left += evasion.urge * lean.y();
  posture.twist += evasion.urge * dodge.twist;
  if (evasion.left > 0.0) DrawHandsIn(context, dodge, sightings);
}

Vec2 DartOf(const Gains& gains, const Evasion& evasion) {
  return evasion.due > gains.evade_coast ? evasion.dodge.dart : Vec2::Zero();
}

}  // namespace thew
