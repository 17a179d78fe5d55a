#include "control/threat.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kHarmless = 2.0;        ///< m/s.
constexpr double kStale = 0.8;           ///< s since a thing was seen.
constexpr double kFollowThrough = 1.25;  ///< The phase at which a stroke ends.
constexpr double kSoleRadius = 0.03;     ///< m.
constexpr double kSampling = 1.0 / 120.0;

// What is expected of a wielder. Lengths are shares of its stature.
constexpr double kArmReach = 0.33;   ///< From the chest to the hand.
constexpr double kWoundAngle = 2.2;  ///< rad from its target, where a cut starts.
constexpr double kThrustLength = 0.2;
constexpr double kLevelled = 0.35;     ///< rad from a target, within which a point threatens it.
constexpr double kBladeRadius = 0.02;  ///< m.

}  // namespace

Capsule Threat::At(double time) const {
  const double since = time + age;
  double phase = since;
  if (length > 0.0)
    phase = std::min(Square(std::max(1.0 + (time - due) / length, 0.0)), kFollowThrough);
  Frame frame{.origin = pivot + since * velocity + phase * slide};
  frame.origin.z() -= 0.5 * fall * Square(since);
  if (const double rate = turn.norm(); rate > 0.0) frame.rotation = Turn(rate * phase, turn / rate);
  return frame * arm;
}

Capsule Threat::During(double time, double dt) const {
  const double size = (arm.to - arm.from).norm();
  if (size > 4.0 * arm.radius + dt * velocity.norm()) return At(time + 0.5 * dt);
  const Capsule first = At(time);
  const Capsule last = At(time + dt);
  return {0.5 * (first.from + first.to), 0.5 * (last.from + last.to), arm.radius + 0.5 * size};
}

bool Threat::IsLive(double time) const {
  return length == 0.0 || (time > due - 0.5 * length &&
                           time < due + (std::sqrt(kFollowThrough) - 1.0) * length + kSampling);
}

Threats::Threats(const sense::Percept& percept, const body::Body& body, const Gains& gains) {
  for (const sense::Track& track : percept.vision.tracks()) {
    const double age = percept.vision.now() - track.time;
    if (track.kind == sense::Track::Kind::kCharacter || track.holder == percept.id || age > kStale)
      continue;
    if (track.holder != sense::Track::kNobody) {
      if (track.kind == sense::Track::Kind::kWeapon) ExpectStroke(percept, body, gains, track);
      continue;
    }
    const Capsule arm = Frame{.rotation = track.turn.toRotationMatrix()} * track.outline;
    const double swirl =
        std::max(track.spin.cross(arm.from).norm(), track.spin.cross(arm.to).norm());
    if (track.velocity.norm() + swirl + track.fall * age < kHarmless) continue;
    Add({.id = track.id,
         .age = age,
         .pivot = track.centre,
         .velocity = track.velocity,
         .fall = track.fall,
         .arm = arm,
         .turn = track.spin},
        percept.model.com());
  }
}

// Of too many, it keeps those whose paths come nearest.
void Threats::Add(const Threat& threat, const Vec3& body) {
  const Capsule path{threat.pivot, threat.pivot + (threat.age + kHorizon) * threat.velocity,
                     std::max(threat.arm.from.norm(), threat.arm.to.norm())};
  const double distance = GapBetween(path, {body, body});
  auto slot = count_;
  if (count_ < kMost) {
    ++count_;
  } else {
    slot = static_cast<int>(std::ranges::max_element(distances_) - distances_.begin());
    if (distances_[slot] <= distance) return;
  }
  threats_[slot] = threat;
  distances_[slot] = distance;
}

