#include "physics/terrain/mesh.h"

#include <algorithm>
#include <map>
#include <utility>

namespace thew::physics {
namespace {

constexpr double kShellThickness = 0.1;  ///< m.
constexpr double kThinnestShell = 1e-3;  ///< m.
constexpr double kSmallestArea = 1e-7;   ///< m².
constexpr double kFlush = 1e-6;          ///< m within which a point is on a plane.

using Edge = std::array<int, 2>;
using EdgeMap = std::map<Edge, std::vector<int>>;

Edge EdgeOf(const Triangle& triangle, int k) { return {triangle[k], triangle[(k + 1) % 3]}; }
Edge Unordered(const Edge& edge) {
  return {std::min(edge[0], edge[1]), std::max(edge[0], edge[1])};
}

bool RunsAlong(const Triangle& triangle, const Edge& edge) {
  return EdgeOf(triangle, 0) == edge || EdgeOf(triangle, 1) == edge || EdgeOf(triangle, 2) == edge;
}

void Weld(const std::vector<Vec3>& vertices, const std::vector<Triangle>& given,
          TriangleMesh& mesh) {
  std::vector<int> used(vertices.size(), -1);
  for (const Triangle& triangle : given) {
    for (const int corner : triangle) used[corner] = 0;
  }
  std::map<std::array<double, 3>, int> known;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (used[i] < 0) continue;
    const Vec3 rounded = (vertices[i] / kFlush).array().round();
    const auto [entry, added] =
        known.try_emplace({rounded.x(), rounded.y(), rounded.z()}, std::ssize(mesh.vertices));
    if (added) mesh.vertices.push_back(vertices[i]);
    used[i] = entry->second;
  }
  std::map<Triangle, bool> seen;
  for (const Triangle& corners : given) {
    const Triangle triangle{used[corners[0]], used[corners[1]], used[corners[2]]};
    Triangle sorted = triangle;
    std::ranges::sort(sorted);
    const bool is_line = sorted[0] == sorted[1] || sorted[1] == sorted[2];
    if (!is_line && seen.emplace(sorted, true).second) mesh.triangles.push_back(triangle);
  }
}

/// Triangles that are joined edge to edge, and have been wound alike.
struct Component {
  std::vector<int> triangles;
  int flipped = 0;
  bool closed = true;
};

Component Gather(int first, const EdgeMap& edges, std::vector<bool>& taken, TriangleMesh& mesh) {
  Component component{.triangles = {first}};
  taken[first] = true;
  for (std::size_t at = 0; at < component.triangles.size(); ++at) {
    for (int k = 0; k < 3; ++k) {
      const Edge edge = EdgeOf(mesh.triangles[component.triangles[at]], k);
      const std::vector<int>& sharing = edges.at(Unordered(edge));
      component.closed &= sharing.size() % 2 == 0;
      if (sharing.size() == 1) mesh.rim.push_back(edge);
      for (const int other : sharing) {
        if (sharing.size() > 2 || taken[other]) continue;
        taken[other] = true;
        component.triangles.push_back(other);
        if (!RunsAlong(mesh.triangles[other], edge)) continue;
        std::swap(mesh.triangles[other][1], mesh.triangles[other][2]);
        ++component.flipped;
      }
    }
  }
  return component;
}

TriangleMesh::WeaponPose TurnOutward(const Component& component, double roof_height,
                                     TriangleMesh& mesh) {
  using WeaponPose = TriangleMesh::WeaponPose;
  const Vec3 origin = mesh.vertices[mesh.triangles[component.triangles[0]][0]];
  double volume = 0.0;
  double upward = 0.0;
  double surface = 0.0;
  double lowest = origin.z();
  for (const int index : component.triangles) {
    const Triangle& triangle = mesh.triangles[index];
    const Vec3 area = mesh.Area(triangle);
    volume += area.dot(mesh.vertices[triangle[0]] - origin);
    upward += area.z();
    surface += area.norm();
    for (const int corner : triangle) lowest = std::min(lowest, mesh.vertices[corner].z());
  }
  // An open one that faces neither up nor down, as a wall does, keeps most of its winding.
  bool flips = std::ptrdiff_t{2} * component.flipped > std::ssize(component.triangles);
  WeaponPose pose = WeaponPose::kRoof;
  if (component.closed) {
    flips = volume < 0.0;
    pose = WeaponPose::kClosed;
  } else if (std::abs(upward) > 1e-3 * surface &&
             ((upward > 0.0) != flips || lowest < roof_height)) {
    flips = upward < 0.0;
    pose = WeaponPose::kSheet;
  }
  for (const int index : component.triangles) {
    if (flips) std::swap(mesh.triangles[index][1], mesh.triangles[index][2]);
  }
  return pose;
}

Polytope::Face FaceOf(const TriangleMesh& mesh, const Triangle& triangle) {
  const Vec3 normal = mesh.Area(triangle).normalized();
  return {normal, normal.dot(mesh.vertices[triangle[0]])};
}

double Above(const Polytope::Face& face, const Vec3& point) {
  return face.normal.dot(point) - face.offset;
}

bool IsConvex(const TriangleMesh& mesh) {
  return std::ranges::all_of(mesh.triangles, [&](const Triangle& triangle) {
    const Polytope::Face face = FaceOf(mesh, triangle);
    const auto height = [&](const Vec3& vertex) { return Above(face, vertex); };
    const auto [least, most] = std::ranges::minmax(mesh.vertices, {}, height);
    return height(most) < kFlush && height(least) < -1e-4;
  });
}

/// Takes off what is in front of a plane.
void Cut(const Polytope::Face& face, Polytope& part) {
  std::erase_if(part.vertices, [&](const Vec3& vertex) { return Above(face, vertex) > kFlush; });
  for (std::size_t i = 0; i < part.faces.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      Mat3 normals;
      normals << part.faces[i].normal, part.faces[k].normal, face.normal;
      if (std::abs(normals.determinant()) < 1e-9) continue;
      const Vec3 corner = normals.transpose().inverse() *
                          Vec3(part.faces[i].offset, part.faces[k].offset, face.offset);
      const auto holds = [&](const Polytope::Face& each) { return Above(each, corner) <= kFlush; };
      const auto repeats = [&](const Vec3& known) { return (known - corner).norm() < 10 * kFlush; };
      if (std::ranges::all_of(part.faces, holds) && std::ranges::none_of(part.vertices, repeats))
        part.vertices.push_back(corner);
    }
  }
  part.faces.push_back(face);
}

