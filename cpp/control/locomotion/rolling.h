// Turns `Roll` into a crouch, a dive and a curl.
#pragma once

#include "control/locomotion/limbs.h"

namespace thew::control {

/// A roll's plan. Its progress is the angle that the body has really turned through, and it ends
/// when that is a full turn or has stopped growing.
struct RollPlan {
  Vec2 asked = Vec2::Zero();
  Vec2 way = Vec2::UnitX();  ///< In the world's axes.
  Vec2 aim = Vec2::UnitX();  ///< The same in the body's, as it stood.
  double elapsed = 0.0;      ///< s.
  double turned = 0.0;       ///< rad.
  double furthest = 0.0;
  double stalled = 0.0;  ///< s since that last grew.

  /// The side whose shoulder goes first.
  [[nodiscard]] int lead() const { return aim.y() > 0.0 ? kLeft : kRight; }
  void Visit(Archive& archive) {
    archive.Field("asked", asked);
    archive.Field("way", way);
    archive.Field("aim", aim);
    archive.Field("elapsed", elapsed);
    archive.Field("turned", turned);
    archive.Field("furthest", furthest);
    archive.Field("stalled", stalled);
  }
};

RollPlan BeginRoll(const Context& context, double heading, const Vec2& direction);

/// @returns whether it goes on.
bool FollowRoll(const Context& context, RollPlan& roll);

void PlanRoll(const Context& context, const RollPlan& roll, Limbs& limbs);

}  // namespace thew::control
