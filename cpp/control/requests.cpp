#include "control/requests.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace thew::control {
namespace {

/// Grants a claim. @returns the priority of the one that holds.
template <class Field>
Priority Grant(std::span<const Requests> all, const Field& field, Requests& granted) {
  Priority best = Priority::kFallback;
  for (const Requests& one : all) {
    if (!field(one) || (field(granted) && one.priority <= best)) continue;
    field(granted) = field(one);
    best = one.priority;
  }
  return best;
}

void Accumulate(const Requests& one, Requests& sum) {
  sum.lean.crouch = std::max(sum.lean.crouch, one.lean.crouch);
  sum.lean.lean_forward += one.lean.lean_forward;
  sum.lean.lean_left += one.lean.lean_left;
  sum.lean.twist += one.lean.twist;
  sum.drift += one.drift;
  sum.wind_up += one.wind_up;
  for (int i = 0; i < kRegimeCount; ++i) sum.regimes[i] = std::max(sum.regimes[i], one.regimes[i]);
  for (const auto field : {&Requests::freedom, &Requests::vigour, &Requests::top_speed})
    sum.*field = std::max(sum.*field, one.*field);
  if (one.speed_cap.speed < sum.speed_cap.speed) sum.speed_cap = one.speed_cap;
  for (const int side : {kLeft, kRight}) {
    sum.free_legs[side] |= one.free_legs[side];
    sum.free_weapons[side] |= one.free_weapons[side];
  }
  for (const auto field : {&Requests::rises, &Requests::rooted, &Requests::stoops, &Requests::wards,
                           &Requests::turns_to_seek, &Requests::glances_to_seek})
    sum.*field |= one.*field;
}

}  // namespace

Requests Arbitrate(std::span<const Requests> all) {
  Requests granted;
  const auto grant = [&](auto member) { return Grant(all, std::mem_fn(member), granted); };
  granted.velocity_priority = grant(&Requests::velocity);
  const Priority turn = grant(&Requests::turn);
  const Priority face = grant(&Requests::face);
  std::apply([&](auto... members) { (grant(members), ...); },
             std::tuple(&Requests::gaze, &Requests::posture, &Requests::footstep, &Requests::jump,
                        &Requests::support, &Requests::handover, &Requests::airborne,
                        &Requests::evasion, &Requests::stroke, &Requests::follow_through,
                        &Requests::guard, &Requests::press, &Requests::drive));
  for (const int side : {kLeft, kRight})
    Grant(all, [side](auto& one) -> auto& { return one.hands[side]; }, granted);
  for (const Requests& one : all) Accumulate(one, granted);

  if (granted.turn && turn > face) granted.face.reset();
  if (granted.drive) granted.jump.reset();
  if (granted.stroke) granted.press.reset();
  return granted;
}

void TrunkPose::Visit(Archive& archive) {
  archive.Field("crouch", crouch);
  archive.Field("lean_forward", lean_forward);
  archive.Field("lean_left", lean_left);
  archive.Field("twist", twist);
}

void FootPlacement::Visit(Archive& archive) {
  archive.Integer("side", side, kLeft, kRight);
  archive.Field("place", place);
  archive.Field("yaw", yaw);
  archive.Field("duration", duration);
}

void Airborne::Visit(Archive& archive) {
  archive.Field("carried", carried);
  archive.Field("aloft", aloft);
  archive.Field("steadying", steadying);
}

void Stroke::Visit(Archive& archive) {
  archive.Choice("kind", kind, Kind::kThrow);
  archive.Integer("hand", hand, kLeft, kRight);
  archive.Field("side", side);
  archive.Field("effort", effort);
  archive.Field("elapsed", elapsed);
  archive.Field("loosed", loosed);
  archive.Field("closing", closing);
  archive.Field("progress", progress);
  archive.Field("speed", speed);
  archive.Field("blocked", blocked);
  archive.Field("due", due);
  archive.Field("target", target);
  archive.Field("target_velocity", target_velocity);
}

void Pressing::Visit(Archive& archive) { archive.Field("steady", steady); }

void Requests::Visit(Archive& archive) {
  archive.Field("velocity", velocity);
  archive.Choice("velocity_priority", velocity_priority, Priority::kUrgent);
  archive.Group("airborne", airborne);
  archive.Group("evasion", evasion);
  archive.Group("stroke", stroke);
  archive.Group("press", press);
  archive.Field("regimes", regimes);
  archive.Field("rises", rises);
}

}  // namespace thew::control
