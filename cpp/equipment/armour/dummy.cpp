#include "equipment/armour/dummy.h"

#include <utility>

#include "body/joints.h"

namespace thew::equipment {
namespace {

constexpr double kNeutralArm = 0.45;  ///< rad.
constexpr double kNeutralLeg = 0.1;
constexpr double kLookedAhead = 0.01;  ///< m: a gap beyond this is not worth measuring.

}  // namespace

void SpreadArm(const body::Body& body, int side, double spread, Vector& angles) {
  const body::Arm& arm = body.arms[side];
  angles.segment<3>(arm.shoulder_axis) = body::BallAngles(
      body, arm.upper_arm, Turn(SideSign(side) * spread, Vec3::UnitX()) * arm.hanging);
}

Vector NeutralAngles(const body::Body& body) {
  Vector angles = body::RestAngles(body);
  for (const int side : {kLeft, kRight}) {
    SpreadArm(body, side, kNeutralArm, angles);
    angles[body.legs[side].hip_abduct] = kNeutralLeg;
  }
  return angles;
}

void Dummy::Part::Bound() {
  Eigen::AlignedBox3d box;
  for (const Hull& hull : hulls) {
    for (const Vec3& point : std::span(hull.points).first(hull.count)) box.extend(point);
  }
  centre = box.isEmpty() ? Vec3::Zero() : Vec3(box.center());
  radius = 0.0;
  for (const Hull& hull : hulls) {
    for (const Vec3& point : std::span(hull.points).first(hull.count))
      radius = std::max(radius, (point - centre).norm() + hull.radius);
  }
}

Dummy::Dummy(const body::Body& body, const physics::PlateModel& plating)
    : body_(&body),
      plating_(&plating),
      model_(body.skeleton),
      rivets_(physics::PlateState(plating).rivets) {
  // Parts with the same number here are fixed to each other.
  std::vector<int> welds;
  for (const physics::Link& link : body.skeleton.links) {
    welds.push_back(body.skeleton.WeldOf(part_count()));
    Part& part = parts_.emplace_back();
    for (const physics::Shape& shape : link.shapes) part.hulls.emplace_back(shape);
    part.Bound();
  }
  for (const physics::Plate& plate : plating.plates) {
    const int carrier = plate.parent >= 0 ? link_count() + plate.parent : plate.link;
    welds.push_back(plate.rivets.empty() ? welds[carrier] : part_count());
    parts_.emplace_back();
    if (!plate.drapes) Reshape(part_count() - link_count() - 1, plate.facets);
  }
  for (int second = 1; second < part_count(); ++second) {
    for (int first = 0; first < second; ++first) {
      const bool joined = second < link_count() && body.skeleton.AreJoined(first, second);
      if (!joined && welds[first] != welds[second]) pairs_.push_back({first, second});
    }
  }
  Pose(NeutralAngles(body));
}

void Dummy::Reshape(int plate, std::span<const physics::Facet> facets,
                    std::span<const double> dents) {
  Part& part = parts_[link_count() + plate];
  part.hulls.assign(facets.size(), Hull());
  for (std::size_t i = 0; i < facets.size(); ++i) {
    if (facets[i].Area().isZero(0.0)) continue;
    part.hulls[i] =
        Hull(facets[i], plating_->plates[plate].thickness, dents.empty() ? 0.0 : dents[i]);
  }
  part.Bound();
}

void Dummy::Pose(const Vector& angles) {
  plating_->Follow(angles, rivets_);
  Pose(body::MotionAt(*body_, angles), rivets_);
}

void Dummy::Pose(const physics::Motion& motion, const physics::Motion& rivets) {
  model_.Move(motion);
  for (int part = 0; part < part_count(); ++part) {
    Frame& frame = parts_[part].frame;
    frame = {model_.Pivot(LinkOf(part)), model_.Rotation(LinkOf(part))};
    if (part >= link_count()) frame = frame * plating_->Place(part - link_count(), rivets).frame;
  }
}

Frame Dummy::Relative(const physics::PartPair& pair) const {
  const Frame& first = parts_[pair[0]].frame;
  const Frame& second = parts_[pair[1]].frame;
  return {first.Local(second.origin), first.rotation.transpose() * second.rotation};
}

double Dummy::Travel(const physics::PartPair& pair, const Frame& before) const {
  const Frame now = Relative(pair);
  const Part& part = parts_[pair[1]];
  return (now * part.centre - before * part.centre).norm() +
         part.radius * (now.rotation - before.rotation).norm() / std::numbers::sqrt2;
}

std::optional<Dummy::Touch> Dummy::Nearest(const physics::PartPair& pair, double most) const {
  const Part& first = parts_[pair[0]];
  const Part& second = parts_[pair[1]];
  const double apart = (first.frame * first.centre - second.frame * second.centre).norm();
  if (apart - first.radius - second.radius >= most) return std::nullopt;
  const Frame frame = Relative(pair);
  std::optional<Touch> touch;
  for (int k = 0; k < std::ssize(second.hulls); ++k) {
    const Capsule bound = frame * second.hulls[k].bound;
    if (second.hulls[k].count == 0 ||
        GapBetween(bound, {first.centre, first.centre, first.radius}) >= most)
      continue;
    for (int i = 0; i < std::ssize(first.hulls); ++i) {
      if (first.hulls[i].count == 0 || GapBetween(first.hulls[i].bound, bound) >= most) continue;
      const Nearness nearness = Between(first.hulls[i], second.hulls[k], frame, most);
      if (nearness.gap >= most) continue;
      most = nearness.gap;
      touch = {most, {i, k}, nearness.point};
    }
  }
  return touch;
}

double Dummy::GapTo(int part, const Vec3& point, double most) const {
  const Hull dot(physics::Shape{.from = point, .to = point});
  for (const Hull& hull : parts_[part].hulls) {
    if (hull.count > 0) most = Between(hull, dot, {}, most).gap;
  }
  return most;
}

// A pair is measured again only when it has moved far enough to have closed its last gap.
std::optional<Dummy::Block> Dummy::FirstBlock(const Matrix& poses, bool plates) {
  struct Watch {
    physics::PartPair pair;
    Frame frame;
    double gap = -1.0;
  };
  if (poses.rows() == 0) return std::nullopt;
  std::vector<Watch> watches;
  Pose(poses.row(0));
  for (const physics::PartPair& pair : pairs_) {
    if (pair[1] < link_count() ? !Nearest(pair, 0.0) : plates)
      watches.push_back({.pair = pair, .frame = Relative(pair)});
  }
  std::vector<bool> moved(parts_.size(), true);
  std::vector<Frame> frames(parts_.size());
  for (int pose = 0; pose < poses.rows(); ++pose) {
    Pose(poses.row(pose));
    for (int part = 0; part < part_count(); ++part) {
      const Frame before = std::exchange(frames[part], parts_[part].frame);
      moved[part] = pose == 0 || before.origin != frames[part].origin ||
                    before.rotation != frames[part].rotation;
    }
    for (Watch& watch : watches) {
      const auto [a, b] = watch.pair;
      if (!moved[a] && !moved[b]) continue;
      const double apart = (frames[a] * parts_[a].centre - frames[b] * parts_[b].centre).norm();
      if (apart > parts_[a].radius + parts_[b].radius ||
          Travel(watch.pair, watch.frame) < watch.gap)
        continue;
      const std::optional<Touch> touch = Nearest(watch.pair, kLookedAhead);
      watch.gap = touch ? touch->gap : kLookedAhead;
      watch.frame = Relative(watch.pair);
      if (watch.gap <= 0.0) return Block{pose, watch.pair};
    }
  }
  return std::nullopt;
}

}  // namespace thew::equipment
