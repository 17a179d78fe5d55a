#include "control/stroke.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace thew {
namespace {

// A change that is greater than these is a new attack, and a lesser one bends the present one.
constexpr double kNewSide = 0.5;     ///< rad.
constexpr double kNewTarget = 0.45;  ///< m.
constexpr double kTargetJump = 0.1;  ///< m in a tick, which no target travels.
constexpr double kTargetLag = 0.08;  ///< s, of the estimate of its velocity.

}  // namespace

double TimeToGo(const Context& context, const Chest& chest, const Stroke& stroke) {
  constexpr double kUsualAgility = 55.0;
  const Gains& gains = context.gains;
  const double slowness = std::sqrt(kUsualAgility / std::max(Agility(context, stroke.hand), 10.0));
  const bool cuts = stroke.kind == Attack::Kind::kSwing;
  const double time =
      (cuts ? gains.cut_time / chest.Pace(gains) : gains.stab_time / gains.stroke_pace) * slowness /
      context.time;
  const double push = 2.0 / Square(time);
  const double left = std::max(1.0 - stroke.progress, 0.0);
  return (std::sqrt(Square(stroke.speed) + 2.0 * push * left) - stroke.speed) / push;
}

Vec3 Foreseen(const Context& context, const Chest& chest, const Stroke& stroke) {
  Vec3 closing = stroke.target_velocity - chest.velocity;
  closing.z() = stroke.target_velocity.z();  // The chest only bobs.
  const double time = TimeToGo(context, chest, stroke);
  return chest.Local(stroke.target + (stroke.loosed ? std::max(time, stroke.due) : time) * closing);
}

double StrikingLength(const Held& held, Attack::Kind kind) {
  const double share = kind == Attack::Kind::kSwing ? held.hilt->sweet_spot : 1.0;
  return std::max(share * held.hilt->tip - held.anchor.x(), 0.05);
}

StrokePath PathOf(const Context& context, const Chest& chest, const Stroke& stroke) {
  const Vec3 target = Foreseen(context, chest, stroke);
  const double length = StrikingLength(context.percept.held[stroke.hand], stroke.kind);
  if (stroke.kind == Attack::Kind::kThrust)
    return StrokePath::Thrust(context.gains, target, length);
  // From straight below, it comes on the weapon's side.
  const double side = WrapAngle(-chest.mirror * stroke.side);
  return StrokePath::Cut(context.gains, target, length, side < -0.99 * kPi ? kPi : side);
}

void EndStroke(const Context& context, Fencing& fencing) {
  if (!fencing.stroke) return;
  const Stroke stroke = *std::exchange(fencing.stroke, std::nullopt);
  if (!stroke.loosed || stroke.kind == Attack::Kind::kThrow) return;
  const Gains& gains = context.gains;
  Wielding& wielding = fencing.wieldings[stroke.hand];
  wielding.following = gains.follow_time;
  wielding.stop = wielding.form;
  wielding.push = 1.0;
  wielding.recalled = stroke.progress < 1.0 && stroke.blocked == 0.0;
  if (stroke.blocked > 0.0) {
    wielding.rate.setZero();
  } else if (stroke.kind == Attack::Kind::kSwing && !wielding.recalled) {
    Form& stop = wielding.stop;
    stop[kHandArc] -= gains.follow_arc;
    stop[kHandRadius] = gains.follow_radius;
    stop[kTrunkLean] += gains.follow_lean;
    stop[kBladeLag] = std::max(stop[kBladeLag], gains.follow_lag);
  }
}

void FollowAttack(const Context& context, Fencing& fencing) {
  const std::optional<Attack>& attack = context.intents.attack;
  const std::optional<Vec3>& target = context.percept.sightings.attack;
  const std::optional<int> hand = AttackingHand(context.percept.held, attack.value_or(Attack{}));
  if (!attack || !target || !hand) {
    EndStroke(context, fencing);
    return;
  }
  if (fencing.stroke) {
    const Stroke& old = *fencing.stroke;
    const bool bends = std::abs(WrapAngle(attack->side - old.side)) < kNewSide &&
                       (*target - old.target).norm() < kNewTarget * (2.0 - 1.5 * old.progress);
    if (*hand != old.hand || attack->kind != old.kind || (old.loosed && !bends))
      EndStroke(context, fencing);
  }
  if (!fencing.stroke)
    fencing.stroke = Stroke{.kind = attack->kind, .hand = *hand, .target = *target};
  Stroke& stroke = *fencing.stroke;
  if (!stroke.loosed) stroke.side = attack->side;
  stroke.elapsed += context.dt;
  const Vec3 moved = *target - stroke.target;
  stroke.target = *target;
  if (moved.norm() > kTargetJump) {
    stroke.target_velocity.setZero();
  } else {
    stroke.target_velocity +=
        LagShare(context.dt, kTargetLag) * (moved / context.dt - stroke.target_velocity);
  }
}

}  // namespace thew
