#include "app/driving.h"

#include <algorithm>
#include <cmath>

namespace thew::viewer {
namespace {

// What a full press asks for, m/s and rad/s.
constexpr double kWalk = 1.3;
constexpr double kHurry = 7.0;
constexpr double kAside = 1.0;  ///< Or backwards. So is the next.
constexpr double kHurryAside = 2.4;
constexpr double kTurn = 2.6;
constexpr double kCrouch = 0.7;
constexpr double kBoosted = 12.0;
constexpr double kCruise = 17.0;
constexpr double kDrift = 4.0;
constexpr double kClimb = 2.5;
constexpr double kBank = 0.8;

constexpr double kFarAway = 30.0;  ///< m to the target when the pointer is on nothing.
constexpr double kInRange = 3.5;   ///< m.
constexpr double kLineStep = kPi / 4.0;

/// What the pointer is on; failing that, the nearest character in range, or the air ahead.
Vec3 TargetOf(const Picture& picture, int role, const std::optional<Hit>& hit, const Vec3& pointed,
              const Vec3& in_front) {
  if (hit && hit->part.role != Part::kScenery && (pointed - in_front).norm() < kInRange)
    return pointed;
  Vec3 target =
      in_front + 0.4 * picture[role].role().height * picture.cast->Rotation({.role = role}).col(0);
  double nearest = kInRange;
  for (int other = 0; other < picture.count(); ++other) {
    const Vec3 chest = picture[other].Centre("spine_upper");
    if (other == role || (chest - in_front).norm() >= nearest) continue;
    nearest = (chest - in_front).norm();
    target = chest;
  }
  return target;
}

}  // namespace

Drive ReadDrive(const Desk& desk, const Eye& eye, const Ray& ray) {
  const int role = desk.Driven();
  if (role < 0) return {};
  const auto held = [&](Action action) { return desk.controls.Value(action); };
  const Figure figure = desk.picture[role];
  const std::optional<Hit> hit = desk.picture.cast->Trace(ray, role);
  const Vec3 pointed = ray.At(hit ? std::min(hit->distance, kFarAway) : kFarAway);

  Drive drive{.jump = held(Action::kJump) > 0.5,
              .limp = held(Action::kLimp) > 0.5,
              .evade = held(Action::kEvade) > 0.5,
              .roll = held(Action::kRoll) > 0.5};
  double forward = held(Action::kForward);
  if (held(Action::kGo) > 0.0) {
    // It turns first, and slows down as it arrives.
    const Vec2 to = (pointed - figure.Row<3>("com")).head<2>();
    const double ahead = Rotate(-Yaw(desk.picture.cast->Rotation({.role = role})), to).x();
    forward = std::max(forward, std::clamp(ahead - 0.3, 0.0, 1.0));
    drive.face = pointed;
  }
  const double fastest = figure.Value("darkfire_power", 0) > 0.0 ? kBoosted : kHurry;
  const double aside = std::lerp(kAside, kHurryAside, held(Action::kHurry));
  const Vec3 move(
      forward * std::lerp(kWalk, fastest, held(Action::kHurry)) - aside * held(Action::kBackward),
      aside * (held(Action::kLeft) - held(Action::kRight)),
      kTurn * (held(Action::kTurnLeft) - held(Action::kTurnRight)));
  if (!move.isZero(0.0)) drive.move = move;
  if (held(Action::kCrouch) > 0.0) drive.crouch = kCrouch * held(Action::kCrouch);
  if (held(Action::kFly) > 0.5) {
    drive.fly = {forward * std::lerp(kDrift, kCruise, held(Action::kHurry)) -
                     0.5 * kDrift * held(Action::kBackward),
                 kClimb * (held(Action::kJump) - held(Action::kCrouch)), kBank / kTurn * move.z()};
    drive.move.reset();
    drive.crouch.reset();
    drive.jump = false;
  }
  if (held(Action::kLook) > 0.0) drive.look = pointed;

  const Part chest{.role = role, .segment = figure.Capsule("spine_upper")};
  const Vec3 in_front = figure.Row<3>("positions", chest.segment) +
                        0.25 * figure.role().height * desk.picture.cast->Rotation(chest).col(0);
  if (held(Action::kReachLeft) > 0.0) drive.reach_left = eye.OnPlaneFacing(in_front, ray);
  if (held(Action::kReachRight) > 0.0) drive.reach_right = eye.OnPlaneFacing(in_front, ray);

  const Vec3 target = TargetOf(desk.picture, role, hit, pointed, in_front);
  if (held(Action::kSwing) > 0.5) drive.swing = target;
  if (held(Action::kThrust) > 0.5) drive.thrust = target;
  drive.guard = held(Action::kGuard) > 0.5;
  drive.press = held(Action::kPress) > 0.5;
  // The line is the one that is held, or else the side of the body that the pointer is on.
  Vec2 line(held(Action::kLineHigh) - held(Action::kLineLow),
            held(Action::kLineLeft) - held(Action::kLineRight));
  if (line.isZero(0.0)) {
    const Vec3 off = eye.OnPlaneFacing(in_front, ray) - in_front;
    line = {off.z(), off.dot(desk.picture.cast->Rotation({.role = role}).col(1))};
  }
  drive.line = kLineStep * std::round(std::atan2(line.y(), line.x()) / kLineStep);
  return drive;
}

}  // namespace thew::viewer
