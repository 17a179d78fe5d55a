// What the athlete keeps in mind: its bearing, its feet, a jump and a rhythm. None of it says where
// any joint should be.
#pragma once

#include "planning/kernel/athlete/view.h"

namespace thew::planning::THEW_WIDTH {

THEW_INLINE Real Fraction(Real x) { return x - Round(x - 0.5); }

/// The speed that a command needs of the legs, m/s.
THEW_INLINE Real Need(const Command<Real>& command) {
  return Length(command.forward, command.left) + 0.4 * Abs(command.turn);
}

/// The bearing turns as asked, on a leash to the pelvis.
inline void FollowCommand(const View& view, Mask is_fresh, double time) {
  constexpr double kLeash = 0.55;       // The sine of its angle.
  constexpr double kPostureRate = 2.5;  // 1/s, or rad/s.
  const Command<Real>& command = view.command;
  Memory<Real>& memory = view.memory;
  Situation<Real>& now = view.now;
  const Matrix& pelvis = view.Link(0).axes;
  const Real x = pelvis[0].x + pelvis[1].y;
  const Real y = pelvis[0].y - pelvis[1].x;
  const Real over = 1.0 / (Length(x, y) + 1e-6);
  now.cosine = x * over;
  now.sine = y * over;
  now.size = 1.0 / view.body.hip_height;

  auto& [cosine, sine] = memory.bearing;
  const Vector bearing = Select(is_fresh, Vector{1.0, 0.0, 0.0}, view.Own({cosine, sine, 0.0}));
  const Real unleashed = bearing.y + time * command.turn * bearing.x;
  now.astray = Clamp(unleashed, -kLeash, kLeash);
  now.lost = Abs(unleashed - now.astray) * (1.0 / kPeriod);
  const Real along = Sqrt(1.0 - Square(now.astray));
  cosine = now.cosine * along - now.sine * now.astray;
  sine = now.sine * along + now.cosine * now.astray;
  now.want = {along * command.forward - now.astray * command.left,
              now.astray * command.forward + along * command.left};

  const Vector& velocity = view.worlds.readings.com_velocity;
  const Real share = Select(is_fresh, 1.0, 6.0 * time);
  memory.drift[0] += share * (cosine * velocity.x + sine * velocity.y - memory.drift[0]);
  memory.drift[1] += share * (cosine * velocity.y - sine * velocity.x - memory.drift[1]);
  now.speed = Length(memory.drift[0], memory.drift[1]);
  const Real need = Need(command);
  const Real change = Length(command.forward - memory.asked[0], command.left - memory.asked[1]);
  memory.pace =
      Min(Max(memory.pace + 1.5 * time * (need - memory.pace), Max(now.speed, need + 0.7 * change)),
          7.0);
  memory.asked = {command.forward, command.left};

  const auto follow = [most = kPostureRate * time](Real& own, Real asked) {
    own += Clamp(asked - own, -most, most);
  };
  follow(memory.crouch, command.crouch);
  follow(memory.lean_forward, command.lean_forward);
  follow(memory.lean_left, command.lean_left);
  follow(memory.twist, command.twist);
}

inline void FeelFeet(const View& view, double time) {
  Situation<Real>& now = view.now;
  Real under = 0.0;
  for (int side = 0; side < 2; ++side) {
    Situation<Real>::Foot& foot = now.feet[side];
    const int link = view.LinkOf(side, kFoot);
    foot.heel = Min(view.CornerHeight(link, 0), view.CornerHeight(link, 2));
    foot.toe = Min(Min(view.CornerHeight(link, 1), view.CornerHeight(link, 3)),
                   Min(view.CornerHeight(link + 1, 0), view.CornerHeight(link + 1, 3)));
    foot.sole = Min(foot.heel, foot.toe);
    foot.down = Ramp(foot.sole, 0.012, 0.004);
    Real& air = view.memory.air[side];
    air = Select(foot.sole < 0.006, 0.0, Min(air + time, 0.8));
    under += view.Level(view.Link(link).origin);
  }
  now.floor = 0.25 * under + 0.5 * view.Level({0.0, 0.0, 0.0});
  now.hips = now.size * (view.state.place.z - now.floor);
}

/// A jump is paid for once, by each gain in its dip, its upward speed, and the height at which it
/// would top out. Each leads to the next.
inline void FollowJump(const View& view, double time) {
  Memory<Real>& memory = view.memory;
  Situation<Real>& now = view.now;
  const Mask begins = view.command.jump > 0.0 && memory.since_jump > kNextJump;
  // It is not over while it is still in the air, as on the Moon.
  const Mask flies =
      memory.since_jump <= kNextJump && Min(now.feet[0].sole, now.feet[1].sole) > 0.1;
  memory.jump = Select(begins, view.command.jump, memory.jump);
  memory.take_off = Select(begins, now.floor, memory.take_off);
  memory.since_jump =
      Select(begins, 0.0, Min(memory.since_jump + time, Select(flies, kNextJump, 2.0)));
  memory.since_jump =
      Select(view.command.jump < 0.0, Max(memory.since_jump, kJumpOver - 0.2), memory.since_jump);

  const Vector velocity = view.Own(view.worlds.readings.com_velocity);
  const Real gravity = view.worlds.around.gravity;
  const Real risen = view.state.place.z - Max(now.floor, memory.take_off) - view.body.hip_height;
  const Real height = Max(memory.jump, 0.1);
  const Real dip = 0.55 * height * Ramp(now.speed, 4, 0) * Min(view.Heaviness(), 1.0) + 0.07;
  const std::array<Real, 3> shares{Select(memory.since_jump < 0.45, -risen / dip, 0.0),
                                   velocity.z / Sqrt(1.631 * gravity * height),
                                   (risen + 0.5 * Square(Positive(velocity.z)) / gravity) / height};
  // It must not brake for the jump.
  const Real kept = 1.2 - 0.35 * Clamp(Min(now.want[0], 4.5) - velocity.x, 0.0, 2.6);
  now.gained = 0.0;
  for (int n = 0; n < 3; ++n) {
    Real& best = memory.best[n];
    best = Select(begins, 0.0, best);
    // What it rises well beyond the height is taken back.
    const Real most = n == 2 ? 2.0 : 1.0;
    const Real next = Select(memory.since_jump < kJumpWindow, Clamp(shares[n], best, most), best);
    const auto worth = [](Real share) { return Min(share, 1.0) - Positive(share - 1.15); };
    now.gained += (n > 0 ? 0.4 * kept : Real(0.2)) * (worth(next) - worth(best));
    best = next;
  }
  now.leaping = Ramp(memory.since_jump, kJumpOver, kJumpOver - 0.4);
}

/// People's cadence and duty for the speed, by dynamic similarity. One action hurries or slows it.
inline void KeepRhythm(const View& view, Mask is_fresh, double time) {
  constexpr int kHurryAction = 10;
  const Command<Real>& command = view.command;
  Memory<Real>& memory = view.memory;
  Situation<Real>& now = view.now;
  const Real need = Need(command);
  const Real brisk = Sqrt(0.94 * now.size);
  // A limb swings by its muscles as well as its weight, so gravity counts by only half its power.
  const Real heavy = Sqrt(Sqrt(view.Heaviness()));
  const Real gait = brisk / heavy * Max(now.speed, 0.5 * (now.speed + Min(need, now.speed + 2.5)));
  now.running = Ramp(gait - command.style.run_speed, 1.9, 2.4);
  const Real cadence =
      brisk * heavy * Exp(command.style.cadence * (1.0 - now.running)) *
      (1.4 + 0.5 * Ramp(gait, 0.4, 1.2) + 0.45 * Ramp(gait, 1.2, 1.95) + 0.35 * now.running +
       0.35 * Ramp(gait, 2.5, 4.5) + 0.8 * Ramp(gait, 4.5, 7));
  const Real duty =
      0.64 - 0.06 * Ramp(gait, 0.8, 1.9) - 0.19 * now.running - 0.13 * Ramp(gait, 2.5, 6.5);

  // The first foot to move is the one on the side to which it goes, or else the one behind.
  const Real lead = view.Own(view.Link(0, kFoot).origin - view.Link(1, kFoot).origin).x;
  const Real leftward = command.left + 0.3 * command.turn +
                        0.5 * view.Own(view.worlds.readings.com_velocity).y -
                        0.3 * command.forward * lead;
  const Real rate = 0.5 * cadence * Exp(0.2 * view.state.actions[kHurryAction]);
  memory.phase = Select(memory.stepping == 0.0, Select(leftward > 0.0, 0.5, 0.0),
                        Fraction(memory.phase + time * rate));
  // One who is taken over in the middle of a step goes on with it.
  const Real higher = now.feet[0].sole - now.feet[1].sole;
  const Mask is_stepping = is_fresh && Abs(higher) > 0.012;
  const Vector& velocity = view.worlds.readings.com_velocity;
  const Vector apart = view.Link(0, kFoot).origin - view.Link(1, kFoot).origin;
  const Real onward = (apart.x * velocity.x + apart.y * velocity.y) / (now.speed + 0.1);
  const Real done = Clamp(0.5 + Select(higher > 0.0, onward, -onward), 0.1, 0.9);
  memory.phase =
      Select(is_stepping, Fraction(duty + done * (1.0 - duty) + Select(higher > 0.0, 0.0, 0.5)),
             memory.phase);
  const Real wanted =
      Select(is_stepping, 1.0, Max(Ramp(need, 0.02, 0.08), Ramp(now.speed, 0.3, 0.6)));
  memory.stepping = Clamp(wanted, memory.stepping - 3.0 * time, 1.0);
  for (int side = 0; side < 2; ++side) {
    Situation<Real>::Foot& foot = now.feet[side];
    const Real own = duty * (1.0 - 0.2 * command.spared[side] + 0.1 * command.spared[1 - side]);
    const Real phase = Fraction(memory.phase + 0.5 * side);
    const Real swung = Clamp((phase - own) / (1.0 - own), 0.0, 1.0);
    foot.stance = Ramp(Min(phase, own - phase), 0.01, 0.06);
    foot.swing = Ramp(Min(phase - own, 1.0 - phase), 0.01, 0.06);
    foot.arc = 4.0 * swung * (1.0 - swung);
  }
}

/// Moves the memory on by `time`, which may be 0, and works out the situation. A memory with no
/// bearing is a fresh one, and starts from the body as it is.
inline void Remember(const View& view, double time) {
  const Mask is_fresh = view.memory.bearing[0] == 0.0 && view.memory.bearing[1] == 0.0;
  view.memory.since_jump = Select(is_fresh, 2.0, view.memory.since_jump);
  FollowCommand(view, is_fresh, time);
  FeelFeet(view, time);
  FollowJump(view, time);
  KeepRhythm(view, is_fresh, time);
  const Memory<Real>& memory = view.memory;
  Situation<Real>& now = view.now;
  now.ease = 1.0 / (1.0 + 0.3 * Square(memory.pace) + 8.0 * now.leaping + 4.0 * memory.crouch +
                    3.0 * Length(memory.lean_forward, memory.lean_left));
  now.still = (1.0 - memory.stepping) * (1.0 - now.leaping);
}

}  // namespace thew::planning::THEW_WIDTH
