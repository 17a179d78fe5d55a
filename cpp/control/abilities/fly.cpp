#include "control/abilities/fly.h"

#include <algorithm>

#include "control/ability.h"
#include "control/flight/pilot.h"

namespace thew::control {
namespace {

constexpr double kChangeOver = 0.12;      ///< s from the ground's planners to this one, or back.
constexpr double kWellClear = 0.5;        ///< m over the ground.
constexpr double kSpreadingHeight = 2.5;  ///< m from which a fall is worth spreading the wings for.

/// Judges how far the body is carried, and how far it has left the ground's planners.
void ShareWithAir(const Context& context, double heading, Flight& flight) {
  const sense::Balance& balance = context.balance;
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const sense::Percept& percept = context.percept;
  const body::Dynamics& model = percept.model;
  const double clearance = balance.clearance();
  bool touches = false;
  for (int link = 0; link < body.skeleton.link_count(); ++link)
    touches |= !body.IsWing(link) && !percept.sensors.ground_force.row(link).isZero(0.0);

  const double fire = kFireMargin * FireForce(body, percept);
  const bool able = fire > 0.0 || (!body.wings.empty() && percept.air.density > 0.0);
  const bool lands = flight.lands();
  const bool clear = !touches && clearance > kWellClear * context.length;
  const bool plunges =
      !touches && balance.climb < 0.0 &&
      Square(balance.climb) + 2.0 * percept.gravity * clearance > Square(gains.flare_drop);
  const bool lifts = !lands && fire > 1.05 * model.mass() * percept.gravity;
  const double step = context.dt / (kChangeOver * context.time);
  if (flight.carried < 1.0) {
    const bool fresh = flight.carried == 0.0 && flight.spread == 0.0;
    if (fresh)
      flight = {.aloft = flight.aloft, .steadying = flight.steadying, .asked = flight.asked};
    flight.place = model.com();
    flight.heading = heading;
    flight.speed = Rotate(-heading, model.com_velocity().head<2>()).x();
    flight.climb = model.com_velocity().z();
  }
  if (able && (lifts || plunges || (clear && flight.asked))) {
    flight.carried = 1.0;
  } else if (touches || !able || flight.carried < 1.0) {
    flight.carried = std::max(flight.carried - step, 0.0);
  }

  const bool reaches =
      lands && clearance < gains.flare_reach && model.Rotation(body::Body::kPelvis)(2, 2) > 0.7;
  flight.aloft =
      std::clamp(flight.aloft + (flight.carried == 1.0 && !reaches ? step : -step), 0.0, 1.0);
  flight.steadying =
      flight.carried > 0.0 ? 1.0 : std::max(flight.steadying - context.dt / gains.steady_time, 0.0);
  const bool spreads = flight.carried == 1.0 && (flight.asked || flight.spread > 0.0 ||
                                                 clearance > kSpreadingHeight * context.length);
  if (!body.wings.empty())
    flight.spread = std::clamp(
        flight.spread + (spreads ? 1.0 : -1.0) * context.dt / gains.wing_spread_time, 0.0, 1.0);
}

bool IsPiloted(const Flight& flight) {
  return flight.carried > 0.0 || flight.aloft > 0.0 || flight.spread > 0.0;
}

struct FlyAbility {
  using Intents = std::tuple<Fly>;
  using Memory = Flight;

  static void Request(const Context& context, const Plan& plan, const control::Intents& intents,
                      Flight& flight, Requests& requests) {
    if (!context.body.flies()) return;
    const Fly* fly = intents.Find<Fly>();
    flight.asked.reset();
    if (fly != nullptr) flight.asked = {fly->forward, fly->climb, fly->turn};
    ShareWithAir(context, plan.pace.heading, flight);
    requests.airborne = {flight.carried, flight.aloft, flight.steadying,
                         flight.prone * flight.aloft, IsPiloted(flight)};
    if (flight.carried == 1.0) {
      // The steps start from the motion in which the air leaves the body.
      requests.priority = Priority::kUrgent;
      requests.handover = {flight.heading, Rotate(-flight.heading, context.balance.velocity).x()};
      requests.support = 1.0 - flight.aloft;
      requests.rooted = true;
    } else if (fly != nullptr) {
      // On the ground it is a run-up.
      requests.priority = Priority::kFallback;
      requests.velocity = {fly->forward, 0.0};
      requests.turn = fly->turn;
    }
  }

  static void AddTasks(const Context& context, const Plan& plan, const sense::OutsideForce& outside,
                       Flight& flight, TaskList& tasks) {
    if (!IsPiloted(flight)) return;
    PlanFlying(context, context.balance, outside.generalised, plan.trunk, plan.weapons.drive,
               flight, tasks);
  }
};

}  // namespace

Ability DescribeFly() { return AbilityOf<FlyAbility>(); }

}  // namespace thew::control
