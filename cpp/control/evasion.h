// Turns `Evade` into objectives. They only ask: the solve and the physics decide what gets clear.
#pragma once

#include "control/context.h"

namespace thew {

/// What an evasion asks of the body. Its directions are the world's.
struct Dodge {
  static constexpr int kSize = 8;
  using Numbers = Eigen::Matrix<double, kSize, 1>;

  Vec2 dart = Vec2::Zero();  ///< The velocity at which the centre of mass leaves the line, m/s.
  Vec2 lean = Vec2::Zero();  ///< Of the chest, rad.
  double crouch = 0.0;       ///< 0 to 1.
  double twist = 0.0;        ///< rad, positive to the left.
  Vec2 tuck = Vec2::Zero();  ///< From 0 to 1: how far each free hand is drawn in.

  [[nodiscard]] Numbers Packed() const {
    return (Numbers() << dart, lean, crouch, twist, tuck).finished();
  }
  static Dodge From(const Numbers& x) {
    return {x.head<2>(), x.segment<2>(2), x[4], x[5], x.tail<2>()};
  }
  void Visit(Archive& archive) {
    Numbers numbers = Packed();
    archive.Field("numbers", numbers);
    *this = From(numbers);
  }
};

/// A plan with timing, as a footstep is. A new threat or request replaces it on any tick.
struct Evasion {
  static constexpr int kNone = -1;

  Dodge dodge;
  Vec3 asked = Vec3::Zero();  ///< The direction that was given, if one was.
  int threat = kNone;         ///< Otherwise the id of what it answers.
  double due = 0.0;           ///< s until that arrives.
  double left = 0.0;          ///< s for which the dodge is still held.
  double urge = 0.0;          ///< 1 until then, and then fading.
  bool refined = false;       ///< Whether a search has had its say.
  bool spent = false;         ///< Whether this tick has ended one that was given a direction.

  void Visit(Archive& archive) {
    archive.Group("dodge", dodge);
    archive.Field("asked", asked);
    archive.Integer("threat", threat, kNone, std::numeric_limits<int>::max());
    archive.Field("due", due);
    archive.Field("left", left);
    archive.Field("urge", urge);
    archive.Field("refined", refined);
    archive.Field("spent", spent);
  }
};

/// Derives a dodge if there is a new request or threat, and adds the one that it holds to the
/// posture and the hands' targets.
void PlanEvasion(const Context& context, double heading, Evasion& evasion, Intents& intents,
                 Sightings& sightings);

/// The velocity that the feet take as rest. They then drive the body up to it by the same means
/// with which they stop it after a push.
Vec2 DartOf(const Gains& gains, const Evasion& evasion);

}  // namespace thew
