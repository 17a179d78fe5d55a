// What the planner of the weapons remembers from tick to tick, and the frame that it works in.
#pragma once

#include <array>
#include <optional>

#include "control/context.h"
#include "control/posture/trunk.h"
#include "control/posture/weapon_pose.h"

namespace thew::control {

/// The form that one hand's weapon follows. It moves only as fast as the muscles can follow it.
struct Wielding {
  bool placed = false;  ///< Whether the rest is known.
  WeaponPose pose = WeaponPose::Zero();
  WeaponPose rate = WeaponPose::Zero();
  double push = 0.0;                     ///< What the last solve chose. See `PathTask`.
  WeaponPose stop = WeaponPose::Zero();  ///< Where a follow-through is to end.
  double following = 0.0;                ///< s that are left of it.
  bool recalled = false;  ///< Whether it began short of the target, and so brakes all out.

  void Visit(Archive& archive) {
    archive.Field("placed", placed);
    archive.Field("form", pose);
    archive.Field("rate", rate);
    archive.Field("push", push);
    archive.Field("stop", stop);
    archive.Field("following", following);
    archive.Field("recalled", recalled);
  }
};

/// How a weapon's form accelerates on this tick: by `drift`, and by `lead` for each unit of push.
struct Course {
  WeaponPose drift = WeaponPose::Zero();
  WeaponPose lead = WeaponPose::Zero();
};

struct WeaponPlan {
  std::array<Wielding, 2> wieldings;
  double engaged = 0.0;  ///< From 0 at rest to 1 in an attack, a guard or a bind.
  double yielded = 0.0;  ///< How far a hand that presses has been pushed in, m.

  // These are planned afresh on each tick.
  std::array<Course, 2> courses;
  TrunkDrive drive;
  std::array<bool, 2> busy{};  ///< The arms that it has planned for. The others swing or reach.
  double holding = 0.0;        ///< From 0 to 1: the weight of the weapons' tasks.

  void Visit(Archive& archive) {
    archive.Group("wielding_l", wieldings[kLeft]);
    archive.Group("wielding_r", wieldings[kRight]);
    archive.Field("engaged", engaged);
    archive.Field("yielded", yielded);
    archive.Field("drive", drive.angles);  // The athlete is told of the last tick's.
  }
};

/// The hand that would make an attack: of two that could, the one on the side that it comes from.
std::optional<int> AttackingHand(const equipment::Holdings& held, Stroke::Kind kind, double from);

/// The frame of one hand's forms, and how it moves. A left hand's is mirrored.
struct Chest {
  Vec3 origin = Vec3::Zero();
  Vec3 velocity = Vec3::Zero();
  double heading = 0.0;
  double mirror = 1.0;   ///< -1 for a left hand.
  double running = 0.0;  ///< See `TrunkPlan`.

  /// The share of its usual speed that a weapon has.
  [[nodiscard]] double Pace(const Gains& gains) const {
    return gains.stroke_pace * std::lerp(1.0, gains.charge_pace, running);
  }
  [[nodiscard]] Vec3 Local(const Vec3& point) const {
    const Vec2 level = Rotate(-heading, (point - origin).head<2>());
    return {level.x(), mirror * level.y(), point.z() - origin.z()};
  }
  [[nodiscard]] Mat3 axes() const {
    return Turn(heading, Vec3::UnitZ()) * Mat3(Vec3(1.0, mirror, 1.0).asDiagonal());
  }
  /// A mirror image is made right-handed again by turning its y axis round.
  [[nodiscard]] Frame InWorld(const Frame& local) const {
    const Mat3 own = axes();
    Frame frame{origin + own * local.origin, own * local.rotation};
    frame.rotation.col(1) *= mirror;
    return frame;
  }
};

/// With the regimes of what is in the hands.
Regimes WithHands(Regimes regimes, const equipment::Holdings& held);

Chest ChestFor(const Context& context, double heading, const TrunkPlan& trunk, int side);

/// How hard an arm can turn what it holds about the chest, as it is now, rad/s².
double Agility(const Context& context, int side);

/// The force with which something touches what a hand leads, N.
inline Vec3 ForceOnHeld(const Context& context, int side) {
  return context.percept.sensors.held.row(side).tail<3>();
}

}  // namespace thew::control
