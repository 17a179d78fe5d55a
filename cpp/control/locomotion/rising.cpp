#include "control/locomotion/rising.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kUprightIsProne = 0.3;  ///< So that a squat does not count as lying on its side.
constexpr double kWeightLead = 0.15;     ///< s.
constexpr double kProneBlend = 0.4;      ///< rad.
constexpr double kFlankBlend = 0.6;
constexpr double kFolded = 0.7;       ///< rad at the hips.
constexpr double kNearBlend = 0.16;   ///< m.
constexpr double kHandPull = 0.66;    ///< Body weights for each arm's length from its place.
constexpr double kSideChange = 25.0;  ///< 1/s.
constexpr double kSideHabit = 0.3;    ///< Keeps it to one way round while it is flat on its back.

// Less than all of these is getting nowhere.
constexpr double kRiseProgress = 0.04;  ///< m over `kProgressLag`.
constexpr double kProgressLag = 0.5;    ///< s.
constexpr double kTurnProgress = 2.0;   ///< rad/s.
constexpr double kMoveProgress = 0.4;   ///< m/s.

constexpr double kBehindFeet = 0.15;  ///< m that the capture point may be, in standing up.
constexpr double kBesideFeet = 0.2;

/// The limbs that go over the top swing across, and the lower arm gets out of the way overhead.
void TurnOver(const Context& context, const Lie& lie, int upper, double share, Limbs& limbs) {
  const Gains& g = context.gains;
  const double supine =
      SmoothStep(std::abs(lie.turned), g.flank_within, g.flank_within + kFlankBlend);
  const auto by = [&](double flank, double back) { return std::lerp(flank, back, supine); };
  const double sign = SideSign(upper);
  limbs.Wish(upper, share,
             Limbs::LegWish{.hip = by(g.flank_upper_hip, g.supine_upper_hip),
                            .spread = by(g.flank_upper_spread, g.supine_upper_spread),
                            .twist = by(0.0, -1.0),
                            .knee = by(g.flank_upper_knee, g.supine_upper_knee)});
  limbs.Wish(1 - upper, share,
             Limbs::LegWish{.hip = by(g.flank_lower_hip, g.supine_lower_hip),
                            .spread = by(g.flank_lower_spread, g.supine_lower_spread),
                            .knee = by(g.flank_lower_knee, g.supine_lower_knee)});
  limbs.Wish(upper, share,
             Limbs::ArmWish{.across = by(g.flank_upper_across, g.supine_upper_across),
                            .raise = by(g.flank_upper_raise, g.supine_upper_raise),
                            .elbow = by(g.flank_upper_elbow, g.supine_upper_elbow)});
  limbs.Wish(1 - upper, share,
             Limbs::ArmWish{.across = by(g.flank_lower_across, g.supine_lower_across),
                            .raise = by(g.flank_lower_raise, g.supine_lower_raise),
                            .elbow = by(g.flank_lower_elbow, g.supine_lower_elbow)});
  limbs.Wish(body::Region::kSpine, share,
             {sign * by(g.flank_bend, g.supine_bend), by(g.flank_flex, g.supine_flex),
              -sign * by(g.flank_twist, g.supine_twist)});
  limbs.Wish(body::Region::kNeck, share * supine, {0.0, 0.3, -0.5 * sign});
}

/// The legs fold under the hips, and the hands push the weight up and back onto them.
void PushBack(const Context& context, const Lie& lie, double share, Limbs& limbs) {
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const double folded = SmoothStep(lie.fold, 0.0, kFolded);
  const double near =
      folded * (1.0 - SmoothStep(lie.ahead, gains.squat_near - kNearBlend * context.length,
                                 gains.squat_near));
  const Vec2 left(-lie.forward.y(), lie.forward.x());
  for (const int side : {kLeft, kRight}) {
    const double lower = -SideSign(side) * lie.turned;
    limbs.Wish(side, share,
               Limbs::LegWish{.hip = Limbs::kFully,
                              .spread = gains.squat_spread + gains.squat_level * lower,
                              .twist = gains.squat_twist,
                              .knee = Limbs::kFully,
                              .ankle = gains.squat_ankle,
                              .toes = gains.squat_toes});
    limbs.Wish(
        side, share,
        Limbs::ArmWish{
            .raise = gains.heave_raise, .twist = gains.heave_twist, .wrist = gains.heave_wrist});

    const body::Arm& arm = context.body.arms[side];
    const Vec3& shoulder = model.Pivot(arm.upper_arm);
    const Vec3& hand = model.Centre(arm.hand);
    const Vec2 miss = (shoulder - hand).head<2>() / arm.length +
                      gains.heave_out * SideSign(side) * left +
                      (gains.heave_ahead + gains.heave_further * folded) * lie.forward;
    const Vec2 along = ClampLength(Vec2(kHandPull * miss), gains.heave_along);
    const Vec3 velocity = model.Velocity(arm.hand, hand) - model.Velocity(arm.upper_arm, shoulder);
    limbs.presses[side] =
        share * context.body.weight() *
        (Vec3(along.x(), along.y(), -gains.heave_down - gains.heave_level * lower) -
         gains.heave_damping * velocity);
  }
  limbs.pressing = share;
  limbs.Wish(
      body::Region::kSpine, share,
      {0.0, std::lerp(gains.squat_arch, gains.squat_curl, folded) - gains.squat_uncurl * near,
       gains.squat_counter * lie.turned});
  limbs.Wish(body::Region::kNeck, share, {0.0, -0.6, 0.0});
}

