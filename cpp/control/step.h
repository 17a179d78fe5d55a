// One planned footstep. A standing body has none.
#pragma once

#include <algorithm>

#include "body/body.h"

namespace thew {

/// A coordinate that plans a new cubic to its goal on every tick, so the goal is free to move.
struct Path {
  double value = 0.0;
  double rate = 0.0;
  double acceleration = 0.0;

  void Approach(double goal, double goal_rate, double time_left, double most, double dt) {
    constexpr double kShortestPlan = 0.04;
    const double time = std::max(time_left, kShortestPlan);
    const double wanted =
        6.0 * (goal - value) / Square(time) - (4.0 * rate + 2.0 * goal_rate) / time;
    acceleration = std::clamp(wanted, -most, most);
    rate += acceleration * dt;
    value += rate * dt;
  }
  void Visit(Archive& archive) {
    archive.Field("value", value);
    archive.Field("rate", rate);
    archive.Field("acceleration", acceleration);
  }
};

/// The weight moves off the foot, and then it swings.
struct Step {
  int side = kLeft;                   ///< The foot that moves.
  double transfer = 0.0;              ///< How much of its load it has handed over, 0 to 1.
  double waited = 0.0;                ///< s that the transfer has stood still.
  Vec2 pressure_from = Vec2::Zero();  ///< Where the pressure was as the transfer began.

  double airborne = 0.0;      ///< s since it lifted.
  double duration = 0.0;      ///< s from lifting to landing.
  Vec2 place = Vec2::Zero();  ///< Where the centre of the sole will land.
  double yaw = 0.0;

  // The sole's way there. Its height and pitch are measured from the ground.
  Path x, y, height, pitch, heading;
  double apex = 0.0;

  [[nodiscard]] bool lifted() const { return transfer >= 1.0; }
  [[nodiscard]] int stance() const { return 1 - side; }
  [[nodiscard]] double time_left() const { return duration - airborne; }
  [[nodiscard]] Vec2 swing_place() const { return {x.value, y.value}; }
  [[nodiscard]] Vec2 swing_velocity() const { return {x.rate, y.rate}; }

  void Visit(Archive& archive) {
    archive.Integer("side", side, kLeft, kRight);
    archive.Field("transfer", transfer);
    archive.Field("waited", waited);
    archive.Field("pressure_from", pressure_from);
    archive.Field("airborne", airborne);
    archive.Field("duration", duration);
    archive.Field("place", place);
    archive.Field("yaw", yaw);
    archive.Group("x", x);
    archive.Group("y", y);
    archive.Group("height", height);
    archive.Group("pitch", pitch);
    archive.Group("heading", heading);
    archive.Field("apex", apex);
  }
};

}  // namespace thew
