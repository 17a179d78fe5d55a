#include "equipment/armour/shaping.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/names.h"

namespace thew::equipment {
namespace {

constexpr int kSpheresInLine = 24;
constexpr int kSamplesInRow = 9;
constexpr double kPatternHeight = 1.8;  ///< Of the body for which a pattern gives its sizes, m.
constexpr double kCapRise = 0.01;       ///< m.

/// For a shell along each axis: where its arc starts, where that turns to, and the axis itself.
constexpr std::array<std::array<int, 3>, 3> kShellAxes{{{2, 1, 0}, {0, 2, 1}, {0, 1, 2}}};

struct Sphere {
  Vec3 centre;
  double radius;
};

std::vector<int> ChildrenOf(const physics::Skeleton& skeleton, int link) {
  std::vector<int> children;
  for (int i = 0; i < skeleton.link_count(); ++i) {
    if (skeleton.links[i].parent == link) children.push_back(i);
  }
  return children;
}

/// Forward, left and up as the body stands. An upper arm's axes are turned from those.
Mat3 UprightAxes(const physics::Skeleton& skeleton, int link) {
  if (!skeleton.links[link].ball) return Mat3::Identity();
  return skeleton.links[ChildrenOf(skeleton, link).front()].rotation.toRotationMatrix();
}

/// Spheres that together make up the flesh of some links. A box is its long edges.
std::vector<Sphere> FleshOf(const physics::Skeleton& skeleton, const std::vector<int>& links,
                            int seen_from) {
  std::vector<Sphere> spheres;
  for (const int link : links) {
    const Frame frame = FrameAtZero(skeleton, link, seen_from);
    const auto add_line = [&](const Vec3& from, const Vec3& to, double radius) {
      for (int i = 0; i < kSpheresInLine; ++i)
        spheres.push_back({frame * Vec3(from + i / (kSpheresInLine - 1.0) * (to - from)), radius});
    };
    for (const physics::Shape& shape : skeleton.links[link].shapes) {
      if (shape.radius > 0.0) {
        add_line(shape.from, shape.to, shape.radius);
        continue;
      }
      for (const double y : {shape.from.y(), shape.to.y()}) {
        for (const double z : {shape.from.z(), shape.to.z()})
          add_line({shape.from.x(), y, z}, {shape.to.x(), y, z}, 0.0);
      }
    }
  }
  Require(!spheres.empty(), "its segment has no flesh; name the segments that it goes `around`");
  return spheres;
}

/// How far a slice through the spheres reaches along each of the rows of `normals`.
Vector SliceReach(const std::vector<Sphere>& spheres, const Matrix& normals, double level) {
  const auto beyond = [&](const Sphere& s) { return std::abs(s.centre.z() - level) - s.radius; };
  const double nearest = std::max(beyond(std::ranges::min(spheres, {}, beyond)), 0.0);
  Vector reach = Vector::Constant(normals.rows(), -std::numeric_limits<double>::infinity());
  for (const Sphere& sphere : spheres) {
    if (beyond(sphere) > nearest + 1e-9) continue;
    const double radius =
        std::sqrt(std::max(Square(sphere.radius) - Square(sphere.centre.z() - level), 0.0));
    for (int k = 0; k < reach.size(); ++k)
      reach[k] = std::max(reach[k], Vec2(normals.row(k)).dot(sphere.centre.head<2>()) + radius);
  }
  return reach;
}

/// The padded flesh that a shell must hold, in the shell's own axes.
struct Limb {
  Limb(const physics::Skeleton& skeleton, int link, const PlatePattern& plate, double clearance)
      : axes(UprightAxes(skeleton, link)(Eigen::all, kShellAxes[plate.along])) {
    std::vector<int> links{link};
    for (const std::string& name : plate.around) {
      for (int i = 0; i < skeleton.link_count(); ++i) {
        const std::string& own = skeleton.links[i].name;
        if (name == own || name == Unsided(own)) links.push_back(i);
      }
    }
    spheres = FleshOf(skeleton, links, link);
    Eigen::AlignedBox1d ends;
    for (auto& [centre, radius] : spheres) {
      centre = axes.transpose() * centre;
      radius += clearance;
      span.extend(centre.tail<1>());
      for (const double side : {-1.0, 1.0})
        ends.extend(Eigen::Vector<double, 1>(centre.z() + side * radius));
    }
    if (plate.domed) span = ends;
    length = std::abs(ends.min()[0]) >= std::abs(ends.max()[0]) ? ends.min()[0] : ends.max()[0];
    for (const int child : ChildrenOf(skeleton, link)) {
      const double joint = skeleton.links[child].offset.dot(axes.col(2));
      if (std::abs(joint) <= 1e-3) continue;
      length = joint;
      break;
    }
  }

