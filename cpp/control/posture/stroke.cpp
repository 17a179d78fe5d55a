#include "control/posture/stroke.h"

#include <algorithm>
#include <cmath>

namespace thew::control {

double TimeToGo(const Context& context, const Chest& chest, const Stroke& stroke) {
  constexpr double kUsualAgility = 55.0;
  const Gains& gains = context.gains;
  const double slowness = std::sqrt(kUsualAgility / std::max(Agility(context, stroke.hand), 10.0));
  const bool cuts = stroke.kind == Stroke::Kind::kSwing;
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

double StrikingLength(const equipment::Held& held, Stroke::Kind kind) {
  const double share = kind == Stroke::Kind::kSwing ? held.hilt->sweet_spot : 1.0;
  return std::max(share * held.hilt->tip - held.anchor.x(), 0.05);
}

StrokePath PathOf(const Context& context, const Chest& chest, const Stroke& stroke) {
  const Vec3 target = Foreseen(context, chest, stroke);
  const double length = StrikingLength(context.percept.held[stroke.hand], stroke.kind);
  if (stroke.kind == Stroke::Kind::kThrust)
    return StrokePath::Thrust(context.gains, target, length);
  constexpr double kClearOfWings = 1.7;  // rad.
  const double most_wound = context.body.wings.empty() ? 2.0 * kPi : kClearOfWings;
  // From straight below, it comes on the weapon's side.
  const double side = WrapAngle(-chest.mirror * stroke.side);
  return StrokePath::Cut(context.gains, target, length, side < -0.99 * kPi ? kPi : side,
                         most_wound);
}

}  // namespace thew::control
