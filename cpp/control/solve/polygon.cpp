#include "control/solve/polygon.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace thew::control {

// Andrew's monotone chain, on a grid of micrometres. Feet side by side have corners that are in
// line but for rounding, and on the grid every turn is judged exactly.
Polygon::Polygon(std::span<const Vec2> points) {
  constexpr double kGrid = 1e-6;
  std::array<Vec2, kMostCorners> grid;
  int size = 0;
  for (const Vec2& point : points) {
    const Vec2 cell = ((point - points[0]) / kGrid).array().round();
    if (!cell.allFinite()) return;
    int slot = size++;
    for (; slot > 0 &&
           std::pair(cell.x(), cell.y()) < std::pair(grid[slot - 1].x(), grid[slot - 1].y());
         --slot) {
      grid[slot] = grid[slot - 1];
    }
    grid[slot] = cell;
  }

  // The lower chain from left to right, then the upper one back. Each ends where the other begins.
  for (int pass = 0; pass < 2 && size > 0; ++pass) {
    std::array<Vec2, kMostCorners> chain;
    int length = 0;
    for (int i = 0; i < size; ++i) {
      const Vec2& next = grid[pass == 0 ? i : size - 1 - i];
      while (length >= 2 &&
             Cross(chain[length - 1] - chain[length - 2], next - chain[length - 2]) <= 0.0)
        --length;
      chain[length++] = next;
    }
    for (int i = 0; i < std::max(length - 1, 1) && count_ < kMostCorners; ++i) {
      corners_[count_++] = points[0] + kGrid * chain[i];
    }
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

}  // namespace thew::control
