// What the athlete's policy is told. Each number is scaled to about one.
#pragma once

#include <algorithm>

#include "planning/kernel/athlete/actions.h"

namespace thew::planning::THEW_WIDTH {

/// Fills one half of the observations from a place on.
class Writer {
 public:
  explicit Writer(Real* next) : next_(next) {}

  template <class... Values>
  THEW_INLINE void Put(Values... values) {
    ((*next_++ = values), ...);
  }

 private:
  Real* next_;
};

// Where each part begins. The trunk's are first.
inline constexpr int kFirstOfLimbs = 38;
inline constexpr int kLimbObservations = 46;
inline constexpr int kFirstOfActions = kFirstOfLimbs + kLimbObservations;
inline constexpr int kFirstOfManner = kFirstOfActions + kUsedActions;

/// 1 until a jump should have left the ground.
THEW_INLINE Real JumpPending(const Memory<Real>& memory) {
  return Ramp(memory.since_jump, kJumpWindow + 0.05, kJumpWindow - 0.05);
}

inline void ObserveTrunk(const View& view, Writer even, Writer odd) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const State<Real>& state = view.state;
  const BodyParams<Real>& body = view.body;
  const Readings<Real>& readings = view.worlds.readings;
  const Vector up = view.Own(view.Link(0).axes[2]);
  const Vector spin = view.Own(state.spin);
  const Vector velocity = view.Own(readings.com_velocity);
  const Vector top = view.Own(view.Link(view.topology.chest).axes[2]);
  const Vector sway = view.Own(view.Link(view.topology.chest).spin);
  const Vector whirl = 8.0 * Square(now.size) / body.mass * view.Own(readings.momentum);
  const Vector com = view.Own(readings.com);
  const Angle beat = SineAndCosine(Wrapped(2.0 * std::numbers::pi * memory.phase));
  const auto spine = [&](int k) { return state.angles[kLumbar + k] + state.angles[kChest + k]; };
  const auto ground = [&](double ahead, double left) {
    return 3.0 * (view.LevelBeside({0.0, 0.0, 0.0}, ahead, left) - view.now.floor);
  };
  const Real left = ground(0.3, 0.6);
  const Real right = ground(0.3, -0.6);
  const Real pending = JumpPending(memory);
  const Real strength = body.muscles[2 * view.Axis(0, kKnee) + 1].max_torque;

  even.Put(Clamp(10.0 * (now.hips - 0.95), -5.0, 5.0), 5.0 * up.x, 0.6 * spin.y,
           0.6 * velocity.x - 1.0, 2.0 * velocity.z, 4.0 * top.x, 0.8 * sway.y, whirl.y);
  even.Put(0.5 * command.forward - 1.0, Clamp(1.5 * (now.want[0] - velocity.x), -2.0, 2.0),
           Clamp(2.0 * (command.forward - memory.drift[0]), -1.0, 1.0), 0.5 * memory.pace - 1.0,
           2.0 * now.ease - 1.0, 1.5 * now.still);
  even.Put(Clamp(2.0 * velocity.x, -1.5, 1.5), 4.0 * spine(0), 10.0 * com.x);
  even.Put(2.0 * memory.stepping * beat.sine * beat.cosine,
           memory.stepping * (Square(beat.cosine) - Square(beat.sine)), 2.0 * now.running - 1.0);
  even.Put(4.0 * memory.crouch, 3.0 * (command.crouch - memory.crouch));
  even.Put(2.0 * now.leaping, 6.0 * pending * memory.jump * (1.0 - memory.best[2]),
           3.0 * pending * Ramp(memory.since_jump, 0.35, 0.2),
           3.0 * pending * Ramp(memory.since_jump, 0.2, 0.7));
  even.Put(8.0 * (0.94 * now.size - 1.0), 15.0 * body.mass * body.hip_height / strength - 4.0,
           0.2 * body.aspect_ratio, 5.0 * body.armour_mass / body.mass);
  even.Put(4.0 * Min(view.worlds.around.friction, 0.9) - 3.0,
           100.0 * (view.worlds.around.softness - 0.012), ground(-0.7, 0), ground(0.9, 0),
           ground(1.3, 0), ground(1.8, 0), ground(2.5, 0), 0.5 * (left + right));

  odd.Put(7.0 * up.y, 0.6 * spin.x, 0.5 * spin.z, 2.5 * velocity.y, 7.0 * top.y, 0.8 * sway.x,
          0.6 * sway.z, 2.0 * whirl.x, 3.0 * whirl.z);
  odd.Put(1.5 * command.left, 0.8 * command.turn, 3.5 * now.astray,
          Clamp(2.0 * (command.left - memory.drift[1]), -1.0, 1.0));
  odd.Put(4.0 * spine(1), 3.0 * spine(2), 0.25 * command.turn * velocity.x,
          Clamp(1.5 * (now.want[1] - velocity.y), -2.0, 2.0));
  odd.Put(2.0 * memory.stepping * beat.sine, 2.0 * memory.stepping * beat.cosine, 20.0 * com.y);
  odd.Put(left - right, ground(1.2, 0.5) - ground(1.2, -0.5));
}

