#include "physics/solid.h"

#include <algorithm>
#include <utility>

#include "physics/errors.h"

namespace thew {
namespace {

constexpr double kFurthestSolid = 1e4;   ///< m.
constexpr double kFastestSolid = 100.0;  ///< m/s.
constexpr double kSteepest = 0.05;       ///< Least vertical part of a normal that is not a wall's.
constexpr double kSmallest = 1e-3;       ///< m.

void Check(const Solid& solid) {
  const auto sane = [](const auto& values) {
    return (values.array().abs() <= kFurthestSolid).all();
  };
  Require(sane(solid.origin) && sane(solid.half_size) && sane(solid.heights) &&
              std::ranges::all_of(solid.vertices, sane) && std::isfinite(solid.yaw),
          "it must lie within ", kFurthestSolid, " m of the origin");
  const Route& route = solid.route;
  Require(route.period > 0.0 &&
              route.velocity.norm() + kPi * route.travel.norm() / route.period <= kFastestSolid,
          "it needs a period above zero, and a speed of at most ", kFastestSolid, " m/s");
  if (solid.kind == Solid::Kind::kMesh) {
    Require(!solid.triangles.empty() && std::ssize(solid.triangles) <= Solid::kMostTriangles,
            "a mesh needs 1 to ", Solid::kMostTriangles, " triangles, not ",
            solid.triangles.size());
    for (const Triangle& triangle : solid.triangles) {
      for (const int corner : triangle) {
        Require(corner >= 0 && corner < std::ssize(solid.vertices), "there is no vertex ", corner);
      }
    }
    return;
  }
  const bool field = solid.kind == Solid::Kind::kField;
  Require(2.0 * solid.half_size.head(field ? 2 : 3).minCoeff() >= kSmallest,
          "each size must be at least ", kSmallest, " m");
  Require(!field || (std::min(solid.heights.rows(), solid.heights.cols()) >= 2 &&
                     solid.heights.size() <= Solid::kMostHeights),
          "a field needs from 2 by 2 to ", Solid::kMostHeights, " heights");
}

}  // namespace

IndexedSolid::IndexedSolid(Solid solid)
    : solid_(std::move(solid)),
      rotation_(Turn(solid_.yaw, Vec3::UnitZ())),
      outline_(-solid_.half_size.head<2>(), solid_.half_size.head<2>()) {
  Check(solid_);
  if (solid_.kind == Solid::Kind::kMesh) IndexTriangles();
}

void IndexedSolid::IndexTriangles() {
  outline_.setEmpty();
  for (const Vec3& vertex : solid_.vertices) outline_.extend(vertex.head<2>());
  cells_.resize(std::size_t{kCells} * kCells);
  for (int i = 0; i < std::ssize(solid_.triangles); ++i) {
    Eigen::AlignedBox2i span;
    for (const int corner : solid_.triangles[i]) {
      span.extend(CellOf(solid_.vertices[corner].head<2>()));
    }
    for (int x = span.min().x(); x <= span.max().x(); ++x) {
      for (int y = span.min().y(); y <= span.max().y(); ++y) cells_[kCells * x + y].push_back(i);
    }
  }
}

Eigen::Vector2i IndexedSolid::CellOf(const Vec2& place) const {
  const Vec2 share = (place - outline_.min()).cwiseQuotient(outline_.sizes().cwiseMax(kSmallest));
  return (kCells * share).cast<int>().cwiseMin(kCells - 1);
}

Crossing IndexedSolid::Cross(const Vec3& point, double time) const {
  const Vec3 origin =
      solid_.route.moves() ? Vec3(solid_.origin + solid_.route.OffsetAt(time)) : solid_.origin;
  const Vec3 local = rotation_.transpose() * (point - origin);
  if (!outline_.contains(local.head<2>())) return {};
  Crossing crossing;
  if (solid_.kind == Solid::Kind::kField) {
    crossing = CrossField(local);
  } else if (solid_.kind == Solid::Kind::kMesh) {
    crossing = CrossMesh(local);
  } else if (local.z() < -solid_.half_size.z()) {
    crossing.ceiling = -solid_.half_size.z();
  } else {
    crossing.floor = solid_.half_size.z();
  }
  return {.floor = crossing.floor + origin.z(),
          .normal = rotation_ * crossing.normal,
          .ceiling = crossing.ceiling + origin.z()};
}

Crossing IndexedSolid::CrossField(const Vec3& point) const {
  const Matrix& heights = solid_.heights;
  const Vec2 cells(heights.rows() - 1, heights.cols() - 1);
  const Vec2 spacing = outline_.sizes().cwiseQuotient(cells);
  const Vec2 place = (point.head<2>() - outline_.min()).cwiseQuotient(spacing);
  const Vec2 cell = place.array().floor().min(cells.array() - 1.0);
  const Vec2 within = place - cell;
  const Eigen::Matrix2d corners =
      heights.block<2, 2>(static_cast<int>(cell.x()), static_cast<int>(cell.y()));
  const Vec2 along_x(1.0 - within.x(), within.x());
  const Vec2 along_y(1.0 - within.y(), within.y());
  const Vec2 change(-1.0, 1.0);
  return {.floor = along_x.dot(corners * along_y),
          .normal = Vec3(-change.dot(corners * along_y) / spacing.x(),
                         -along_x.dot(corners * change) / spacing.y(), 1.0)
                        .normalized()};
}

Crossing IndexedSolid::CrossMesh(const Vec3& point) const {
  Crossing below;
  Crossing above{.floor = Crossing::kNever};
  const Vec2 place = point.head<2>();
  const Eigen::Vector2i cell = CellOf(place);
  for (const int index : cells_[kCells * cell.x() + cell.y()]) {
    const Triangle& triangle = solid_.triangles[index];
    const auto corner = [&](int k) -> const Vec3& { return solid_.vertices[triangle[k % 3]]; };
    const Vec3 normal = (corner(1) - corner(0)).cross(corner(2) - corner(0)).normalized();
    const auto outside = [&](int k) {
      return normal.z() *
                 thew::Cross((corner(k + 1) - corner(k)).head<2>(), place - corner(k).head<2>()) <
             -1e-12;
    };
    if (std::abs(normal.z()) < kSteepest || outside(0) || outside(1) || outside(2)) continue;
    const double level = point.z() + normal.dot(corner(0) - point) / normal.z();
    if (normal.z() < 0.0) {
      if (level > point.z()) below.ceiling = std::min(below.ceiling, level);
    } else if (level > point.z()) {
      if (level < above.floor) above = {.floor = level, .normal = normal};
    } else if (level > below.floor) {
      below.floor = level;
      below.normal = normal;
    }
  }
  return above.floor < below.ceiling ? above : below;
}

}  // namespace thew
