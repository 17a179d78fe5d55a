#include "control/abilities/evade.h"

#include <algorithm>
#include <cmath>

#include "control/ability.h"
#include "control/threat.h"

namespace thew::control {
namespace {

constexpr double kShiftStep = 0.07;  ///< m between the shifts that are tried.
constexpr int kShiftsTried = 12;

/// @param way Level, or straight down.
/// @param height Of the threatened place, from 0 at the hips to 1 at the head.
Dodge DodgeAlong(const EvadeGains& gains, double heading, const Vec3& way, double height) {
  const Vec2 ahead = Rotate(heading, Vec2::UnitX());
  const Vec2 level = way.head<2>();
  const double down = std::max(-way.z(), 0.0);
  const double leftward = Cross(ahead, level);
  const double back = std::max(-ahead.dot(level), 0.0);
  const double lean = std::lerp(gains.evade_low_lean, gains.evade_lean, height);
  Dodge dodge{.velocity = std::lerp(gains.evade_speed, gains.evade_back_speed, back) * level -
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
Dodge Derive(const Context& context, const EvadeGains& gains, double heading, const Threat& threat,
             const CollisionProxy& proxy, const Passing& passing) {
  const body::Dynamics& model = context.percept.model;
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
                           ? FirstPassing(threat, proxy.Sunk(shift), 0.0).has_value()
                           : FirstPassing(threat, proxy, 0.0, shift * ways[way]).has_value();
      if (hit) continue;
      least = shift / eases[way];
      best = way;
    }
  }
  const double hips = model.origin().z();
  const double head = std::max(model.Centre(context.body.head).z(), hips + 0.1);
  return DodgeAlong(gains, heading, ways[best],
                    std::clamp((passing.point.z() - hips) / (head - hips), 0.0, 1.0));
}

void Answer(const Context& context, const EvadeGains& gains, double heading, Evasion& evasion) {
  const Threats threats(context.percept, context.body, context.gains);
  if (threats.all().empty()) return;
  const CollisionProxy proxy(context.body, context.percept.model);
  const Threat* soonest = nullptr;
  Passing first{.time = gains.evade_horizon};
  for (const Threat& threat : threats.all()) {
    // It keeps its first answer to a threat, or it would turn back as soon as it was clear.
    if (evasion.left > 0.0 && threat.id == evasion.threat) continue;
    const Vec3 travel = std::min(first.time, 0.3) * context.percept.model.com_velocity();
    const std::optional<Passing> passing =
        FirstPassing(threat, proxy, context.gains.evade_margin, {travel.x(), travel.y(), 0.0});
    if (!passing || passing->time >= first.time) continue;
    first = *passing;
    soonest = &threat;
  }
  if (soonest == nullptr || (evasion.due > 0.0 && evasion.due < first.time)) return;
  evasion = {.dodge = Derive(context, gains, heading, *soonest, proxy, first),
             .began = context.percept.vision.now(),
             .threat = soonest->id,
             .due = first.time,
             .left = first.time + gains.evade_linger};
}

void DrawHandsIn(const Context& context, const EvadeGains& gains, const Dodge& dodge,
                 Requests& requests) {
  const body::Dynamics& model = context.percept.model;
  const int chest = context.body.chest;
  for (const int side : {kLeft, kRight}) {
    const equipment::Held& held = context.percept.held[side];
    if (dodge.tuck[side] < 0.3 || !held.idle()) continue;
    const Vec3 place(
        gains.tuck_ahead,
        SideSign(side) * std::lerp(0.2 * context.length, -gains.tuck_across, dodge.tuck[side]),
        -gains.tuck_below);
    requests.hands[side] = model.Centre(chest) + model.Rotation(chest) * place;
  }
}

struct EvadeAbility {
  using Intents = std::tuple<Evade>;
  using Gains = EvadeGains;

  struct Memory {
    Evasion evasion;
    Vec3 asked = Vec3::Zero();  ///< The direction that was given, if one was.
    double share = 0.0;         ///< 1 while the dodge is held, and then fading.

    void Visit(Archive& archive) {
      archive.Group("evasion", evasion);
      archive.Field("asked", asked);
      archive.Field("share", share);
    }
  };

  /// Derives a dodge if there is a new request or threat. @returns whether a single one is over.
  static bool Follow(const Context& context, const Gains& gains, const Evade* evade, double heading,
                     Memory& memory) {
    Evasion& evasion = memory.evasion;
    evasion.due = std::max(evasion.due - context.dt, 0.0);
    const bool spent = evade != nullptr && evade->directed() && memory.asked == evade->direction &&
                       evasion.left <= context.dt;
    evasion.left = evade != nullptr ? std::max(evasion.left - context.dt, 0.0) : 0.0;
    if (evade == nullptr || spent) {
      memory.asked.setZero();
      evasion.due = 0.0;
    } else if (!evade->directed()) {
      memory.asked.setZero();
      if (context.percept.vision.fresh()) Answer(context, gains, heading, evasion);
    } else if (memory.asked != evade->direction) {
      const Vec3 way = Turn(heading, Vec3::UnitZ()) * evade->direction;
      memory.asked = evade->direction;
      evasion = {.dodge = DodgeAlong(gains, heading, way, 0.5),
                 .began = context.percept.vision.now(),
                 .due = gains.evade_time,
                 .left = gains.evade_time + gains.evade_linger};
      // Legs that are bent for a duck have less to step with.
      evasion.dodge.velocity = gains.evade_asked_speed * (1.0 + 0.5 * way.z()) * way.head<2>();
    }
    return spent;
  }

  static Status Request(const Context& context, const Plan& plan, const control::Intents& intents,
                        const DodgeAdvice& advice, const Gains& gains, Memory& memory,
                        Requests& requests) {
    const auto* evade = intents.Find<Evade>();
    if (evade == nullptr && memory.share == 0.0) return Status::kRunning;
    Evasion& evasion = memory.evasion;
    if (advice.IsFor(evasion)) evasion.dodge = advice.dodge;
    const bool spent = Follow(context, gains, evade, plan.pace.heading, memory);
    const double share = memory.share =
        evasion.left > 0.0 ? 1.0 : std::max(memory.share - context.dt / gains.evade_fade, 0.0);

    const Dodge& dodge = evasion.dodge;
    const Vec2 lean = Rotate(-plan.pace.heading, dodge.lean);
    requests.priority = Priority::kUrgent;
    requests.evasion = evasion;
    requests.lean = {share * dodge.crouch, share * lean.x(), share * lean.y(), share * dodge.twist};
    requests.freedom = requests.regimes[kDodge] = share;
    if (evasion.due > gains.evade_coast) requests.drift = dodge.velocity;
    if (evasion.left > 0.0) DrawHandsIn(context, gains, dodge, requests);
    return spent ? Status::kDone : Status::kRunning;
  }
};

}  // namespace

Ability DescribeEvade() { return AbilityOf<EvadeAbility>(); }

}  // namespace thew::control