Polytope PrismBehind(const TriangleMesh& mesh, const Triangle& triangle) {
  const Polytope::Face top = FaceOf(mesh, triangle);
  Polytope prism{.faces = {top, {-top.normal, kShellThickness - top.offset}}};
  for (int k = 0; k < 3; ++k) {
    const Vec3& corner = mesh.vertices[triangle[k]];
    const Vec3 out = (mesh.vertices[triangle[(k + 1) % 3]] - corner).cross(top.normal).normalized();
    prism.faces.push_back({out, out.dot(corner)});
    prism.vertices.insert(prism.vertices.end(), {corner, corner - kShellThickness * top.normal});
  }
  return prism;
}

std::vector<Polytope> ShellOf(const TriangleMesh& mesh) {
  std::vector<Eigen::AlignedBox3d> boxes(mesh.triangles.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (const int corner : mesh.triangles[i]) boxes[i].extend(mesh.vertices[corner]);
  }
  std::vector<Polytope> shell;
  for (const Triangle& own : mesh.triangles) {
    Polytope& part = shell.emplace_back(PrismBehind(mesh, own));
    Eigen::AlignedBox3d box;
    for (const Vec3& vertex : part.vertices) box.extend(vertex);
    const Vec3 middle = (mesh.vertices[own[0]] + mesh.vertices[own[1]] + mesh.vertices[own[2]]) / 3;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (box.squaredExteriorDistance(boxes[i]) > Square(kFlush)) continue;
      const Polytope::Face face = FaceOf(mesh, mesh.triangles[i]);
      const auto spared = [&](int corner) { return Above(face, mesh.vertices[corner]) <= kFlush; };
      const auto juts = [&](const Vec3& vertex) { return Above(face, vertex) > 10 * kFlush; };
      const Vec3 inside = middle - kThinnestShell * part.faces[0].normal;
      if (std::ranges::all_of(own, spared) && Above(face, inside) < 0.0 &&
          std::ranges::any_of(part.vertices, juts)) {
        Cut(face, part);
      }
    }
  }
  return shell;
}

}  // namespace

TriangleMesh::TriangleMesh(const std::vector<Vec3>& given_vertices,
                           const std::vector<Triangle>& given, double roof_height) {
  Weld(given_vertices, given, *this);
  EdgeMap edges;
  for (int i = 0; i < std::ssize(triangles); ++i) {
    for (int k = 0; k < 3; ++k) edges[Unordered(EdgeOf(triangles[i], k))].push_back(i);
  }
  std::vector<bool> taken(triangles.size());
  pose = WeaponPose::kClosed;
  for (int i = 0; i < std::ssize(triangles); ++i) {
    if (taken[i]) continue;
    const WeaponPose own = TurnOutward(Gather(i, edges, taken, *this), roof_height, *this);
    if (pose != WeaponPose::kSheet && own != WeaponPose::kClosed) pose = own;
  }
  std::erase_if(triangles, [&](const Triangle& each) { return Area(each).norm() < kSmallestArea; });
  if (pose == WeaponPose::kClosed && IsConvex(*this)) pose = WeaponPose::kConvex;
  if (pose != WeaponPose::kConvex) shell = ShellOf(*this);
}

Vec3 TriangleMesh::Area(const Triangle& triangle) const {
  const Vec3& first = vertices[triangle[0]];
  return 0.5 * (vertices[triangle[1]] - first).cross(vertices[triangle[2]] - first);
}

}  // namespace thew::physics
