#include "planning/shapes.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/names.h"

namespace thew::planning {
namespace {

using physics::Shape;

constexpr double kSmallest =
    0.6;  ///< Of a segment's thickest capsule: a nose or a thumb is left out.
constexpr double kSweepStep = 0.02;  ///< rad.
constexpr double kYielding = 0.001;  ///< m by which two parts may sink into each other.

std::vector<Capsule> CapsulesOf(const physics::Link& link) {
  std::vector<Capsule> capsules;
  for (const Shape& shape : link.shapes) {
    if (shape.kind == Shape::Kind::kCapsule)
      capsules.push_back({shape.from, shape.to, shape.radius});
  }
  const double thickest =
      capsules.empty() ? 0.0 : std::ranges::max(capsules, {}, &Capsule::radius).radius;
  if (capsules.size() > 2)
    std::erase_if(capsules,
                  [&](const Capsule& each) { return each.radius < kSmallest * thickest; });
  return capsules;
}

/// The corners of the rigid plates on a segment, as spheres with no radius.
std::vector<Capsule> PlateCorners(const body::Body& body, int segment) {
  std::vector<Capsule> corners;
  for (int i = 0; i < body.plate_count(); ++i) {
    const physics::Plate& plate = body.armour->plating.plates[i];
    if (plate.link != segment || plate.drapes || plate.moves) continue;
    for (const physics::Facet& facet : plate.facets) {
      for (const Vec3& corner : facet.corners) corners.push_back({corner, corner});
    }
  }
  return corners;
}

/// How far a segment's plates stand off from its flesh, on average, m.
double StandOff(const body::Body& body, int segment) {
  const std::vector<Capsule> flesh = CapsulesOf(body.skeleton.links[segment]);
  const std::vector<Capsule> corners = PlateCorners(body, segment);
  if (flesh.empty() || corners.empty()) return 0.0;
  double sum = 0.0;
  for (const Capsule& corner : corners) {
    double least = std::numeric_limits<double>::infinity();
    for (const Capsule& each : flesh) least = std::min(least, GapBetween(each, corner));
    sum += std::clamp(least, 0.0, 0.03);
  }
  return sum / static_cast<double>(corners.size());
}

Vec3 Corner(const Shape& box, int x, int y, int z) {
  return {x == 0 ? box.from.x() : box.to.x(), y == 0 ? box.from.y() : box.to.y(),
          z == 0 ? box.from.z() : box.to.z()};
}

}  // namespace

Frame FrameIn(const physics::Skeleton& skeleton, int segment, int ancestor) {
  Frame frame;
  for (int i = segment; i != ancestor; i = skeleton.links[i].parent)
    frame = Frame{skeleton.links[i].offset, skeleton.links[i].rotation.toRotationMatrix()} * frame;
  return frame;
}

std::vector<ContactSphere> SpheresOf(const body::Body& body, int segment) {
  const physics::Link& link = body.skeleton.links[segment];
  const bool is_foot = std::ranges::count(body.legs, segment, &body::Leg::foot) > 0;
  const bool is_toes = std::ranges::count(body.legs, segment, &body::Leg::toes) > 0;
  const double stand_off = StandOff(body, segment);
  std::vector<ContactSphere> spheres;
  if (is_foot || is_toes) {
    const Shape& box = link.shapes.front();
    for (const int y : {0, 1}) {
      // The toes' hinge is on the sole, where the foot's own corners are.
      if (is_foot) spheres.push_back({Corner(box, 0, y, 0), 0.0, true});
      spheres.push_back({Corner(box, 1, y, 0), 0.0, true});
      if (is_toes) spheres.push_back({Corner(box, 1, y, 1), 0.0, true});
      if (is_toes) spheres.push_back({Corner(box, 0, y, 0), 0.0, true});
    }
    if (is_foot)
      spheres.push_back({0.5 * (Corner(box, 0, 0, 1) + Corner(box, 0, 1, 1)), 0.0, true});
  } else if (link.aerofoil) {
    // A wing's feathers reach from its bone to their tips, which are at the root and at the end.
    for (const Shape* box : {&link.shapes[1], &link.shapes.back()}) {
      const bool outer = box == &link.shapes.back();
      const int y = (std::abs(box->to.y()) > std::abs(box->from.y())) == outer ? 1 : 0;
      spheres.push_back(
          {0.5 * (Corner(*box, 0, y, 0) + Corner(*box, 1, y, 0)), 0.5 * (box->to - box->from).x()});
    }
  }
  const std::vector<Capsule> capsules = CapsulesOf(link);
  for (std::size_t i = 0; i < capsules.size(); ++i) {
    const Capsule& capsule = capsules[i];
    // Of two in line, as on a limb, the thinner one's end in the middle adds nothing.
    const bool in_line = capsules.size() == 2 &&
                         std::abs(capsules[0].from.y() - capsules[1].from.y()) < 1e-9 &&
                         link.name != "head" && !link.name.starts_with("hand");
    spheres.push_back({capsule.from, capsule.radius + stand_off});
    if (i == 0 ? link.name != "head" : !in_line)
      spheres.push_back({capsule.to, capsule.radius + stand_off});
  }
  return spheres;
}

Outline OutlineOf(const body::Body& body, int segment) {
  const physics::Skeleton& skeleton = body.skeleton;
  if (skeleton.links[segment].aerofoil) return {CapsulesOf(skeleton.links[segment]).front()};
  std::vector<ContactSphere> spheres;
  for (int i = segment; i < skeleton.link_count(); ++i) {
    if (skeleton.WeldOf(i) != segment) continue;
    for (const ContactSphere& sphere : SpheresOf(body, i))
      spheres.push_back({FrameIn(skeleton, i, segment) * sphere.centre, sphere.radius});
  }
  // It fills their bounds, and its axis is the link's along which those are longest.
  Eigen::AlignedBox3d bounds;
  for (const ContactSphere& sphere : spheres) {
    bounds.extend(sphere.centre + Vec3::Constant(sphere.radius))
        .extend(sphere.centre - Vec3::Constant(sphere.radius));
  }
  std::array order{0, 1, 2};
  const Vec3 halves = 0.5 * bounds.sizes();
  std::ranges::sort(order, {}, [&](int k) { return std::pair(halves[k], k); });
  const auto beyond = [&](int k) -> Vec3 { return (halves[k] - halves[order[0]]) * Vec3::Unit(k); };
  const auto [thinnest, thickest] = std::ranges::minmax(spheres, {}, &ContactSphere::radius);
  const double taper = thinnest.radius > 0.0 ? 0.5 * (thickest.radius - thinnest.radius) : 0.0;
  const Vec3 half = beyond(order[2]);
  const double towards = std::copysign(1.0, half.dot(thickest.centre - thinnest.centre));
  return {{bounds.center() - half, bounds.center() + half, halves[order[0]] - taper},
          beyond(order[1]),
          towards * taper / (half.squaredNorm() + Square(thickest.radius)) * half};
}

double GapBetween(const Outline& first, const Outline& second) {
  double least = std::numeric_limits<double>::infinity();
  for (const double one : {-1.0, 0.0, 1.0}) {
    for (const double other : {-1.0, 0.0, 1.0}) {
      least = std::min(least, GapBetween(Frame{one * first.breadth} * first.capsule,
                                         Frame{other * second.breadth} * second.capsule));
    }
  }
  return least;
}

Vec2 TrueRange(const body::Body& body, int segment, int axis) {
  const physics::Skeleton& skeleton = body.skeleton;
  const physics::Link& link = skeleton.links[segment];
  const body::JointSpec& joint = body.joints[axis];
  Vec2 range(joint.min_angle, joint.max_angle);
  if (link.ball) return range;

  // What is in the way hangs from the same link, and is not the other limb of a pair.
  const int parent = skeleton.WeldOf(link.parent);
  const auto is_sided = [&](int i) {
    return Unsided(skeleton.links[i].name) != skeleton.links[i].name;
  };
  std::vector<Capsule> fixed;
  for (int other = 1; other < skeleton.link_count(); ++other) {
    if (other == segment || skeleton.links[other].axis_count == 0 ||
        skeleton.WeldOf(skeleton.links[other].parent) != parent ||
        (is_sided(other) && is_sided(segment)))
      continue;
    for (const auto& parts : {CapsulesOf(skeleton.links[other]), PlateCorners(body, other)}) {
      for (const Capsule& each : parts) fixed.push_back(FrameIn(skeleton, other, parent) * each);
    }
  }
  std::vector<Capsule> moving = CapsulesOf(link);
  for (Capsule& each : moving) each.radius += StandOff(body, segment);

  const auto least_gap = [&](double angle) {
    const Frame frame =
        FrameIn(skeleton, segment, parent) *
        Frame{.rotation = Turn(angle, skeleton.axes[axis].direction).toRotationMatrix()};
    double least = std::numeric_limits<double>::infinity();
    for (const Capsule& a : moving) {
      for (const Capsule& b : fixed) least = std::min(least, GapBetween(frame * a, b));
    }
    return least;
  };
  const double allowed = std::min(least_gap(joint.rest_angle), 0.0) - kYielding;
  for (const int end : {0, 1}) {
    const double inward = end == 0 ? kSweepStep : -kSweepStep;
    while ((joint.rest_angle - range[end]) / inward > 1.0 && least_gap(range[end]) < allowed)
      range[end] += inward;
  }
  return range;
}

}  // namespace thew::planning
