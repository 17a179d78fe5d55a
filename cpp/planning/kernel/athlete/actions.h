// From the athlete's actions to the aims of its reflex.
//
// Of each half of the actions, 0 to 5 move a leg and 6 to 8 an arm: the sum of the two halves is
// the left side's, and their difference the right's. 9 and 10 are the trunk's and the rhythm's.
#pragma once

#include "planning/kernel/athlete/view.h"

namespace thew::planning::THEW_WIDTH {

// The shares of an asked posture that each joint takes before the policy adds to it.
inline constexpr std::array kLeanShares{0.25, 0.15};  ///< The lumbar's and the chest's.
inline constexpr double kHipsLeanShare = 0.6;
inline constexpr std::array kBendShares{0.5, 0.4};
inline constexpr std::array kTwistShares{0.35, 0.65};

/// The head stays level and looks along the bearing. As in people, the neck answers the chest's
/// motion, and what is left of the head's own.
inline void AimNeck(const View& view) {
  std::array<Real, kMostAxes>& aims = view.state.aims;
  const Readings<Real>::Link& chest = view.Link(view.topology.chest);
  const auto tilt = [&](const Readings<Real>::Link& link, double share, double lead) {
    const Vector spin = view.Own(link.spin);
    return share * view.Own(link.axes[2]) + lead * Vector{spin.y, -spin.x, 0.0};
  };
  const Vector own = tilt(view.Head(), 1.5, 0.1);
  aims[kNeck] -= tilt(chest, 0.5, 0.1).x + own.x;
  aims[kNeck + 1] -= tilt(chest, 0.9, 0.1).y + own.y;
  aims[kNeck + 2] -= tilt(chest, 0.3, 0.0).x + 0.5 * own.x;
  aims[kNeck + 3] += 0.9 * (view.now.astray - view.Own(chest.axes[0]).y);
}

/// What a wider or a higher step adds to a leg, in m and rad.
struct StyleShift {
  Real outward, lift;
  std::array<Real, kLegAxes> angles;
};

THEW_INLINE StyleShift ShiftOf(const View& view, int side) {
  const Style<Real>& style = view.command.style;
  StyleShift shift{0.5 * style.step_width * view.memory.stepping,
                   style.clearance * view.now.feet[side].arc * view.memory.stepping};
  shift.angles.fill(0.0);
  shift.angles[kHip] = 2.0 * shift.lift;
  shift.angles[kKnee] = 3.6 * shift.lift;
  shift.angles[kAbduct] = 1.1 * shift.outward;
  return shift;
}

inline void AimLimbs(const View& view, int side, Real gain) {
  const auto& [command, memory, now] = view.worlds.athlete;
  std::array<Real, kMostAxes>& aims = view.state.aims;
  const auto action = [&](int k) {
    const Real even = view.state.actions[k];
    const Real odd = view.state.actions[kHalfActions + k];
    return gain * (side == 0 ? even + odd : even - odd);
  };
  Real* leg = &aims[view.Axis(side, 0)];
  const StyleShift shift = ShiftOf(view, side);
  for (int k = 0; k < kLegAxes; ++k) leg[k] += shift.angles[k];
  leg[kHip] += 0.33 * action(0) + 1.4 * memory.crouch + kHipsLeanShare * memory.lean_forward;
  leg[kAbduct] += 0.22 * action(1);
  leg[kHipTwist] += 0.2 * action(2);
  leg[kKnee] += 0.4 * action(3) + 1.3 * memory.crouch;
  // The calf is six times as strong as its opposite, so it gets more gain.
  const Real ankle = 0.27 * view.body.axes[view.Axis(side, kAnkle)].leverage * action(4);
  leg[kAnkle] += ankle + Min(ankle, 0.0);
  // In an easy swing, an ankle that is aimed as far up as on the ground would only press on its
  // stop.
  const Real strained = Max(Ramp(now.feet[side].sole, 0.02, 0.005), Ramp(memory.pace, 4.2, 6));
  leg[kAnkle] = Min(leg[kAnkle], 0.1 + memory.crouch + 2.0 * strained);
  leg[kRoll] += 0.25 * action(5);

  Real* arm = &aims[kArms[side]];
  const Real stride =
      view.state.angles[view.Axis(1 - side, kHip)] - view.state.angles[view.Axis(side, kHip)];
  const Real swing = 0.14 * action(6) + 0.7 * command.style.arm_swing * stride;
  arm[kAcross] += swing - 0.08 * action(7) - 0.25 * now.running;
  arm[kRaise] += swing + 0.08 * action(7) - 0.05 * now.running;
  arm[kElbow] += 0.15 * action(8) + 1.25 * now.running;
}

/// An aim may lie far beyond its joint's range, or the calf could not give all its strength.
/// @param rows Of each half of the actions, with a row for each lane.
inline void Act(const View& view, const std::array<const float*, 2>& rows) {
  constexpr double kLargest = 5.0;
  const Memory<Real>& memory = view.memory;
  std::array<Real, kActionCount>& actions = view.state.actions;
  for (int half = 0; half < 2; ++half) {
    for (int k = 0; k < kUsedActions; ++k) {
      Real& action = actions[half * kHalfActions + k];
      for (int lane = 0; lane < kWidth; ++lane) action[lane] = rows[half][lane * kHalfActions + k];
      action = Clamp(action, -kLargest, kLargest);
    }
  }
  std::array<Real, kMostAxes>& aims = view.state.aims;
  for (int axis = 0; axis < view.topology.axis_count; ++axis)
    aims[axis] = view.body.axes[axis].rest;

  const Real gain = 0.7 + 0.15 * Max(Max(view.now.speed, 0.6 * memory.pace),
                                     Max(5.0 * view.now.leaping, 3.0 * memory.crouch));
  const Real flex = gain * actions[9];
  const Real bend = gain * actions[kHalfActions + 9];
  const Real twist = gain * actions[kHalfActions + 10];
  aims[kLumbar] += 0.22 * flex + 0.15 * memory.crouch + kLeanShares[0] * memory.lean_forward;
  aims[kChest] += 0.12 * flex + kLeanShares[1] * memory.lean_forward;
  aims[kLumbar + 1] += 0.13 * bend + kBendShares[0] * memory.lean_left;
  aims[kChest + 1] += 0.1 * bend + kBendShares[1] * memory.lean_left;
  aims[kLumbar + 2] += 0.1 * twist + kTwistShares[0] * memory.twist;
  aims[kChest + 2] += 0.12 * twist + kTwistShares[1] * memory.twist;
  AimNeck(view);
  for (int side = 0; side < 2; ++side) AimLimbs(view, side, gain);
}

}  // namespace thew::planning::THEW_WIDTH
