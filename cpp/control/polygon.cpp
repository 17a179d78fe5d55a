#include "control/polygon.h"

#include <algorithm>
#include <limits>

namespace thew {

// Gift wrapping: it needs no sort, and a NaN cannot take it out of bounds.
Polygon::Polygon(std::span<const Vec2> points) {
  if (points.empty()) return;
  const Vec2 first = *std::ranges::min_element(points, [](const Vec2& a, const Vec2& b) {
    return a.x() < b.x() || (a.x() == b.x() && a.y() < b.y());
  });
  Vec2 corner = first;
  while (count_ < kMostCorners) {
    corners_[count_++] = corner;
    Vec2 edge = Vec2::Zero();
    Vec2 next = corner;
    for (const Vec2& point : points) {
      const Vec2 to = point - corner;
      const double turn = Cross(edge, to);
      const bool in_line = std::abs(turn) <= 1e-12;
      if (in_line ? to.squaredNorm() > edge.squaredNorm() : turn < 0.0) {
        edge = to;
        next = point;
      }
    }
    if (next == first) break;
    corner = next;
  }
}

Vec2 Polygon::Nearest(const Vec2& point) const {
  return empty() || Contains(point) ? point : NearestOnRim(point);
}

double Polygon::SignedDistance(const Vec2& point) const {
  if (empty()) return std::numeric_limits<double>::infinity();
  return (Contains(point) ? -1.0 : 1.0) * (point - NearestOnRim(point)).norm();
}

Vec2 Polygon::NearestOnRim(const Vec2& point) const {
  Vec2 best = corners_[0];
  for (int i = 0; i < count_; ++i) {
    const Vec2 edge = corners_[(i + 1) % count_] - corners_[i];
    const double along = edge.dot(point - corners_[i]) / std::max(edge.squaredNorm(), 1e-18);
    const Vec2 candidate = corners_[i] + std::clamp(along, 0.0, 1.0) * edge;
    if ((candidate - point).squaredNorm() < (best - point).squaredNorm()) best = candidate;
  }
  return best;
}

bool Polygon::Contains(const Vec2& point) const {
  for (int i = 0; i < count_; ++i) {
    if (Cross(corners_[(i + 1) % count_] - corners_[i], point - corners_[i]) < 0.0) return false;
  }
  return count_ > 2;
}

}  // namespace thew
