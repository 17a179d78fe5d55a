// What each of the athlete's actions costs in practice. No term has a pose or a motion to copy.
#pragma once

#include "planning/kernel/athlete/actions.h"
#include "planning/kernel/athlete/memory.h"
#include "planning/kernel/step.h"

namespace thew::planning::THEW_WIDTH {

using Terms = std::array<Real, kTermCount>;

/// Means over the ticks of one action, of the legs and the trunk.
class Felt {
 public:
  explicit Felt(const View& view)
      : view_(view),
        per_weight_(1.0 / (9.81 * view.body.mass)),
        per_strength_(1.05 / view.body.muscles[2 * view.Axis(1, kKnee) + 1].max_torque) {
    const auto& [command, memory, now] = view.worlds.athlete;
    const Real bounding = Max(Ramp(memory.pace - command.style.run_speed, 1.7, 3.2), now.leaping);
    hardest_ = Max(view.Heaviness(), 0.7) * (1.15 + 0.05 * memory.pace + 1.5 * bounding) +
               Select(view.worlds.around.course.rise > 0.0, 0.3, 0.0);
  }

  /// After each step.
  void operator()(const JointLoads& joints, const Contacts& contacts) {
    constexpr double kShare = 1.0 / kPeriodTicks;
    const State<Real>& state = view_.state;
    std::array<Real, kMostLinks>& sums = view_.worlds.readings.means.loads;
    Real both = 0.0;
    for (int side = 0; side < 2; ++side) {
      const int foot = view_.LinkOf(side, kFoot);
      const Real load = per_weight_ * (sums[foot] + sums[foot + 1]);
      sums[foot] = sums[foot + 1] = 0.0;
      both += load;
      loads[side] += kShare * load;
      impact += kShare * Square(Clamp(load - hardest_, 0.0, 3.5));
      Real sliding = 0.0;
      Real borne = 1e-3;
      for (int i = contacts.firsts[foot]; i < contacts.firsts[foot + 2]; ++i) {
        sliding += contacts.all[i].load * Min(contacts.all[i].sliding - kCreep, 2.0);
        borne += contacts.all[i].load;
      }
      skating += kShare * Min(10.0 * load, 1.0) * sliding / borne;
    }
    jolt += kShare * Square(Clamp(both - hardest_, 0.0, 3.5));
    if (ticks_++ % 2 == 0) return;
    for (int axis = 0; axis < view_.topology.axis_count; ++axis) {
      if (axis == kNeck) axis = view_.Axis(0, 0);
      const BodyParams<Real>::Axis& joint = view_.body.axes[axis];
      work += 2.0 * kShare * Abs(joints[axis].torque * state.speeds[axis]);
      strain += 2.0 * kShare *
                Abs(state.angles[axis] - Clamp(state.angles[axis], joint.lower, joint.upper));
      for (const int muscle : {2 * axis, 2 * axis + 1})
        effort += 2.0 * kShare * Max(per_strength_ * view_.body.muscles[muscle].max_torque, 0.3) *
                  Square(state.activation[muscle]);
    }
  }

  std::array<Real, 2> loads{0.0, 0.0};  ///< Of each foot, in its weights on the Earth.
  Real impact = 0.0;                    ///< The square of what is too much of those.
  Real jolt = 0.0;                      ///< The same of their sum.
  Real skating = 0.0;                   ///< The speed of the points that bear a load, m/s.
  Real effort = 0.0;
  Real work = 0.0;    ///< W.
  Real strain = 0.0;  ///< rad beyond the ranges.

 private:
  const View& view_;
  Real per_weight_;
  Real per_strength_;
  Real hardest_;
  int ticks_ = 0;
};

/// From 0 to 1: how steep or broken the ground is where it stands.
THEW_INLINE Real Roughness(const View& view) {
  const Vector root{0.0, 0.0, 0.0};
  return Min(6.0 * Abs(view.LevelBeside(root, 0.4, 0.0) - view.LevelBeside(root, -0.4, 0.0)), 1.0);
}

inline void JudgeTravel(const View& view, Real rough, Terms& terms) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const Real asked = Length(command.forward, command.left);
  const Real miss = Length(command.forward - memory.drift[0], command.left - memory.drift[1]);
  terms[kMiss] = 0.5 * (Log(1.0 + miss) + miss) + 0.3 * Positive(now.speed - asked - 0.2);
  terms[kNear] = Square(miss) / (Square(miss) + Square(0.15 + 0.1 * asked));
  terms[kAstray] = Square(now.astray) + 0.3 * now.lost;
  terms[kJump] = -now.gained * (1.0 / kPeriod);