void WatchProgress(const Context& context, const sense::Balance& balance, Rising& rising) {
  const body::Dynamics& model = context.percept.model;
  rising.height +=
      LagShare(context.dt, kProgressLag * context.time) * (model.com().z() - rising.height);
  rising.stretch = std::max(rising.stretch - context.dt, 0.0);
  const bool progresses =
      rising.stretch > 0.0 ||
      std::abs(model.com().z() - rising.height) > kRiseProgress * context.length ||
      model.AngularVelocity(body::Body::kPelvis).norm() > kTurnProgress ||
      balance.velocity.norm() > kMoveProgress * context.time;
  rising.stuck = std::max(rising.stuck + (progresses ? -context.dt : context.dt), 0.0);
  if (rising.stuck < context.gains.stuck_after) return;
  rising.stuck = 0.0;
  rising.stretch = context.gains.stretch_time;
}

}  // namespace

Lie FeelLie(const Context& context) {
  const body::Dynamics& model = context.percept.model;
  const Mat3& chest = model.Rotation(context.body.chest);
  const Mat3 trunk = 0.5 * (chest + model.Rotation(body::Body::kPelvis));
  Lie lie{
      .turned = std::atan2(trunk(2, 1), kUprightIsProne * std::max(trunk(2, 2), 0.0) - trunk(2, 0)),
      .pitch = std::atan2(std::abs(chest(2, 0)), chest(2, 2)),
      .forward = (trunk.col(2) * std::abs(trunk(2, 0)) + trunk.col(0) * trunk(2, 2))
                     .head<2>()
                     .normalized()};
  Vec3 weight = model.com() + kWeightLead * context.time * model.com_velocity();
  for (const body::Leg& leg : context.body.legs) {
    lie.fold += 0.5 * context.Angle(leg.hip_flex);
    weight -= 0.5 * model.Pivot(leg.toes);
  }
  lie.ahead = lie.forward.dot(weight.head<2>());
  return lie;
}

void PlanRising(const Context& context, const sense::Balance& balance, Rising& rising,
                Limbs& limbs) {
  const Lie lie = FeelLie(context);
  WatchProgress(context, balance, rising);
  if (rising.stretch > 0.0) {
    for (const int side : {kLeft, kRight})
      limbs.Wish(side, 1.0, Limbs::ArmWish{.across = -1.0, .raise = 1.8, .elbow = 0.8});
    rising.over = std::sin(lie.turned);
    return;
  }
  const double away = std::abs(lie.turned);
  const double habit = std::copysign(kSideHabit, rising.over) * SmoothStep(away, 2.0, 2.6);
  rising.over = std::clamp(rising.over + kSideChange * context.dt * (std::sin(lie.turned) + habit),
                           -1.0, 1.0);
  const double turning =
      SmoothStep(away, context.gains.prone_within, context.gains.prone_within + kProneBlend);
  TurnOver(context, lie, rising.over >= 0.0 ? kLeft : kRight, turning, limbs);
  PushBack(context, lie, 1.0 - turning, limbs);
}

bool CanStand(const Context& context, const sense::Balance& balance, const Lie& lie) {
  const Gains& gains = context.gains;
  const Vec2 gap = balance.capture_point - balance.middle();
  const auto is_down = [&](const sense::Foot& foot) {
    return sense::Touches(context.body, foot) && foot.pitch < gains.handover_heel &&
           foot.rotation(2, 2) > 0.3;
  };
  return std::ranges::all_of(balance.feet, is_down) &&
         balance.capturability > gains.handover_foothold &&
         lie.forward.dot(gap) < gains.handover_within &&
         lie.forward.dot(gap) > -kBehindFeet * context.length &&
         std::abs(Cross(lie.forward, gap)) < kBesideFeet * context.length;
}

}  // namespace thew::control