  [[nodiscard]] Vector Reach(const Matrix& normals, double level) const {
    return SliceReach(spheres, normals, std::clamp(level, span.min()[0], span.max()[0]));
  }

  Mat3 axes;
  std::vector<Sphere> spheres;
  Eigen::AlignedBox1d span;  ///< Of the levels at which the shell follows them.
  double length = 0.0;       ///< To its next joint, or else to its far end.
};

/// For each row, how far each stave stands from the axis.
std::vector<Vector> StaveReaches(const Limb& limb, const PlatePattern& plate, const Matrix& normals,
                                 double scale) {
  const Vec2 middle(std::cos(plate.arc.mean()), std::sin(plate.arc.mean()));
  const Vector forward = (normals * middle).cwiseMax(0.0).cwiseAbs2();
  std::vector<Vector> reaches;
  reaches.reserve(plate.rows.size());
  for (std::size_t row = 0; row < plate.rows.size(); ++row) {
    reaches.emplace_back(limb.Reach(normals, limb.length * plate.rows[row]).array() +
                         scale * (plate.flare[row] + plate.swell[row] * forward.array()));
  }
  // A stave is straight from row to row, and must clear what bulges between them.
  for (std::size_t row = 0; row + 1 < reaches.size(); ++row) {
    double bulge = 0.0;
    for (int i = 0; i < kSamplesInRow; ++i) {
      const double share = i / (kSamplesInRow - 1.0);
      const double level = limb.length * std::lerp(plate.rows[row], plate.rows[row + 1], share);
      const Vector chord = reaches[row] + share * (reaches[row + 1] - reaches[row]);
      bulge = std::max(bulge, (limb.Reach(normals, level) - chord).maxCoeff());
    }
    reaches[row].array() += bulge;
    reaches[row + 1].array() += bulge;
  }
  return reaches;
}

/// Flat staves that just hold the padded flesh.
PlateLines Shell(const Limb& limb, const PlatePattern& plate, double scale) {
  // There is one more stave at each side, which only gives the last real one its edge.
  const double pitch = (plate.arc[1] - plate.arc[0]) / plate.staves;
  Matrix normals(plate.staves + 2, 2);
  for (int k = 0; k < normals.rows(); ++k) {
    const double angle = plate.arc[0] + pitch * (k - 0.5);
    normals.row(k) << std::cos(angle), std::sin(angle);
  }
  const std::vector<Vector> reaches = StaveReaches(limb, plate, normals, scale);

  PlateLines lines(plate.staves + 1);
  Vec3 apex = Vec3::Zero();
  for (int edge = 0; edge <= plate.staves; ++edge) {
    const Eigen::Matrix2d corner_of = Eigen::Matrix2d(normals.middleRows<2>(edge)).inverse();
    for (std::size_t row = 0; row < reaches.size(); ++row) {
      const Vec2 corner = corner_of * reaches[row].segment<2>(edge);
      lines[edge].emplace_back(corner.x(), corner.y(), limb.length * plate.rows[row]);
    }
    if (edge < plate.staves) apex += lines[edge].back() / plate.staves;
  }
  apex.z() += std::copysign(kCapRise * scale, limb.length);
  for (std::vector<Vec3>& line : lines) {
    if (plate.cap) line.push_back(apex);
    for (Vec3& point : line) point = limb.axes * point;
  }
  if ((limb.length < 0.0) != (plate.along != 2)) std::ranges::reverse(lines);
  return lines;
}

/// A gore of a sphere about a joint, that swings about the axis from side to side.
PlateLines Globe(const physics::Skeleton& skeleton, int link, int anchor, const PlatePattern& plate,
                 double clearance, double step) {
  const Vec3 centre = FrameAtZero(skeleton, anchor, link).origin;
  const Sphere girth = std::ranges::max(
      FleshOf(skeleton, {link, anchor}, link), {},
      [&](const Sphere& s) { return s.radius - 0.5 * (s.centre - centre).norm(); });
  const double pitch = (plate.arc[1] - plate.arc[0]) / plate.staves;
  const double band = (plate.band[1] - plate.band[0]) / plate.bands;
  // A flat facet sags inside its sphere, and must still pass over the layer below.
  double radius = plate.size * (girth.radius + clearance);
  for (int layer = 0; layer < plate.layer; ++layer)
    radius = (radius + step / std::cos(0.5 * band)) / std::cos(0.5 * pitch);

  const Mat3 axes = UprightAxes(skeleton, link);
  PlateLines lines(plate.bands + 1);
  for (int i = 0; i <= plate.bands; ++i) {
    const double across = plate.band[0] + i * band;
    for (int k = 0; k <= plate.staves; ++k) {
      const double round = plate.arc[0] + k * pitch;
      const Vec3 way(std::cos(across) * std::cos(round), std::sin(across),
                     std::cos(across) * std::sin(round));
      lines[i].emplace_back(centre + radius * (axes * way));
    }
  }
  return lines;
}

}  // namespace

Frame FrameAtZero(const physics::Skeleton& skeleton, int link, int seen_from) {
  const auto in_root = [&](int index) {
    Frame frame;
    for (; index > 0; index = skeleton.links[index].parent) {
      const physics::Link& own = skeleton.links[index];
      const Mat3 turn = own.rotation.toRotationMatrix();
      frame = {own.offset + turn * frame.origin, turn * frame.rotation};
    }
    return frame;
  };
  const Frame own = in_root(link);
  const Frame base = in_root(seen_from);
  return {base.rotation.transpose() * (own.origin - base.origin),
          base.rotation.transpose() * own.rotation};
}

PlateLines ShapePlate(const body::Body& body, int link, int anchor, const PlatePattern& plate,
                      const body::SuitSpec& spec) {
  const double clearance = spec.padding + plate.thickness;
  if (plate.shape == PlatePattern::Shape::kGlobe)
    return Globe(body.skeleton, link, anchor, plate, clearance, plate.thickness + spec.gap);
  return Shell(Limb(body.skeleton, link, plate, clearance), plate, body.height / kPatternHeight);
}

std::optional<Hinge> HingeOf(const physics::Skeleton& skeleton, int link, const PlatePattern& plate,
                             const PlateLines& lines) {
  double rise = 0.0;
  for (const std::vector<Vec3>& line : lines) rise += line.back().z() - line.front().z();
  const std::vector<Vec3>& middle = lines[lines.size() / 2];
  const Vec3 top = rise > 0.0 ? middle.back() : middle.front();
  if (plate.mail) return Hinge{top, {std::sin(plate.arc.mean()), -std::cos(plate.arc.mean()), 0.0}};
  if (plate.follows.empty()) return std::nullopt;

  std::vector<int> owners = ChildrenOf(skeleton, link);
  owners.insert(owners.begin(), link);
  for (const int owner : owners) {
    const physics::Link& own = skeleton.links[owner];
    for (const physics::Axis& axis :
         std::span(skeleton.axes).subspan(own.first_axis, own.axis_count)) {
      if (Unsided(axis.name) != plate.follows || axis.name.ends_with("_r")) continue;
      const Frame frame = FrameAtZero(skeleton, owner, link);
      return Hinge{plate.hangs ? top : frame.origin, frame.rotation * axis.direction};
    }
  }
  throw std::invalid_argument(plate.follows + " is not a joint at either end of its segment");
}

}  // namespace thew::equipment
