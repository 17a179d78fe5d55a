#include "control/locomotion/placement.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace thew::control {
namespace {

constexpr int kDurationsTried = 32;
constexpr double kLongestSwing = 1.7;     ///< Over the gait's.
constexpr double kTimingFixedFor = 0.08;  ///< s before landing.
constexpr double kChangeOfMind = 0.3;     ///< Cost of leaving the last timing, over `timing_cost`.
constexpr double kChosenAfter = 0.3;      ///< Share of a swing.
constexpr double kOverreachCost = 100.0;
constexpr double kMostToeIn = 0.4;  ///< rad between the feet.
constexpr double kMostToeOut = 1.25;

struct Range {
  Vec2 low;
  Vec2 high;

  [[nodiscard]] Vec2 Clamp(const Vec2& v) const { return v.cwiseMax(low).cwiseMin(high); }
};

/// The problem in the standing foot's frame, where it separates into two axes.
struct Problem {
  Vec2 capture;
  Vec2 gait_place;
  Vec2 gait_offset;   ///< From the landing foot to the capture point.
  Vec2 pressure_now;  ///< The gait's pressure, which rolls on to `pressure_last`.
  Vec2 pressure_last;
  double toe = 0.0;
  double toe_time = 0.0;
  Vec2 swing_place;
  Vec2 swing_velocity;
  double detour = 0.0;  ///< s of the swing that gain no ground sideways.
  Range sole;
  Range reach;
};

Range Reach(const Context& context, const sense::Balance& balance, const Gait& gait, int side) {
  const Gains& gains = context.gains;
  // Further out than this, the landing foot would slide away.
  const double grip = 2.0 * balance.friction.minCoeff() * balance.height + 0.15 * context.length;
  const double inner = SideSign(side) * gait.narrowest();
  const double outer = SideSign(side) * std::min(gains.reach_sideways, grip + 0.1 * context.length);
  return {.low = {-std::min(gains.reach_backward, grip), std::min(inner, outer)},
          .high = {std::min(gains.reach_forward, grip), std::max(inner, outer)}};
}

/// The part of the ground ahead of the standing foot onto which the other can cross.
Range Across(const Context& context, const Range& reach, int side) {
  const double inner = -SideSign(side) * context.gains.reach_across;
  return {.low = {context.gains.crossing_lead, std::min(inner, reach.low.y())},
          .high = {reach.high.x(), std::max(inner, reach.high.y())}};
}

/// With the pressure held at p for time t, the capture point ends at e c - (e - 1) p, where
/// e = exp(omega t). The cost is then quadratic in pressure and place, and each is found in turn.
Placement SolveFor(double time_left, double omega, const Problem& problem, const Gains& gains) {
  const double growth = std::exp(omega * time_left);
  // The fixed pressure that has the same effect as the gait's rolling one.
  const double flat_time = std::max(time_left - problem.toe_time, 1e-3);
  const double flat_lever = std::expm1(omega * flat_time);
  const Vec2 gait_pressure =
      problem.pressure_now + (problem.pressure_last - problem.pressure_now) *
                                 (1.0 / (omega * flat_time) - 1.0 / flat_lever);
  // If the body gets past the toe, the pressure spends the last of the swing there.
  const bool rises =
      problem.capture.x() + flat_lever * (problem.capture.x() - gait_pressure.x()) > problem.toe;
  const double toe_lever = rises ? growth / (1.0 + flat_lever) - 1.0 : 0.0;
  const Vec2 lever(growth - 1.0 - toe_lever, growth - 1.0);
  const Vec2 coast = problem.swing_place + 0.5 * time_left * problem.swing_velocity;
  const Vec2 moving(time_left, std::max(time_left - problem.detour, 0.0));
  const Vec2 span = 0.25 * gains.swing_acceleration * moving.array().square() + 0.005;
  const Range swing{.low = coast - span, .high = coast + span};
  const Range allowed{.low = swing.Clamp(problem.reach.low),
                      .high = swing.Clamp(problem.reach.high)};

  // What place + lever · pressure has to be.
  const Vec2 need =
      growth * problem.capture - problem.gait_offset - Vec2(toe_lever * problem.toe, 0.0);
  const auto best_pressure = [&](const Vec2& place, double weight) {
    const Vec2 pull =
        gains.pressure_cost * gait_pressure + weight * lever.cwiseProduct(need - place);
    return problem.sole.Clamp(pull.array() /
                              (gains.pressure_cost + weight * lever.array().square()));
  };
  const double yield = gains.miss_cost / (1.0 + gains.miss_cost);
  const Vec2 first = best_pressure(problem.gait_place, yield);
  const Vec2 place = allowed.Clamp(problem.gait_place +
                                   yield * (need - lever.cwiseProduct(first) - problem.gait_place));
  const Vec2 pressure = best_pressure(place, gains.miss_cost);
  return {.place = place,
          .pressure = pressure + problem.pressure_now - gait_pressure,
          .cost = gains.pressure_cost * (pressure - gait_pressure).squaredNorm() +
                  (place - problem.gait_place).squaredNorm() +
                  gains.miss_cost * (need - place - lever.cwiseProduct(pressure)).squaredNorm() +
                  kOverreachCost * (place - problem.reach.Clamp(place)).squaredNorm()};
}

}  // namespace

