#include "equipment/armour/hull.h"

#include <Eigen/LU>
#include <limits>

namespace thew::equipment {
namespace {

constexpr int kMostPasses = 32;
constexpr double kExact = 1e-7;  ///< m.

/// A point of the difference of two hulls, and the first hull's part in it.
struct Corner {
  Vec3 apart;
  Vec3 first;
};

struct Simplex {
  std::array<Corner, 4> corners;
  int count = 0;

  /// Takes in a corner, keeps the face that is nearest to the origin, and gives that nearest point.
  Corner Grow(const Corner& added) {
    Corner best = added;
    unsigned kept = 0;
    for (unsigned subset = 1; subset < 1U << static_cast<unsigned>(count); ++subset) {
      // The columns of the corners that are left out stay zero, and so get no weight.
      Mat3 edges = Mat3::Zero();
      Mat3 firsts = Mat3::Zero();
      for (int k = 0; k < count; ++k) {
        if (!Has(subset, k)) continue;
        edges.col(k) = corners[k].apart - added.apart;
        firsts.col(k) = corners[k].first - added.first;
      }
      Mat3 gram = edges.transpose() * edges;
      for (int k = 0; k < 3; ++k) gram(k, k) += Has(subset, k) ? 0.0 : 1.0;
      if (gram.determinant() <= 1e-14 * gram.diagonal().prod()) continue;
      const Vec3 weights = -gram.inverse() * (edges.transpose() * added.apart);
      if (weights.minCoeff() < 0.0 || weights.sum() > 1.0) continue;
      const Vec3 apart = added.apart + edges * weights;
      if (apart.squaredNorm() >= best.apart.squaredNorm()) continue;
      best = {apart, added.first + firsts * weights};
      kept = subset;
    }
    int next = 0;
    for (int k = 0; k < count; ++k) {
      if (Has(kept, k)) corners[next++] = corners[k];
    }
    corners[next] = added;
    count = next + 1;
    return best;
  }

  static bool Has(unsigned subset, int k) { return (subset >> static_cast<unsigned>(k) & 1U) != 0; }
};

const Vec3& Furthest(const Hull& hull, const Vec3& way) {
  return *std::max_element(hull.points.begin(), hull.points.begin() + hull.count,
                           [&](const Vec3& a, const Vec3& b) { return a.dot(way) < b.dot(way); });
}

Capsule BoundOf(const Hull& hull, const Vec3& from, const Vec3& to) {
  Capsule bound{from, to};
  double radius = 0.0;
  for (const Vec3& point : hull.points)
    radius = std::max(radius, GapBetween(bound, {point, point}));
  bound.radius = radius;
  return bound;
}

}  // namespace

Hull::Hull(const physics::Shape& shape)
    : radius(shape.radius), bound{shape.from, shape.to, shape.radius} {
  if (shape.kind == physics::Shape::Kind::kCapsule) {
    points.fill(shape.from);
    points[1] = shape.to;
    count = 2;
    return;
  }
  for (const Vec3& x : {shape.from, shape.to}) {
    for (const Vec3& y : {shape.from, shape.to}) {
      for (const Vec3& z : {shape.from, shape.to}) points[count++] = {x.x(), y.y(), z.z()};
    }
  }
  const Vec3 middle = 0.5 * (shape.from + shape.to);
  bound = BoundOf(*this, middle, middle);
}

Hull::Hull(const physics::Facet& facet, double thickness, double dent) {
  const Vec3 inward = -facet.Area().normalized();
  for (const Vec3& corner : facet.corners) {
    for (const double depth : {dent, dent + thickness}) points[count++] = corner + depth * inward;
  }
  const Capsule along =
      BoundOf(*this, 0.5 * (points[0] + points[2]), 0.5 * (points[4] + points[6]));
  const Capsule across =
      BoundOf(*this, 0.5 * (points[0] + points[6]), 0.5 * (points[2] + points[4]));
  bound = along.radius < across.radius ? along : across;
}

// Gilbert, Johnson and Keerthi's method.
Nearness Between(const Hull& first, const Hull& second, const Frame& frame, double most) {
  const double radii = first.radius + second.radius;
  Simplex simplex;
  Corner nearest = simplex.Grow({first.points[0] - frame * second.points[0], first.points[0]});
  double distance = nearest.apart.norm();
  for (int pass = 0; pass < kMostPasses && distance > kExact && simplex.count < 4; ++pass) {
    const Vec3 way = nearest.apart / distance;
    const Vec3& own = Furthest(first, -way);
    const Vec3 apart = own - frame * Furthest(second, frame.rotation.transpose() * way);
    const double least = apart.dot(way);
    if (least - radii >= most) return {.gap = most};
    if (distance - least < kExact) break;
    const Corner next = simplex.Grow({apart, own});
    if (next.apart.norm() >= distance) break;
    nearest = next;
    distance = next.apart.norm();
  }
  if (distance <= kExact || simplex.count == 4) return {-radii, nearest.first};
  const double inward = std::min(first.radius, distance) / distance;
  return {std::min(distance - radii, most), nearest.first - inward * nearest.apart};
}

}  // namespace thew::equipment
