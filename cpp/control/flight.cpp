#include "control/flight.h"

#include <algorithm>

namespace thew {
namespace {

constexpr double kChangeOver = 0.12;      ///< s from the ground's planners to this one, or back.
constexpr double kWellClear = 0.5;        ///< m over the ground.
constexpr double kSpreadingHeight = 2.5;  ///< m from which a fall is worth spreading the wings for.

}  // namespace

void Flight::Visit(Archive& archive) {
  archive.Field("carried", carried);
  archive.Field("aloft", aloft);
  archive.Field("steadying", steadying);
  archive.Field("surge", surge);
  archive.Field("place", place);
  archive.Field("heading", heading);
  archive.Field("speed", speed);
  archive.Field("climb", climb);
  archive.Field("turn", turn);
  archive.Field("prone", prone);
  archive.Field("lean", lean);
  archive.Field("drag", drag);
  archive.Field("spread", spread);
  archive.Field("phase", phase);
  archive.Field("effort", effort);
  archive.Field("trim", trim);
}

double FireForce(const Body& body, const Percept& percept) {
  constexpr double kUsualClimb = 3.0;  // m/s.
  const double force =
      std::min(body.darkfire.force, percept.darkfire / (Darkfire::kHoldingSpeed + kUsualClimb));
  return force > 0.01 * body.weight() ? force : 0.0;
}

void ImplyRunUp(const Intents& intents, const Flight& flight, Intents& implied) {
  if (flight.carried == 1.0) {
    if (intents.move.travels()) implied.move = {};
  } else if (intents.fly && !implied.move.travels()) {
    implied.move = {intents.fly->forward, 0.0, intents.fly->turn};
  }
}

void ShareWithAir(const Context& context, Balance& balance, BalanceMemory& memory, Pace& pace,
                  Footsteps& plan, Flight& flight) {
  const Body& body = context.body;
  const Gains& gains = context.gains;
  const Percept& percept = context.percept;
  const Dynamics& model = percept.model;
  const double clearance = balance.clearance();
  bool touches = false;
  for (int link = 0; link < body.skeleton.link_count(); ++link)
    touches |= !body.IsWing(link) && !percept.feeling.ground_force.row(link).isZero(0.0);

  const double fire = kFireMargin * FireForce(body, percept);
  const bool able = fire > 0.0 || (!body.wings.empty() && percept.air.density > 0.0);
  const bool lands = context.intents.lands();
  const bool clear = !touches && clearance > kWellClear * context.length;
  const bool plunges =
      !touches && balance.climb < 0.0 &&
      Square(balance.climb) + 2.0 * percept.gravity * clearance > Square(gains.flare_drop);
  const bool lifts = !lands && fire > 1.05 * model.mass() * percept.gravity;
  const double step = context.dt / (kChangeOver * context.time);
  if (flight.carried < 1.0) {
    const bool fresh = flight.carried == 0.0 && flight.spread == 0.0;
    if (fresh)
      flight = {.aloft = flight.aloft, .steadying = flight.steadying, .surge = flight.surge};
    flight.place = model.com();
    flight.heading = pace.heading;
    flight.speed = Rotate(-pace.heading, model.com_velocity().head<2>()).x();
    flight.climb = model.com_velocity().z();
  }
  if (able && (lifts || plunges || (clear && context.intents.fly))) {
    flight.carried = 1.0;
  } else if (touches || !able || flight.carried < 1.0) {
    flight.carried = std::max(flight.carried - step, 0.0);
  }

  const bool reaches =
      lands && clearance < gains.flare_reach && model.Rotation(Body::kPelvis)(2, 2) > 0.7;
  flight.aloft =
      std::clamp(flight.aloft + (flight.carried == 1.0 && !reaches ? step : -step), 0.0, 1.0);
  flight.steadying =
      flight.carried > 0.0 ? 1.0 : std::max(flight.steadying - context.dt / gains.steady_time, 0.0);
  const bool spreads = flight.carried == 1.0 && (context.intents.fly || flight.spread > 0.0 ||
                                                 clearance > kSpreadingHeight * context.length);
  if (!body.wings.empty())
    flight.spread = std::clamp(
        flight.spread + (spreads ? 1.0 : -1.0) * context.dt / gains.wing_spread_time, 0.0, 1.0);

  if (flight.carried < 1.0) return;
  // The steps start from the motion in which the air leaves the body.
  const double speed = Rotate(-flight.heading, balance.velocity).x();
  pace = {.velocity = {speed, 0.0},
          .expected = {speed, 0.0},
          .speed = speed,
          .heading = flight.heading};
  plan = {.pressure = balance.com};
  memory.lean = memory.early_lean = Vec2::Zero();
  memory.footing = 1.0;
  balance.footing = 1.0 - flight.aloft;
}

}  // namespace thew
