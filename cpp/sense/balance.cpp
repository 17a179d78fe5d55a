#include "sense/balance.h"

#include <algorithm>
#include <cmath>

namespace thew::sense {
namespace {

constexpr double kRegainTime = 1.0;  ///< s from no footing to full.

constexpr double kTouchingShare = 0.02;  ///< Of the hip height: the gap that counts as contact.

/// The lean, as a share of the height of the centre of mass, that the feet can hold by themselves.
/// Only a push harder than that is expected to go on.
constexpr double kHeldLean = 0.17;

constexpr double kRearFootShare = 0.35;  ///< Of the way between the feet, from the middle.

constexpr double kHeightLag = 0.04;  ///< s. It smooths the change from one stair to the next.
constexpr double kStrideLag = 0.3;   ///< s.

/// It goes by what has happened, and not by what a push is expected to add.
double Runaway(const Sensing& sensing, const Balance& balance, const Vec2& travel) {
  const Vec2 gap =
      balance.capture_point - sensing.gains.anticipation * balance.capture_drift - balance.middle();
  return std::min(gap.norm(), (gap - travel / balance.omega).norm()) / sensing.body.hip_height;
}

/// It fades as the hips sink, as the pelvis nears the horizontal, and as the capture point runs
/// beyond any step.
double Capturability(const Sensing& sensing, const Balance& balance) {
  const body::Dynamics& model = sensing.percept.model;
  const double leg = sensing.body.hip_height;
  const double hips = std::max(balance.feet[kLeft].ground().HeightOf(model.origin()),
                               balance.feet[kRight].ground().HeightOf(model.origin()));
  const double seat = sensing.percept.terrain.Floor(model.origin()).plane.HeightOf(model.origin());
  return SmoothStep(std::min(hips, 2.0 * seat) / leg, 0.28, 0.42) *
         SmoothStep(model.Rotation(body::Body::kPelvis)(2, 2), 0.1, 0.45) *
         (1.0 - SmoothStep(balance.runaway, 1.5, 2.0));
}

/// The plane that meets the ground under both feet, and is as near to theirs as that allows.
Plane GroundBetween(const Sensing& sensing, const Foot& first, const Foot& second) {
  const Vec3 from = first.ground().PointAt(first.place());
  const Vec3 to = second.ground().PointAt(second.place());
  Plane plane{.point = 0.5 * (from + to),
              .rise = 0.5 * (first.ground().rise + second.ground().rise)};
  const Vec2 across = (to - from).head<2>();
  const double missing = to.z() - from.z() - plane.rise.dot(across);
  plane.rise += across * (missing / std::max(across.squaredNorm(), Square(0.25 * sensing.length)));
  return plane;
}

/// Feels both feet, and takes the ground from those that are planted.
void FindGround(const Sensing& sensing, const Stance& stance, BalanceMemory& memory,
                Balance& balance) {
  const TerrainQuery& terrain = sensing.percept.terrain;
  for (const int side : {kLeft, kRight}) {
    Tread& tread = memory.treads[side];
    Foot& foot = balance.feet[side];
    foot = FeelFoot(sensing.body, sensing.percept, side, sensing.dt, tread);
    memory.grip.Learn(terrain, foot, sensing.dt, sensing.gains.grip_lag, tread);
    balance.friction[side] = memory.grip.Friction(terrain, foot.spot.surface);
  }
  const Foot& left = balance.feet[kLeft];
  const Foot& right = balance.feet[kRight];
  if (stance.planted[kLeft] == stance.planted[kRight]) {
    balance.ground = GroundBetween(sensing, left, right);
    balance.carried = 0.5 * (left.spot.velocity + right.spot.velocity);
  } else {
    const Foot& planted = stance.planted[kLeft] ? left : right;
    balance.ground = planted.ground();
    balance.carried = planted.spot.velocity;
  }
  for (Foot& foot : balance.feet) foot.sole_velocity -= balance.carried;
}

}  // namespace

Balance MeasureBalance(const Sensing& sensing, const Vector& outside, const Stance& stance,
                       BalanceMemory& memory) {
  const body::Body& body = sensing.body;
  const SenseGains& gains = sensing.gains;
  const body::Dynamics& model = sensing.percept.model;
  const double gravity = sensing.percept.SomeGravity();

  Balance balance;
  FindGround(sensing, stance, memory, balance);
  const Plane& ground = balance.ground;
  balance.condition = FeelCondition(body, sensing.percept);
  const auto follow = [&, fresh = memory.height == 0.0](double& lagged, double value, double lag) {
    return lagged += (fresh ? 1.0 : LagShare(sensing.dt, lag * sensing.time)) * (value - lagged);
  };
  balance.above_hips = follow(memory.above_hips, (model.com() - model.origin()).z(), kStrideLag);
  balance.height = follow(
      memory.height,
      std::clamp(ground.HeightOf(model.com()), 0.5 * body.hip_height, 1.25 * body.hip_height),
      kHeightLag);
  balance.omega = std::sqrt(gravity / balance.height);
  balance.velocity = (model.com_velocity() - balance.carried).head<2>();
  balance.climb = (model.com_velocity() - balance.carried).z();

  // An outside force tips the body as if its centre of mass were somewhere else.
  const Vec3 below = ground.PointAt(model.com().head<2>());
  const Vec6 wrench = Shifted(model.NetWrench(outside), below - model.origin());
  const Vec2 shift = Vec2(wrench[1], -wrench[0]) / (model.mass() * gravity);
  const double share = LagShare(sensing.dt, gains.lean_lag);
  const double most_lean = balance.friction.mean() * 0.5 * balance.height;
  // The lean builds up slowly, but goes as soon as its cause does.
  const Vec2 steady = ClampLength(shift, most_lean);
  Vec2& early = memory.early_lean;
  if (!stance.leans) memory.lean = early = Vec2::Zero();
  early = ClampLength(early + share * (steady - early), steady.norm());
  memory.lean = ClampLength(memory.lean + share * (early - memory.lean), steady.norm());
  if (!stance.press.isZero(0.0)) {
    const Vec2 along = stance.press.normalized();
    const double level = ground.HeightOf(model.Pivot(body.head));
    const double wanted =
        std::min(stance.press.norm() * level / (model.mass() * gravity), most_lean);
    memory.lean -= along * (wanted + along.dot(memory.lean));
    early = memory.lean;
    // Towards the rear foot, if one is behind.
    const Vec2 feet = balance.feet[kLeft].place() - balance.feet[kRight].place();
    const double stagger = std::abs(feet.dot(along));
    const double share_of_way =
        std::min(std::min(wanted, gains.press_heel) / std::max(stagger, 1e-3), kRearFootShare);
    balance.set_back = -std::copysign(share_of_way, feet.dot(along)) * feet;
  }
  // Ground that gathers speed under it is like such a force.
  const Vec3 hauled =
      0.5 * (balance.feet[kLeft].spot.acceleration + balance.feet[kRight].spot.acceleration);
  balance.com = model.com().head<2>() + memory.lean - hauled.head<2>() / Square(balance.omega);

  const Vec2 sudden = shift - memory.lean;
  balance.capture_drift =
      balance.omega * (sudden - ClampLength(sudden, kHeldLean * balance.height));
  const Vec2 spin =
      Vec2(model.momentum()[1], -model.momentum()[0]) / (model.mass() * balance.height);
  balance.capture_point = balance.com +
                          (balance.velocity + gains.spin_share * spin) / balance.omega +
                          gains.anticipation * balance.capture_drift;

  // Footing is lost at once and regained slowly, so a tumbling body does not kick at every bounce.
  balance.runaway = Runaway(sensing, balance, stance.travel);
  balance.capturability = Capturability(sensing, balance);
  balance.balance_weight = std::min(
      balance.capturability, stance.balance_weight + sensing.dt / (kRegainTime * sensing.time));
  return balance;
}

bool Touches(const body::Body& body, const Foot& foot) {
  return foot.clearance < kTouchingShare * body.hip_height && std::abs(foot.pitch) < 0.5 * kPi;
}

}  // namespace thew::sense
