// Where the body stands against its feet, measured afresh on each tick.
#pragma once

#include <array>

#include "control/context.h"
#include "control/support.h"

namespace thew {

struct Foot {
  Vec3 hip;
  Vec3 ankle;
  Vec3 sole;  ///< Its centre.
  Vec3 sole_velocity;
  Vec3 spin;
  Mat3 rotation;
  double yaw = 0.0;
  Mat3 flat;               ///< Its frame if it lay flat on the ground at that yaw.
  double pitch = 0.0;      ///< From there, positive with the heel up.
  double clearance = 0.0;  ///< Height of the sole's lowest corner, m.
  double load = 0.0;       ///< Share of the body's weight.

  [[nodiscard]] Vec2 place() const { return sole.head<2>(); }
};

/// The measures of balance that follow their causes with a lag.
struct BalanceMemory {
  /// How far a steady outside force has moved the point about which the body balances, m.
  Vec2 lean = Vec2::Zero();
  Vec2 early_lean = Vec2::Zero();  ///< The same after only the first of its two lags.
  double footing = 1.0;

  void Visit(Archive& archive) {
    archive.Field("lean", lean);
    archive.Field("early_lean", early_lean);
    archive.Field("footing", footing);
  }
};

struct Balance {
  std::array<Foot, 2> feet;
  Vec2 com;  ///< Seen from above, and shifted by the lean.
  Vec2 velocity;
  double height = 0.0;  ///< Of the centre of mass, m.
  double omega = 0.0;   ///< The pendulum's frequency, rad/s.
  Vec2 capture_point;   ///< Where the pressure would have to be for the body to come to rest.
  Vec2 capture_drift;   ///< The speed that a hard push is giving it, m/s.
                        /// 1 while the feet can still save the body, falling to 0 as it goes down.
  double footing = 0.0;

  [[nodiscard]] Vec2 middle() const { return 0.5 * (feet[kLeft].place() + feet[kRight].place()); }
  [[nodiscard]] double yaw() const {
    return feet[kLeft].yaw + 0.5 * WrapAngle(feet[kRight].yaw - feet[kLeft].yaw);
  }
};

Foot MeasureFoot(const Body& body, const Percept& percept, int side);

/// @param outside The generalised outside force.
Balance MeasureBalance(const Context& context, const Vector& outside, BalanceMemory& memory);

/// Whether a foot is near enough to the ground to push on it.
bool Touches(const Body& body, const Foot& foot);

/// The part of a sole that can bear load, less a rim of `margin`: all of it, or one edge if the
/// foot is tilted or means to be `on_toe`.
Patch SolePatch(const Body& body, const Ground& ground, const Foot& foot, int side, bool on_toe,
                double margin);

}  // namespace thew
