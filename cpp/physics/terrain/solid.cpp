#include "physics/terrain/solid.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <utility>

#include "base/errors.h"

namespace thew::physics {
namespace {

constexpr double kFurthestSolid = 1e4;   ///< m.
constexpr double kFastestSolid = 100.0;  ///< m/s.
constexpr double kSteepest = 0.05;       ///< Least vertical part of the normal that is reported.
constexpr double kWall = 1e-9;           ///< A normal with less of one is a wall's.
constexpr double kFieldBase = 0.2;       ///< m of solid under a field's base, or its lowest point.
constexpr double kSmallest = 1e-3;       ///< m.

void Check(const Solid& solid) {
  if (solid.lent) return;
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
  if (solid_.kind == Solid::Kind::kField)
    field_base_ = std::min(solid_.heights.minCoeff(), 0.0) - kFieldBase;
}

void IndexedSolid::IndexTriangles() {
  mesh_ = {solid_.vertices, solid_.triangles, Solid::kLeastHeadroom - solid_.origin.z()};
  Require(!mesh_.triangles.empty(), "a mesh needs a triangle that has an area");
  std::vector<Eigen::AlignedBox2d> outlines(mesh_.triangles.size());
  outline_.setEmpty();
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    for (const int corner : mesh_.triangles[i])
      outlines[i].extend(mesh_.vertices[corner].head<2>());
    if (mesh_.is_open()) {
      for (const Vec3& vertex : mesh_.shell[i].vertices) outlines[i].extend(vertex.head<2>());
    }
    outline_.extend(outlines[i]);
  }
  cells_.resize(std::size_t{kCells} * kCells);
  for (int i = 0; i < std::ssize(outlines); ++i) {
    const Eigen::Vector2i low = CellOf(outlines[i].min());
    const Eigen::Vector2i high = CellOf(outlines[i].max());
    for (int x = low.x(); x <= high.x(); ++x) {
      for (int y = low.y(); y <= high.y(); ++y) cells_[kCells * x + y].push_back(i);
    }
  }
}

Eigen::Vector2i IndexedSolid::CellOf(const Vec2& place) const {
  const Vec2 share = (place - outline_.min()).cwiseQuotient(outline_.sizes().cwiseMax(kSmallest));
  return (kCells * share).cast<int>().cwiseMin(kCells - 1);
}

const std::vector<int>& IndexedSolid::TrianglesNear(const Vec2& place) const {
  const Eigen::Vector2i cell = CellOf(place);
  return cells_[kCells * cell.x() + cell.y()];
}

bool IndexedSolid::IsOver(const Triangle& triangle, const Vec2& place) const {
  const double up = mesh_.Area(triangle).normalized().z();
  const auto outside = [&](int k) {
    const Vec2 from = mesh_.vertices[triangle[k]].head<2>();
    const Vec2 to = mesh_.vertices[triangle[(k + 1) % 3]].head<2>();
    return std::copysign(1.0, up) * thew::Cross(to - from, place - from) < -1e-12;
  };
  return std::abs(up) >= kWall && !outside(0) && !outside(1) && !outside(2);
}

Crossing IndexedSolid::Cross(const Vec3& point, double time) const {
  const Vec3 origin =
      solid_.route.moves() ? Vec3(solid_.origin + solid_.route.OffsetAt(time)) : solid_.origin;
  const Vec3 local = rotation_.transpose() * (point - origin);
  Crossing crossing;
  if (solid_.kind == Solid::Kind::kPrimitive) {
    crossing = CrossPrimitive(local);
  } else if (!outline_.contains(local.head<2>())) {
    return {};
  } else if (solid_.kind == Solid::Kind::kField) {
    crossing = CrossField(local);
  } else if (solid_.kind == Solid::Kind::kMesh) {
    crossing = mesh_.is_open() ? CrossShell(local) : CrossMesh(local);
  } else if (local.z() < -solid_.half_size.z()) {
    crossing.ceiling = -solid_.half_size.z();
  } else {
    crossing.floor = solid_.half_size.z();
  }
  crossing.normal.z() = std::max(crossing.normal.z(), kSteepest);
  return {.floor = crossing.floor + origin.z(),
          .normal = rotation_ * crossing.normal,
          .ceiling = crossing.ceiling + origin.z()};
}

Crossing IndexedSolid::CrossField(const Vec3& point) const {
  if (point.z() < field_base_) return {.ceiling = field_base_};
  const Matrix& heights = solid_.heights;
  const Plane plane = FieldPlane(outline_, Eigen::Vector2i(heights.rows() - 1, heights.cols() - 1),
                                 point.head<2>(), heights);
  return {.floor = plane.point.z(), .normal = plane.normal()};
}

Crossing IndexedSolid::CrossMesh(const Vec3& point) const {
  Crossing below;
  Crossing above{.floor = Crossing::kNever};
  for (const int index : TrianglesNear(point.head<2>())) {
    const Triangle& triangle = mesh_.triangles[index];
    if (!IsOver(triangle, point.head<2>())) continue;
    const Vec3 normal = mesh_.Area(triangle).normalized();
    const double level = point.z() + normal.dot(mesh_.vertices[triangle[0]] - point) / normal.z();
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

// Where parts lie on each other, a point in the lower one is under the top of the upper one.
Crossing IndexedSolid::CrossShell(const Vec3& point) const {
  constexpr double kHair = 1e-9;
  const Vec3 base(point.x(), point.y(), 0.0);
  Crossing crossing;
  for (double height = point.z();; height = crossing.floor + kHair) {
    crossing.ceiling = Crossing::kNever;
    for (const int index : TrianglesNear(point.head<2>())) {
      Crossing part{.floor = Crossing::kNever, .ceiling = -Crossing::kNever};
      for (const auto& [normal, offset] : mesh_.shell[index].faces) {
        const double room = offset - normal.dot(base);
        if (std::abs(normal.z()) < kWall) {
          if (room < -kHair) part.ceiling = Crossing::kNever;
        } else if (normal.z() < 0.0) {
          part.ceiling = std::max(part.ceiling, room / normal.z());
        } else if (room / normal.z() < part.floor) {
          part.floor = room / normal.z();
          part.normal = normal;
        }
      }
      if (part.ceiling > part.floor + kHair) continue;
      if (part.ceiling > height) {
        crossing.ceiling = std::min(crossing.ceiling, part.ceiling);
      } else if (part.floor > crossing.floor) {
        crossing.floor = part.floor;
        crossing.normal = part.normal;
      }
    }
    if (crossing.floor <= height) return crossing;
  }
}

Crossing IndexedSolid::CrossPrimitive(const Vec3& point) const {
  if (solid_.primitive == mjGEOM_PLANE) {
    const Vec3 normal = solid_.tilt.col(2);
    if (std::abs(normal.z()) < kSteepest) return {};
    const double level = -normal.head<2>().dot(point.head<2>()) / normal.z();
    return normal.z() > 0.0 ? Crossing{.floor = level, .normal = normal}
                            : Crossing{.ceiling = level};
  }
  const double reach = solid_.half_size.sum() + 1.0;
  const Vec3 centre = Vec3::Zero();
  const Mat3 rows = solid_.tilt.transpose();
  Vec3 normal;
  const auto from = [&](double sign) {
    const Vec3 start(point.x(), point.y(), sign * reach);
    const Vec3 way(0.0, 0.0, -sign);
    return mju_rayGeom(centre.data(), rows.data(), solid_.half_size.data(), start.data(),
                       way.data(), solid_.primitive, normal.data());
  };
  const double up = from(-1.0);
  if (up < 0.0) return {};
  if (point.z() < up - reach) return {.ceiling = up - reach};
  const double down = from(1.0);
  return down < 0.0 ? Crossing{} : Crossing{.floor = reach - down, .normal = normal};
}

std::vector<Vec3> IndexedSolid::Vertices() const {
  std::vector<Vec3> vertices = mesh_.vertices;
  const Matrix& heights = solid_.heights;
  for (int x = 0; x < heights.rows(); ++x) {
    for (int y = 0; y < heights.cols(); ++y) {
      const Vec2 share = Vec2(x, y).cwiseQuotient(Vec2(heights.rows() - 1, heights.cols() - 1));
      const Vec2 place = outline_.min() + share.cwiseProduct(outline_.sizes());
      vertices.emplace_back(place.x(), place.y(), heights(x, y));
    }
  }
  for (Vec3& vertex : vertices) vertex = solid_.origin + rotation_ * vertex;
  return vertices;
}

std::vector<std::array<Vec2, 2>> IndexedSolid::Rim() const {
  std::vector<std::array<Vec2, 2>> rim;
  rim.reserve(mesh_.rim.size());
  for (const auto& [from, to] : mesh_.rim)
    rim.push_back({mesh_.vertices[from].head<2>(), mesh_.vertices[to].head<2>()});
  for (const auto corner : {Eigen::AlignedBox2d::BottomRight, Eigen::AlignedBox2d::TopLeft}) {
    if (solid_.kind != Solid::Kind::kField) break;
    rim.push_back({outline_.min(), outline_.corner(corner)});
    rim.push_back({outline_.max(), outline_.corner(corner)});
  }
  for (std::array<Vec2, 2>& ends : rim) {
    for (Vec2& end : ends) end = solid_.origin.head<2>() + Rotate(solid_.yaw, end);
  }
  return rim;
}

bool IndexedSolid::Covers(const Vec2& place) const {
  const Vec2 local =
      (rotation_.transpose() * (Vec3(place.x(), place.y(), 0.0) - solid_.origin)).head<2>();
  if (!outline_.contains(local)) return false;
  return solid_.kind == Solid::Kind::kField ||
         std::ranges::any_of(TrianglesNear(local),
                             [&](int index) { return IsOver(mesh_.triangles[index], local); });
}

}  // namespace thew::physics