  const Real hips = 0.985 - 0.4 * memory.crouch * (1.0 - 0.5 * Ramp(now.speed, 1.5, 3.5));
  const Real sunk = Positive(hips - 0.02 - 0.015 * memory.pace - 0.06 * rough - now.hips);
  terms[kHeight] =
      (1.0 - now.leaping) * (Ramp(memory.crouch, 0, 0.2) * Square(now.hips - hips) + Square(sunk));
  const Real steady = Ramp(memory.pace - asked, 0.6, 0.2) * Ramp(asked, 5.5, 4.5) * (1.0 - rough);
  terms[kHurry] =
      memory.stepping * (1.0 - now.leaping) * (0.25 + steady) * Square(view.state.actions[10]);
}

inline void JudgeFeet(const View& view, const Felt& felt, Real rough, Terms& terms) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const Readings<Real>& readings = view.worlds.readings;
  const Style<Real>& style = command.style;
  const Real calm = Sqrt(now.ease);
  const Real timed = memory.stepping * (1.0 - now.leaping);
  const Real walking = Ramp(memory.pace - style.run_speed, 2.2, 1.7) * (1.0 - now.leaping) *
                       Ramp(memory.crouch, 0.1, 0) * (1.0 - rough);
  Real fidget = 0.0;
  Real arches = 0.0;  // How far they are ahead of its centre of mass.
  for (int axis = kLumbar; axis < kNeck; ++axis) fidget += Square(view.state.speeds[axis]);
  for (int side = 0; side < 2; ++side) {
    const Situation<Real>::Foot& foot = now.feet[side];
    const Vector& toes = view.Link(side, kToes).velocity;
    const Real knee = view.state.angles[view.Axis(side, kKnee)];
    const Real ahead = view.Own(view.Link(side, kFoot).origin - readings.com).x;
    const Real lift = 0.035 + 0.06 * now.running + style.clearance;
    arches += 0.325 * ahead + 0.175 * view.Own(view.Link(side, kToes).origin - readings.com).x;
    for (int k = 0; k < kToe; ++k) fidget += Square(view.state.speeds[view.Axis(side, k)]);
    terms[kBeat] += timed * (foot.swing * Min(4.0 * felt.loads[side] / view.Heaviness(), 1.0) +
                             foot.stance * Ramp(foot.sole, 0.004, 0.04));
    const Real low = Square(Positive(1.0 - foot.sole / lift)) * (1.0 + 30.0 * style.clearance);
    terms[kLift] += timed * (low * Ramp(foot.arc, 0.45, 0.9) +
                             2.0 * walking * Positive(foot.sole - 0.07 - style.clearance));
    terms[kScuff] += calm * Ramp(foot.sole, 0.035, 0.005) * Positive(Length(toes.x, toes.y) - 0.3);
    terms[kBent] += walking * foot.down * Ramp(ahead, -0.25, -0.1) * Square(Positive(knee - 0.25));
  }
  const Vector apart = now.size * view.Own(view.Link(0, kFoot).origin - view.Link(1, kFoot).origin);
  const Real wider = now.size * style.step_width * memory.stepping;
  const Real widest = 0.2 + 0.25 * Abs(command.left) + 0.08 * now.still + 0.15 * memory.crouch;
  terms[kStepWidth] =
      Square(Positive(apart.y - widest - wider)) +
      Square(Positive(Max(0.08 + 0.08 * now.still, Min(0.18 + wider, 6.0 * wider)) - apart.y));
  // One who is armed may stand with a foot ahead.
  const Real stagger = Select(command.lent[0] + command.lent[1] > 0.0, 0.35, 0.12);
  terms[kFidget] =
      now.still * (0.2 * Sqrt(fidget + 0.01) + 2.0 - now.feet[0].down - now.feet[1].down +
                   3.0 * Positive(Abs(apart.x) - stagger) + 15.0 * Positive(Abs(arches) - 0.025));
  terms[kImpact] = felt.impact;
  terms[kLanding] = now.leaping * felt.jolt;
  terms[kSlip] = calm * readings.means.slip / (4.0 * view.body.mass);
}