Placement PlaceStep(const Context& context, const sense::Balance& balance, const Pace& pace,
                    const Gait& gait, const ContactPatch& sole, const Footstep& step,
                    const Vec2& capture) {
  const Gains& gains = context.gains;
  const sense::Foot& stance = balance.feet[step.stance()];
  const double outward = SideSign(step.side);
  const double swing_time = gait.swing_time(step.side);

  const double until_mid_stance =
      std::max(step.time_left(), 0.0) + 0.5 * gait.swing_time(step.stance());
  const double open = outward * WrapAngle(pace.heading + pace.turn * until_mid_stance - stance.yaw);
  const double yaw = stance.yaw + outward * std::clamp(open, -kMostToeIn, kMostToeOut);

  const Vec2 roll = gait.Roll(stance.yaw);
  const Vec2 next = stance.place() + gait.Stride(step.stance(), 0.5 * (stance.yaw + yaw));
  const Vec2 at_landing =
      gait.Rewind(gait.CaptureAtLift(next, step.side, yaw), stance.place() + gait.Leave(stance.yaw),
                  next - gait.Roll(yaw), gait.transfer_time());
  const Eigen::Matrix2d to_world = Eigen::Rotation2Dd(stance.yaw).toRotationMatrix();
  const auto local = [&](const Vec2& v) -> Vec2 { return to_world.transpose() * v; };
  const Vec2 patch = local(sole.centre.head<2>() - stance.place());
  const double rolled = std::min(2.0 * step.airborne / (swing_time - gait.toe_time()) - 1.0, 1.0);
  Problem problem{.capture = local(capture - stance.place()),
                  .gait_place = local(next - stance.place()),
                  .gait_offset = local(at_landing - next),
                  .pressure_now = local(rolled * roll),
                  .pressure_last = local(roll),
                  .toe = gait.toe(),
                  .toe_time = gait.toe_time(),
                  .swing_place = local(step.swing_place() - stance.place()),
                  .swing_velocity = local(step.swing_velocity()),
                  .sole = {.low = patch - sole.half_size, .high = patch + sole.half_size},
                  .reach = Reach(context, balance, gait, step.side)};

  const auto solve = [&](double duration) {
    Placement placement =
        SolveFor(std::max(duration - step.airborne, 0.01), balance.omega, problem, gains);
    const double change =
        step.airborne > 0.0 ? kChangeOfMind * Square(duration - step.duration) : 0.0;
    placement.cost += gains.timing_cost * (Square(duration - swing_time) + change);
    placement.duration = duration;
    return placement;
  };
  const auto search = [&] {
    Placement best = solve(step.duration);
    const double fixed_for = kTimingFixedFor * context.time;
    if (step.time_left() <= fixed_for) return best;
    const double spacing = (kLongestSwing * swing_time - gains.shortest_swing) / kDurationsTried;
    for (int i = 0; i <= kDurationsTried; ++i) {
      const double duration = gains.shortest_swing + i * spacing;
      if (duration - step.airborne < fixed_for) continue;
      const Placement candidate = solve(duration);
      if (candidate.cost < best.cost) best = candidate;
    }
    return best;
  };
  Placement best = search();

  // A step that the standing foot is in the way of may go across in front of it.
  const Range reach = problem.reach;
  if (outward * best.place.y() < gait.narrowest() + 1e-6 && reach.high.x() > gains.crossing_lead) {
    problem.reach = Across(context, reach, step.side);
    const double round = gains.crossing_lead - problem.swing_place.x();
    problem.detour = gains.crossing_time * std::clamp(round / gains.crossing_lead, 0.0, 1.0);
    Placement across = search();
    across.cost += gains.crossing_cost;
    if (across.cost < best.cost) {
      best = std::move(across);
      best.crosses = true;
    } else {
      problem.reach = reach;
      problem.detour = 0.0;
    }
  }

  const double departure = std::sqrt(best.cost);

  // On broken ground it goes to the nearest foothold, and pressure and timing make up the rest.
  // Once well on its way, it keeps to the one that it has chosen.
  const double from = step.airborne > kChosenAfter * step.duration
                          ? local(step.place - stance.place()).x()
                          : best.place.x();
  const Vec2 hold = Foothold(context, stance.place() + to_world * Vec2(from, best.place.y()), yaw,
                             to_world.col(0), stance.ground().LevelAt(stance.place()))
                        .array() +
                    from - best.place.x();
  if (hold[0] > 0.0 || hold[1] < 0.0) {
    problem.reach.low.x() = std::max(best.place.x() + hold[0],
                                     std::min(problem.reach.low.x(), best.place.x() + hold[1]));
    problem.reach.high.x() = std::min(best.place.x() + hold[1],
                                      std::max(problem.reach.high.x(), best.place.x() + hold[0]));
    const bool crosses = best.crosses;
    best = search();
    best.crosses = crosses;
  }
  best.place = stance.place() + to_world * best.place;
  best.pressure = stance.place() + to_world * best.pressure;
  best.yaw = yaw;
  best.departure = departure;
  return best;
}

}  // namespace thew::control
