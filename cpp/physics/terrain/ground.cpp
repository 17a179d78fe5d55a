#include "physics/terrain/ground.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace thew::physics {
namespace {

/// m to the rim of each ring of tiles. Contacts with a very large box are less exact.
constexpr auto kReaches = std::to_array({3e3, 1e5, 1e7});
constexpr double kTileDepth = 2.0;       ///< m.
constexpr double kNarrowestTile = 1e-6;  ///< m.
constexpr double kSliver = 1e-4;         ///< m. MuJoCo cannot make a hull of anything thinner.

using Rectangle = Eigen::AlignedBox2d;
using Outline = std::vector<Vec2>;  ///< Convex, and anticlockwise.

/// The part of an outline that is to the left of a line.
Outline LeftOf(const Outline& outline, const Vec2& from, const Vec2& to) {
  Outline part;
  const Vec2 along = (to - from).normalized();
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2& a = outline[i];
    const Vec2& b = outline[(i + 1) % outline.size()];
    const double side_a = Cross(along, a - from);
    const double side_b = Cross(along, b - from);
    if (side_a >= 0.0) part.push_back(a);
    if (side_a * side_b < 0.0) part.emplace_back(a + side_a / (side_a - side_b) * (b - a));
  }
  return part;
}

bool PassesThrough(const Outline& outline, const Vec2& from, const Vec2& to) {
  double enters = 0.0;
  double leaves = 1.0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 side = outline[(i + 1) % outline.size()] - outline[i];
    if (side.norm() < kNarrowestTile) continue;
    const double first = Cross(side.normalized(), from - outline[i]) - kSliver;
    const double last = Cross(side.normalized(), to - outline[i]) - kSliver;
    if (first < 0.0 && last < 0.0) return false;
    if (first < 0.0) enters = std::max(enters, first / (first - last));
    if (last < 0.0) leaves = std::min(leaves, first / (first - last));
  }
  return enters < leaves;
}

/// Pieces of a rectangle, each of which is all in a pit or all outside.
std::vector<Outline> SplitAtRims(const Rectangle& area, const std::vector<Pit>& pits) {
  std::vector<Outline> pieces{{area.min(), area.corner(Rectangle::BottomRight), area.max(),
                               area.corner(Rectangle::TopLeft)}};
  for (const Pit& pit : pits) {
    for (const auto& [from, to] : pit.rim) {
      if ((to - from).norm() < kNarrowestTile) continue;
      for (std::size_t i = 0, count = pieces.size(); i < count; ++i) {
        if (!PassesThrough(pieces[i], from, to)) continue;
        pieces.push_back(LeftOf(pieces[i], to, from));
        pieces[i] = LeftOf(pieces[i], from, to);
      }
    }
  }
  return pieces;
}

class Tiler {
 public:
  explicit Tiler(const Terrain& terrain) : terrain_(terrain) {
    for (const Pit& pit : terrain.pits()) {
      const double rise = std::tan(terrain.slope());
      const double top = std::max(rise * pit.bounds.min().x(), rise * pit.bounds.max().x());
      depth_ = std::max(depth_, top - pit.bottom + kTileDepth);
    }
    for (const GroundPatch& patch : terrain.patches()) marked_.push_back(patch.outline);
    // A tile that lies on a slope has leaning sides, which must not lean into a pit.
    const Vec2 margin = Vec2::Constant(depth_ * std::abs(std::tan(terrain.slope())));
    for (const Pit& pit : terrain.pits())
      marked_.emplace_back(pit.bounds.min() - margin, pit.bounds.max() + margin);
  }

