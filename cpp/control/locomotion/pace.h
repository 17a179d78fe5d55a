// From the velocity that is asked for to the one that the steps are planned for.
#pragma once

#include <cstdint>

#include "control/locomotion/terrain_preview.h"

namespace thew::control {

struct Pace {
  Vec2 velocity = Vec2::Zero();  ///< In the frame of the heading, m/s.
  Vec2 expected = Vec2::Zero();  ///< The same, as late as the body follows it.
  Vec2 trim = Vec2::Zero();      ///< Added to the velocity to cancel a lasting error.
  double speed = 0.0;            ///< What the body does forward, with a short lag.
  double turn = 0.0;             ///< rad/s.
  double heading = 0.0;          ///< Where the body means to point, rad.
  bool wanted = false;           ///< Whether any travel or turn is asked for or still dying away.
  bool runs = false;             ///< Whether it is, or is to become, too fast for a walk.
  SpeedLimit limit = SpeedLimit::kNone;
  /// How far it takes a fighter's stance: 1 with the left foot ahead, -1 with the right, or less.
  double stance = 0.0;

  /// What the steps aim for, in the frame of the heading.
  [[nodiscard]] Vec2 aim() const { return velocity + trim; }

  void Visit(Archive& archive) {
    archive.Field("velocity", velocity);
    archive.Field("expected", expected);
    archive.Field("trim", trim);
    archive.Field("speed", speed);
    archive.Field("turn", turn);
    archive.Field("heading", heading);
    archive.Field("wanted", wanted);
    archive.Field("runs", runs);
    archive.Field("stance", stance);
    archive.Choice("curb", limit, SpeedLimit::kObstacle);
  }
};

/// The velocity that the feet are asked for: forward and left, m/s. In the air they are asked for
/// none but that of a fight's footwork.
Vec2 Travel(const Context& context);

/// Follows the requested velocity, turn and facing, within what the legs, their vigour and the
/// ground allow.
/// @param crouch The one that is wanted, from 0 to 1.
void PlanPace(const Context& context, const sense::Balance& balance, const TerrainPreview& preview,
              double crouch, Pace& pace);

/// The `Pace::stance` of a body that stands with these in its hands.
double StanceFor(const equipment::Holdings& held);

/// The share of their usual time that steps take: slippery ground needs them short and quick.
double Haste(const sense::Balance& balance);

/// The forward speed above which steps have a flight, under this gravity.
double RunningThreshold(const Context& context, const sense::Balance& balance);

/// The deepest crouch in which the body could walk as fast as it is going.
double DeepestCrouch(const Context& context, const Pace& pace);

/// The heading from the body to a point. Empty if that is overhead or underfoot.
std::optional<double> Bearing(const Context& context, const Vec3& target);

}  // namespace thew::control