/// A leg and the arm of its side. The right ones are seen as in a mirror.
inline void ObserveLimbs(const View& view, int side, Writer out) {
  constexpr std::array kAngleScales{2.5, 6.0, 5.0, 2.0, 3.5, 5.0, 2.0};
  constexpr std::array kSpeedScales{0.3, 0.6, 0.3, 0.2, 0.15, 0.15};
  const auto& [command, memory, now] = view.worlds.athlete;
  const State<Real>& state = view.state;
  const Readings<Real>& readings = view.worlds.readings;
  const double outward = side == 0 ? 1.0 : -1.0;
  // A leg is felt from where its style puts it, or the policy would only undo that.
  const StyleShift shift = ShiftOf(view, side);
  for (int k = 0; k < kLegAxes; ++k)
    out.Put(kAngleScales[k] * (view.Bend(view.Axis(side, k)) - shift.angles[k]));
  for (int k = 0; k < kToe; ++k) out.Put(kSpeedScales[k] * state.speeds[view.Axis(side, k)]);
  for (const int k : {kHip, kAbduct, kKnee, kAnkle}) {
    const int muscle = 2 * view.Axis(side, k);
    out.Put(2.5 * (state.activation[muscle] - state.activation[muscle + 1]));
  }

  const Readings<Real>::Link& hand = view.Link(view.topology.hands[side]);
  const Vector held = now.size * view.Own(hand.origin);
  const Vector waving = view.Own(hand.velocity - state.velocity);
  out.Put(4.0 * held.x, 4.0 * outward * held.y - 1.0, 3.0 * held.z, 0.5 * waving.x,
          0.5 * outward * waving.y, 1.5 * command.lent[side], 0.6 * view.body.held_masses[side]);

  const Readings<Real>::Link& foot = view.Link(side, kFoot);
  const Situation<Real>::Foot& felt = now.feet[side];
  const Vector place = now.size * view.Own(foot.origin - readings.com);
  const Vector moving = view.Own(foot.velocity - readings.com_velocity);
  const auto near = [](Real height) { return 2.0 * (height / (Abs(height) + 0.08)); };
  out.Put(4.0 * place.x, 10.0 * (outward * place.y - shift.outward) - 1.0, 0.4 * moving.x,
          1.2 * outward * moving.y, 0.8 * foot.velocity.z, 2.0 * foot.axes[0].z,
          3.0 * outward * foot.axes[1].z);
  out.Put(3.0 * memory.air[side], near(Max(felt.heel - shift.lift, Min(felt.heel, 0.01))),
          near(Max(felt.toe - shift.lift, Min(felt.toe, 0.01))), 1.5 * felt.down - 0.75,
          memory.stepping * (felt.stance - felt.swing), 2.0 * memory.stepping * felt.arc);
  for (const int k : {kKnee, kAnkle}) {
    const int extensor = 2 * view.Axis(side, k) + 1;
    out.Put(5.0 * (1.0 - view.body.muscles[extensor].power * (1.0 - state.fatigue[extensor])));
  }
  out.Put(4.0 * (state.place.z + foot.origin.z - 0.07 - shift.lift - now.floor));
  const Real here = view.Level(foot.origin);
  for (const double ahead : {-0.22, 0.14, 0.26, 0.38, 0.52, 0.7})
    out.Put(6.0 * (view.LevelBeside(foot.origin, ahead, 0.0) - here));
}

/// The posture and the style that are asked for, and what is unusual about its world and its skill.
inline void ObserveManner(const View& view, Writer even, Writer odd) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const Surroundings<Real>& around = view.worlds.around;
  const Style<Real>& style = command.style;
  const Vector haul = view.Own(around.haul);
  even.Put(2.0 * JumpPending(memory) * memory.best[1], 3.0 * memory.lean_forward);
  // The width and the height of its steps are kept from it. See `ObserveLimbs`.
  even.Put(0.0, 0.0, 5.0 * style.cadence, 2.0 * style.run_speed, 3.0 * style.arm_swing);
  even.Put(1.5 * Log(view.Heaviness()), 0.8 * haul.x, 0.8 * haul.z,
           Log(Min(4.0 * around.friction, 1.0)));
  even.Put(60.0 * (view.body.aim_lag - 0.02), 8.0 * view.body.co_contraction,
           2.0 * (command.spared[0] + command.spared[1]));
  odd.Put(5.0 * memory.lean_left, 3.0 * memory.twist, 0.8 * haul.y,
          2.0 * (command.spared[0] - command.spared[1]));
}

/// @param rows For what a mirror keeps and for what it negates, each with a row for each lane.
inline void Observe(const View& view, const std::array<float*, 2>& rows) {
  constexpr double kLargest = 6.0;
  std::array<std::array<Real, kObservations>, 2> halves;
  for (auto& half : halves) half.fill(0.0);
  auto& [even, odd] = halves;
  ObserveTrunk(view, Writer(even.data()), Writer(odd.data()));
  std::array<std::array<Real, kLimbObservations>, 2> limbs;
  for (int side = 0; side < 2; ++side) ObserveLimbs(view, side, Writer(limbs[side].data()));
  for (int k = 0; k < kLimbObservations; ++k) {
    even[kFirstOfLimbs + k] = 0.7 * (limbs[0][k] + limbs[1][k]);
    odd[kFirstOfLimbs + k] = 0.7 * (limbs[0][k] - limbs[1][k]);
  }
  for (int k = 0; k < kUsedActions; ++k) {
    even[kFirstOfActions + k] = 0.7 * view.state.actions[k];
    odd[kFirstOfActions + k] = 0.7 * view.state.actions[kHalfActions + k];
  }
  ObserveManner(view, Writer(&even[kFirstOfManner]), Writer(&odd[kFirstOfManner + 1]));
  for (int half = 0; half < 2; ++half) {
    for (int k = 0; k < kObservations; ++k) {
      Real value = halves[half][k];
      value = Select(Abs(value) < 1e30, Clamp(value, -kLargest, kLargest), 0.0) + 0.0;
      for (int lane = 0; lane < kWidth; ++lane) rows[half][lane * kObservations + k] = value[lane];
    }
  }
}

}  // namespace thew::planning::THEW_WIDTH