  std::vector<Tile> Lay() && {
    double reach = kReaches[0];
    for (const Rectangle& each : marked_) {
      const double furthest = each.min().cwiseAbs().cwiseMax(each.max().cwiseAbs()).maxCoeff();
      if (furthest >= reach) reach = std::min(2.0 * furthest, kReaches.back());
    }
    LayMiddle(reach);
    for (const double next : kReaches) {
      if (next <= reach) continue;
      for (const double sign : {-1.0, 1.0}) {
        AddBox(Rectangle(Vec2(sign * reach, -next)).extend(Vec2(sign * next, next)));
        AddBox(Rectangle(Vec2(-reach, sign * reach)).extend(Vec2(reach, sign * next)));
      }
      reach = next;
    }
    for (const Pit& pit : terrain_.pits()) {
      const Vec2 half = 0.5 * pit.bounds.sizes();
      const Vec2 middle = pit.bounds.center();
      tiles_.push_back({.centre = {middle.x(), middle.y(), pit.bottom - 0.5 * kTileDepth},
                        .half_size = {half.x(), half.y(), 0.5 * kTileDepth}});
    }
    return std::move(tiles_);
  }

 private:
  void LayMiddle(double reach) {
    const auto edges = [&](int axis, const auto& counts) {
      std::set<double> found{-reach, reach};
      for (const Rectangle& each : marked_) {
        if (!counts(each)) continue;
        for (const double edge : {each.min()[axis], each.max()[axis]})
          found.insert(std::clamp(edge, -reach, reach));
      }
      return std::vector(found.begin(), found.end());
    };
    const std::vector<double> xs = edges(0, [](const Rectangle&) { return true; });
    for (std::size_t i = 1; i < xs.size(); ++i) {
      const double x = std::midpoint(xs[i - 1], xs[i]);
      const std::vector<double> ys =
          edges(1, [&](const Rectangle& each) { return each.min().x() < x && x < each.max().x(); });
      for (std::size_t k = 1; k < ys.size(); ++k)
        AddCell({Vec2(xs[i - 1], ys[k - 1]), Vec2(xs[i], ys[k])});
    }
  }

  void AddCell(const Rectangle& cell) {
    const auto holds_cell = [&](const Rectangle& each) { return each.contains(cell.center()); };
    const auto by_pits = std::span(marked_).last(terrain_.pits().size());
    if (std::ranges::none_of(by_pits, holds_cell)) return AddBox(cell);
    if (cell.sizes().minCoeff() < kSliver) return;
    const std::vector<Outline> pieces = SplitAtRims(cell, terrain_.pits());
    for (const Outline& piece : pieces) {
      const Vec2 middle = std::accumulate(piece.begin(), piece.end(), Vec2::Zero().eval()) /
                          static_cast<double>(piece.size());
      if (terrain_.PitAt(middle) != nullptr) continue;
      if (pieces.size() == 1 && terrain_.slope() == 0.0) return AddBox(cell);
      Tile& tile = tiles_.emplace_back(
          Tile{.surface = terrain_.SurfaceAt(middle), .centre = {middle.x(), middle.y(), 0.0}});
      for (const Vec2& corner : piece) {
        const Vec3 top = terrain_.ground().PointAt(corner) - tile.centre;
        tile.vertices.insert(tile.vertices.end(), {top, top - depth_ * Vec3::UnitZ()});
      }
    }
  }

  void AddBox(const Rectangle& area) {
    const Quat tilt = Turn(-terrain_.slope(), Vec3::UnitY());
    const double stretch = 1.0 / std::cos(terrain_.slope());
    const Vec2 middle(std::midpoint(area.min().x(), area.max().x()),
                      std::midpoint(area.min().y(), area.max().y()));
    const Vec3 size(stretch * area.sizes().x(), area.sizes().y(), depth_);
    if (size.minCoeff() < kNarrowestTile) return;
    tiles_.push_back({.surface = terrain_.SurfaceAt(middle),
                      .centre = tilt * Vec3(stretch * middle.x(), middle.y(), -0.5 * depth_),
                      .rotation = tilt,
                      .half_size = 0.5 * size});
  }

  const Terrain& terrain_;
  double depth_ = kTileDepth;
  std::vector<Rectangle> marked_;  ///< Each patch, then the surroundings of each pit.
  std::vector<Tile> tiles_;
};

}  // namespace

std::vector<Tile> TilesOf(const Terrain& terrain) {
  if (terrain.patches().empty() && terrain.pits().empty()) return {};
  return Tiler(terrain).Lay();
}

}  // namespace thew::physics