void Threats::ExpectStroke(const sense::Percept& percept, const body::Body& body,
                           const Gains& gains, const sense::Track& weapon) {
  const sense::Track* wielder = percept.vision.Find(weapon.holder);
  if (wielder == nullptr) return;
  const double age = percept.vision.now() - weapon.time;
  const double reach = kArmReach * wielder->size + weapon.size;
  const Vec3 pivot = wielder->centre + (weapon.time - wielder->time) * wielder->drift;
  const Vec3 tip = weapon.centre + weapon.Along(1.0) - pivot;
  const Vec3 tip_velocity = weapon.velocity + weapon.spin.cross(weapon.Along(1.0)) - wielder->drift;
  const Vec3 blade = weapon.turn * Vec3::UnitX();
  const Vec3 blade_rate = weapon.spin.cross(blade);

  for (const int link : {body.head, body.chest}) {
    const Vec3 aim = (percept.model.Centre(link) - pivot).normalized();
    const auto angle_of = [&](const Vec3& v) {
      return std::atan2(v.cross(aim).norm(), v.dot(aim));
    };
    Threat threat{.id = weapon.id, .age = age, .pivot = pivot, .velocity = wielder->drift};
    const Vec3 later = tip + gains.reading_lead * tip_velocity;
    if (std::max(angle_of(tip), angle_of(later)) > gains.reading_angle) {
      const double angle = angle_of(tip);
      const double rate = (angle_of(tip + kSampling * tip_velocity) - angle) / kSampling;
      const Vec3 axis = (angle > 1.0 ? tip : later).cross(aim).normalized();
      const Vec3 wound = Turn(-kWoundAngle, axis) * aim;
      const double winding =
          std::min(std::max(kWoundAngle - angle, 0.0) / std::max(rate, 1e-3), gains.reading_time);
      threat.length = gains.reading_time;
      threat.due = rate < -kHarmless ? angle / (0.5 * kWoundAngle / threat.length - rate) - age
                                     : std::max(winding + threat.length - age, 0.5 * threat.length);
      threat.arm = {kArmReach * wielder->size * wound, reach * wound, kBladeRadius};
      threat.turn = kWoundAngle * axis;
    } else if (angle_of(blade + gains.reading_lead * blade_rate) < kLevelled) {
      const double stroke = kThrustLength * wielder->size;
      threat.length = 0.5 * gains.reading_time;
      threat.due = std::max(1.3 * gains.reading_time - age, threat.length);
      threat.arm = {(reach - stroke - weapon.size) * aim, (reach - stroke) * aim, kBladeRadius};
      threat.slide = stroke / kFollowThrough * aim;
    } else {
      continue;
    }
    if (threat.due > 0.0) Add(threat, percept.model.com());
  }
}

CollisionProxy::CollisionProxy(const body::Body& body, const body::Dynamics& model)
    : bound_{model.com(), model.com()} {
  for (int link = 0; link < body.skeleton.link_count(); ++link) {
    if (body.IsWing(link)) continue;
    for (const physics::Shape& shape : body.skeleton.links[link].shapes) {
      if (count_ == kMostShapes) break;
      links_[count_] = link;
      const Capsule& placed = shapes_[count_++] =
          Frame{model.Pivot(link), model.Rotation(link)} *
          Capsule{shape.from, shape.to,
                  shape.kind == physics::Shape::Kind::kBox ? kSoleRadius : shape.radius};
      for (const Vec3& end : {placed.from, placed.to}) {
        bound_.from.z() = std::min(bound_.from.z(), end.z());
        bound_.to.z() = std::max(bound_.to.z(), end.z());
        bound_.radius =
            std::max(bound_.radius, (end - model.com()).head<2>().norm() + placed.radius);
      }
    }
  }
}

CollisionProxy::Nearest CollisionProxy::NearestTo(const Capsule& other, double within) const {
  Nearest nearest{.gap = within};
  if (GapBetween(bound_, other) >= within) return nearest;
  for (int shape = 0; shape < count_; ++shape) {
    if (const double gap = GapBetween(shapes_[shape], other); gap < nearest.gap)
      nearest = {gap, shape};
  }
  return nearest;
}

CollisionProxy CollisionProxy::Sunk(double drop) const {
  CollisionProxy sunk = *this;
  const double height = std::max(bound_.to.z() - bound_.from.z(), drop);
  for (Capsule& shape : std::span(sunk.shapes_).first(count_)) {
    for (Vec3* end : {&shape.from, &shape.to})
      end->z() -= drop * (end->z() - bound_.from.z()) / height;
  }
  return sunk;
}

std::optional<Passing> FirstPassing(const Threat& threat, const CollisionProxy& proxy,
                                    double margin, const Vec3& shift) {
  for (int sample = 0; sample * kSampling < Threats::kHorizon; ++sample) {
    const double time = sample * kSampling;
    if (!threat.IsLive(time)) continue;
    const Capsule blade = Frame{.origin = -shift} * threat.During(time, kSampling);
    const int shape = proxy.NearestTo(blade, margin).shape;
    if (shape >= 0) return Passing{time, NearestPoints(proxy.shapes()[shape], blade)[0] + shift};
  }
  return std::nullopt;
}

}  // namespace thew::control