/// How a foot swings and lands where it has no need of care: with a slack ankle and, in a run, with
/// the heel drawn up and then put down ahead.
inline void JudgeStrides(const View& view, const Felt& felt, Real rough, Terms& terms) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const Readings<Real>& readings = view.worlds.readings;
  // This goes by the command. If it went by the speed, lagging behind would be the cheaper way.
  const Real need = Need(command);
  const Real plain = (1.0 - now.leaping) * (1.0 - 0.8 * rough) * Ramp(memory.crouch, 0.3, 0) *
                     Ramp(need, 5.5, 4.2) * Ramp(memory.pace - need, 0.45, 0.15);
  const Real runs = plain * Ramp(command.forward - command.style.run_speed, 2.0, 2.6);
  const Real bounding = Ramp(need - command.style.run_speed, 1.7, 2.4);
  terms[kSkate] = plain * felt.skating;
  for (int side = 0; side < 2; ++side) {
    const Situation<Real>::Foot& foot = now.feet[side];
    const int link = view.LinkOf(side, kFoot);
    const Real ankle = view.state.angles[view.Axis(side, kAnkle)];
    const Real knee = view.state.angles[view.Axis(side, kKnee)];
    const Real closing = Max(readings.means.impacts[link], readings.means.impacts[link + 1]);
    const Real ahead = now.size * view.Own(view.Link(link).origin - readings.com).x;
    terms[kStrike] += (1.0 - 0.8 * bounding) * plain * Square(Min(closing, 2.0));
    terms[kCocked] += plain * Ramp(foot.sole, 0.005, 0.02) *
                      Square(Positive(ankle - Clamp(0.4 * ahead, -0.25, 0.1)));
    const Real hip = view.state.angles[view.Axis(side, kHip)];
    const Real drawn = Min(0.11 * need, 0.45) * view.body.hip_height + 0.01;
    const Real low =
        Ramp(foot.arc, 0.8, 0.95) * Ramp(ahead, 0, -0.15) * Positive(1.0 - foot.heel / drawn);
    const Real reaching = Ramp(foot.arc, 0.6, 0.3) * Ramp(ahead, 0.1, 0.2) * (1.0 - foot.down);
    terms[kGather] += runs * (Square(low) + reaching * Square(Positive(knee - 0.3)) +
                              3.0 * Square(Positive(hip - 0.55 - 0.11 * need)));
    // Knees that are straight as a jump comes down cannot give.
    terms[kLanding] += now.leaping * Ramp(readings.com_velocity.z, -0.5, -1.5) *
                       Ramp(foot.sole, 0.2, 0.05) * 10.0 * Square(Positive(0.6 - knee));
  }
}

