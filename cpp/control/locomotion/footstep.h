// One planned footstep. A standing body has none.
#pragma once

#include <algorithm>

#include "base/plane.h"
#include "control/requests.h"

namespace thew::control {

/// The acceleration now of the cubic that removes `error` in `time` and arrives at `goal_rate`.
template <class T>
T Cubic(const T& error, const T& rate, const T& goal_rate, double time) {
  return 6.0 * error / Square(time) - (4.0 * rate + 2.0 * goal_rate) / time;
}

/// A coordinate that plans a new cubic to its goal on every tick, so the goal is free to move.
struct Path {
  double value = 0.0;
  double rate = 0.0;
  double acceleration = 0.0;

  void Approach(double goal, double goal_rate, double time_left, double most, double dt) {
    constexpr double kShortestPlan = 0.04;
    const double time = std::max(time_left, kShortestPlan);
    acceleration = std::clamp(Cubic(goal - value, rate, goal_rate, time), -most, most);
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
struct Footstep {
  int side = kLeft;                   ///< The foot that moves.
  double transfer = 0.0;              ///< How much of its load it has handed over, 0 to 1.
  double waited = 0.0;                ///< s that the transfer has stood still.
  Vec2 pressure_from = Vec2::Zero();  ///< Where the pressure was as the transfer began.

  double airborne = 0.0;      ///< s since it lifted.
  double duration = 0.0;      ///< s from lifting to landing.
  Vec2 place = Vec2::Zero();  ///< Where the centre of the sole will land.
  double yaw = 0.0;
  bool crosses = false;  ///< In front of the standing foot.

  std::optional<FootPlacement> asked;  ///< If it has been told where to land.
  bool held = false;                   ///< Whether the foot is to stay up, for another's task.

  Plane ground;  ///< At that place.

  // The sole's way there in a walk. The height is that of its lower end, over that ground.
  Path x, y, height, heading;
  double apex = 0.0;
  bool snagged = false;      ///< Whether the foot has struck something on its way.
  Vec3 snag = Vec3::Zero();  ///< The top of that, as it is guessed to be.

  [[nodiscard]] bool lifted() const { return transfer >= 1.0; }
  [[nodiscard]] bool is_given() const { return asked || held; }
  [[nodiscard]] bool is_free() const { return held && lifted(); }
  [[nodiscard]] int stance() const { return 1 - side; }
  [[nodiscard]] double time_left() const { return duration - airborne; }
  [[nodiscard]] Vec2 swing_place() const { return {x.value, y.value}; }
  [[nodiscard]] Vec2 swing_velocity() const { return {x.rate, y.rate}; }

  /// Moves all its places, as ground that moves does.
  void Shift(const Vec3& by) {
    pressure_from += by.head<2>();
    place += by.head<2>();
    ground.point += by;
    snag += by;
    x.value += by.x();
    y.value += by.y();
  }
  /// Changes the ground, and leaves the path where it is.
  void AimAt(const Plane& plane) {
    const double drop = ground.LevelAt(swing_place()) - plane.LevelAt(swing_place());
    height.value += drop;
    height.rate += (ground.rise - plane.rise).dot(swing_velocity());
    ground = plane;
  }

  void Visit(Archive& archive) {
    archive.Integer("side", side, kLeft, kRight);
    archive.Field("transfer", transfer);
    archive.Field("waited", waited);
    archive.Field("pressure_from", pressure_from);
    archive.Field("airborne", airborne);
    archive.Field("duration", duration);
    archive.Field("place", place);
    archive.Field("yaw", yaw);
    archive.Field("crosses", crosses);
    archive.Group("asked", asked);
    archive.Field("held", held);
    archive.Group("ground", ground);
    archive.Group("x", x);
    archive.Group("y", y);
    archive.Group("height", height);
    archive.Group("heading", heading);
    archive.Field("apex", apex);
    archive.Field("snagged", snagged);
    archive.Field("snag", snag);
  }
};

}  // namespace thew::control