inline void JudgeTrunk(const View& view, Terms& terms) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const BodyParams<Real>& body = view.body;
  const Readings<Real>::Link& chest = view.Link(view.topology.chest);
  const Real calm = Sqrt(now.ease);
  const Vector up = view.Own(view.Link(0).axes[2]);
  const Vector top = view.Own(chest.axes[2]);
  const Real speeding =
      Clamp(command.forward - memory.drift[0], -1.0, 4.0) * Ramp(memory.drift[0], 5, 2);
  const Real usual = 0.02 + 0.03 * Positive(memory.drift[0]) + 0.06 * speeding +
                     0.6 * memory.crouch + 0.08 * body.aspect_ratio / (body.aspect_ratio + 1.0);
  const Real bank = Clamp(0.08 * command.turn * memory.drift[0], -0.4, 0.4);
  const Real lean = Min(usual + 0.9 * memory.lean_forward * (1.0 - usual), 0.9);
  const Real off = Square(top.x - lean) + Square(top.y - bank - 0.95 * memory.lean_left);
  const Real twisted = view.state.angles[kLumbar + 2] + view.state.angles[kChest + 2];
  const Real is_posed =
      Ramp(Abs(memory.lean_forward) + Abs(memory.lean_left) + Abs(memory.twist), 0, 0.15);
  terms[kPosture] = is_posed * (1.0 - now.leaping) * (off + 0.5 * Square(twisted - memory.twist));
  terms[kChestTilt] = calm * off;
  terms[kPelvisTilt] =
      calm * (Square(up.x - usual - kHipsLeanShare * (lean - usual)) + Square(up.y - bank));
  terms[kSway] = calm * (Square(chest.spin.x) + Square(chest.spin.y) +
                         0.5 * Square(chest.spin.z - command.turn));
  terms[kHead] = Square(view.Head().spin.x) + Square(view.Head().spin.y);
  terms[kWhirl] =
      calm * Square(view.worlds.readings.momentum.z * 66.0 * Square(now.size) / body.mass -
                    1.3 * command.turn);

  Real pose = 0.0;
  for (int k = 0; k < 2; ++k) {
    const int first = k == 0 ? kLumbar : kChest;
    pose += 3.0 * (1.0 - memory.crouch) *
                Square(view.Bend(first) - kLeanShares[k] * memory.lean_forward) +
            3.0 * Square(view.Bend(first + 1) - kBendShares[k] * memory.lean_left) +
            (2 - k) * Square(view.Bend(first + 2) - kTwistShares[k] * memory.twist);
    const auto bend = [&](LegAxis axis) { return Square(view.Bend(view.Axis(k, axis))); };
    pose += bend(kAbduct) + 3.0 * bend(kHipTwist) + 0.2 * bend(kAnkle) + 2.0 * bend(kRoll);
  }
  terms[kPose] = calm * pose;
}

/// Each arm hangs, or is bent in a run, and swings against its own leg.
inline void JudgeArms(const View& view, Terms& terms) {
  const auto& [command, memory, now] = view.worlds.athlete;
  const Real stride = view.state.angles[view.Axis(0, kHip)] - view.state.angles[view.Axis(1, kHip)];
  const Real swing = (0.35 + command.style.arm_swing) * stride;
  Real sum = 0.0;
  Real both = 0.0;
  for (int side = 0; side < 2; ++side) {
    const Real own = 1.0 - command.lent[side];
    const Real across = view.Bend(kArms[side] + kAcross) + 0.25 * now.running;
    const Real raise = view.Bend(kArms[side] + kRaise) + 0.05 * now.running;
    const Real ahead = own * (0.7 * (raise + across) + (side == 0 ? swing : -swing));
    both += ahead;
    sum +=
        Square(ahead) + own * (Square(0.7 * (raise - across)) +
                               0.75 * Square(view.Bend(kArms[side] + kElbow) - 1.25 * now.running));
  }
  terms[kArmSwing] = Sqrt(now.ease) * (sum + 0.25 * Square(both));
}

inline Mask IsUp(const View& view) {
  const Real knees =
      Min(view.Height(view.Link(0, kShin).origin), view.Height(view.Link(1, kShin).origin));
  return view.now.hips > 0.4 && view.Link(view.topology.chest).axes[2].z > 0.2 && knees > 0.06 &&
         view.now.speed < 15.0;
}

/// Takes the steps of one action, and moves the memory on. It leaves `kJerk` at zero.
inline void StepAthlete(const Pack& pack, Terms& terms) {
  constexpr double kWorst = 100.0;
  const View view(pack, {});
  Felt felt(view);
  Advance(pack, {}, kPeriodTicks, felt);
  Remember(view, kPeriod);

  terms.fill(0.0);
  const Real rough = Roughness(view);
  JudgeTravel(view, rough, terms);
  JudgeFeet(view, felt, rough, terms);
  JudgeStrides(view, felt, rough, terms);
  JudgeTrunk(view, terms);
  JudgeArms(view, terms);
  terms[kOverlap] = Sqrt(view.worlds.readings.means.overlap);
  terms[kEffort] = view.now.ease * felt.effort;
  terms[kWork] = view.now.ease * felt.work / (4.0 * view.body.mass);
  terms[kStrain] = felt.strain;
  terms[kFallen] = Select(IsUp(view), 0.0, 1.0);
  for (Real& term : terms) term = Select(term < kWorst, term, kWorst) + 0.0;
}

}  // namespace thew::planning::THEW_WIDTH
