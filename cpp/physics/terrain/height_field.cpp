#include "physics/terrain/height_field.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "base/capsule.h"
#include "physics/mjcf/compiler.h"
#include "physics/terrain/solid.h"

namespace thew::physics {
namespace {

constexpr double kFlat = 2e-6;       ///< For each metre of relief. MuJoCo keeps heights as floats.
constexpr double kFacing = 0.3;      ///< Least cosine between a box's face and the ground under it.
constexpr double kRimSlack = 0.005;  ///< m.

/// A field in its own frame.
class Field {
 public:
  Field(const mjModel& model, const mjData& data, int geom)
      : frame{Vec3At(data.geom_xpos, geom), Mat3At(data.geom_xmat, geom)},
        size_(model.hfield_size + std::ptrdiff_t{4} * model.geom_dataid[geom]),
        heights_(model.hfield_data + model.hfield_adr[model.geom_dataid[geom]]),
        cells_(model.hfield_ncol[model.geom_dataid[geom]] - 1,
               model.hfield_nrow[model.geom_dataid[geom]] - 1),
        outline_(-Vec2(size_), Vec2(size_)),
        spacing_(outline_.sizes().cwiseQuotient(cells_.cast<double>())) {}

  [[nodiscard]] const Eigen::AlignedBox2d& outline() const { return outline_; }
  [[nodiscard]] double relief() const { return size_[2]; }
  [[nodiscard]] double base() const { return -size_[3]; }
  [[nodiscard]] const Vec2& spacing() const { return spacing_; }

  [[nodiscard]] Vec2 InCells(const Vec2& place) const {
    return (place - outline_.min()).cwiseQuotient(spacing_);
  }
  [[nodiscard]] Vec3 Vertex(int x, int y) const {
    const Vec2 place = outline_.min() + spacing_.cwiseProduct(Vec2(x, y));
    return {place.x(), place.y(), relief() * heights_[y * (cells_.x() + 1) + x]};
  }
  [[nodiscard]] Plane PlaneAt(const Vec2& place) const {
    return FieldPlane(outline_, cells_, place, [&](int x, int y) { return Vertex(x, y).z(); });
  }
  /// Calls `visit(x, y)` for each vertex of the cells under an area, until it returns true.
  template <class Visit>
  [[nodiscard]] bool AnyVertex(const Eigen::AlignedBox2d& area, const Visit& visit) const {
    const auto within = [&](const Eigen::Array2d& place) -> Eigen::Array2i {
      return place.max(0.0).min(cells_.array().cast<double>()).cast<int>();
    };
    const Eigen::Array2i low = within(InCells(area.min()).array().floor());
    const Eigen::Array2i high = within(InCells(area.max()).array().ceil());
    for (int y = low.y(); y <= high.y(); ++y) {
      for (int x = low.x(); x <= high.x(); ++x) {
        if (visit(x, y)) return true;
      }
    }
    return false;
  }
  [[nodiscard]] bool HasCell(int x, int y) const { return x < cells_.x() && y < cells_.y(); }

  Frame frame;

 private:
  const double* size_;
  const float* heights_;
  Eigen::Vector2i cells_;
  Eigen::AlignedBox2d outline_;
  Vec2 spacing_;
};

struct Touch {
  Vec3 point = Vec3::Zero();  ///< Midway between the two surfaces.
  Vec3 normal = Vec3::UnitZ();
  double depth = 0.0;
};

/// Of any number of touches, the deepest and the outermost in eight directions.
class Manifold {
 public:
  explicit Manifold(const Mat3& axes) {
    // They turn with the box, so that each of its corners is outermost in one.
    const Vec3 level = axes.col(std::abs(axes(2, 0)) < 0.8 ? 0 : 1);
    for (int k = 0; k < kWays - 1; ++k) ways_[k] = Rotate(0.25 * kPi * k + 0.1, level.head<2>());
    ways_.back().setZero();
    scores_.fill(-std::numeric_limits<double>::infinity());
  }

  void Add(const Touch& touch) {
    if (touch.depth <= 0.0) return;
    ++count_;
    for (int k = 0; k < kWays; ++k) {
      const double score = ways_[k].dot(touch.point.head<2>()) + touch.depth;
      if (score <= scores_[k]) continue;
      scores_[k] = score;
      touches_[k] = touch;
    }
  }

  [[nodiscard]] double deepest() const { return touches_.back().depth; }

  /// Each one once.
  std::span<const Touch> Distinct() {
    if (count_ == 0) return {};
    auto* end = touches_.begin();
    for (const Touch& touch : touches_) {
      const auto same = [&](const Touch& kept) { return kept.point == touch.point; };
      if (std::none_of(touches_.begin(), end, same)) *end++ = touch;
    }
    return {touches_.begin(), end};
  }

 private:
  static constexpr int kWays = 9;
  std::array<Vec2, kWays> ways_;
  std::array<double, kWays> scores_;
  std::array<Touch, kWays> touches_;
  int count_ = 0;
};

/// Of a point of a shape, which is below the field by `depth` along `normal`.
Touch TouchFrom(const Vec3& point, const Vec3& normal, double depth) {
  return {point + 0.5 * depth * normal, normal, depth};
}

/// Where an edge passes under a ridge between two triangles, or under the rim.
void AddCrossing(const Field& field, const Vec3& point, const Vec3& along, const Vec2& crease,
                 Manifold& manifold) {
  const Vec2 hair = 1e-6 * field.spacing().minCoeff() * along.head<2>().normalized();
  const Vec2 place = point.head<2>();
  const bool before = field.outline().contains(Vec2(place - hair));
  const bool after = field.outline().contains(Vec2(place + hair));
  if (!before && !after) return;
  const Plane first = field.PlaneAt(before ? Vec2(place - hair) : Vec2(place + hair));
  const Plane last = field.PlaneAt(after ? Vec2(place + hair) : Vec2(place - hair));
  // How fast the edge goes deeper on each side.
  constexpr double kWall = 1e3;
  const double entering = before ? first.rise.dot(along.head<2>()) - along.z() : kWall;
  const double leaving = after ? last.rise.dot(along.head<2>()) - along.z() : -kWall;
  if (entering - leaving < 1e-4) return;
  Vec3 normal = along.cross(first.Along(crease)).normalized();
  if (normal.z() < 0.0) normal = -normal;
  if (entering <= 0.0) normal = first.normal();
  if (leaving >= 0.0) normal = last.normal();
  manifold.Add(TouchFrom(point, normal, -first.HeightOf(point) * normal.z()));
}

void AddEdge(const Field& field, const Vec3& from, const Vec3& to, Manifold& manifold) {
  const Vec2 start = field.InCells(from.head<2>());
  const Vec2 end = field.InCells(to.head<2>());
  const Vec3 along = (to - from).normalized();
  // The creases of one family run where `across` times a place in cells is a whole number.
  for (const Vec2& across : {Vec2(1.0, 0.0), Vec2(0.0, 1.0), Vec2(1.0, -1.0)}) {
    const double a = across.dot(start);
    const double b = across.dot(end);
    if (std::abs(b - a) < 1e-6 || std::abs(b - a) > 1e5) continue;
    const Vec2 crease = field.spacing().cwiseProduct(Vec2(-across.y(), across.x()));
    const auto last = std::llround(std::floor(std::max(a, b)));
    for (auto line = std::llround(std::ceil(std::min(a, b))); line <= last; ++line) {
      const double share = (static_cast<double>(line) - a) / (b - a);
      AddCrossing(field, from + share * (to - from), along, crease, manifold);
    }
  }
}

void AddPeak(const Field& field, const Vec3& peak, const Frame& box, const Vec3& half,
             Manifold& manifold) {
  const Vec3 own = box.rotation.transpose() * (peak - box.origin);
  if ((own.cwiseAbs().array() > half.array()).any()) return;
  const Vec3 up = box.rotation.transpose() * field.PlaneAt(peak.head<2>()).normal();
  Touch least{.depth = std::numeric_limits<double>::infinity()};
  for (int axis = 0; axis < 3; ++axis) {
    const double sign = std::copysign(1.0, up[axis]);
    const double depth = half[axis] + sign * own[axis];
    if (std::abs(up[axis]) < kFacing || depth >= least.depth) continue;
    const Vec3 normal = sign * box.rotation.col(axis);
    least = {peak - 0.5 * depth * normal, normal, depth};
  }
  manifold.Add(least);
}

void AddBox(const Field& field, const Frame& box, const Vec3& half, const Eigen::AlignedBox2d& area,
            Manifold& manifold) {
  const auto corner = [&](int k) -> Vec3 {
    return box * Vec3(half.cwiseProduct(Vec3(k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1)));
  };
  for (int k = 0; k < 8; ++k) {
    const Vec3 point = corner(k);
    if (field.outline().contains(point.head<2>())) {
      const Plane plane = field.PlaneAt(point.head<2>());
      manifold.Add(TouchFrom(point, plane.normal(), -plane.HeightOf(point) * plane.normal().z()));
    }
    for (const int bit : {1, 2, 4}) {
      if ((k & bit) == 0) AddEdge(field, point, corner(k | bit), manifold);
    }
  }
  std::ignore = field.AnyVertex(area, [&](int x, int y) {
    AddPeak(field, field.Vertex(x, y), box, half, manifold);
    return false;
  });
}

/// MuJoCo's contacts of a geom with a plane, for which the field's geom stands in.
int PlaneContacts(const mjModel& model, mjData& data, const Field& field, const Plane& plane,
                  const mjContact& like, std::span<mjPreContact> found) {
  const std::ptrdiff_t own = like.geom[0];
  const auto place = [&](const Frame& frame) {
    Vec3::Map(data.geom_xpos + 3 * own) = frame.origin;
    RowMat3::Map(data.geom_xmat + 9 * own) = frame.rotation;
  };
  place({field.frame * plane.point, field.frame.rotation * plane.Frame(0.0)});
  const int count = mjCOLLISIONFUNC[mjGEOM_PLANE][model.geom_type[like.geom[1]]](
      &model, &data, found.data(), like.geom[0], like.geom[1], like.includemargin);
  place(field.frame);
  return count;
}

void AddContact(const mjModel& model, mjData& data, mjContact contact, const Vec3& point,
                const Vec3& normal, double distance) {
  const Vec3 tangent = normal.unitOrthogonal();
  contact.dist = distance;
  contact.exclude = distance >= contact.includemargin ? 1 : 0;
  Vec3::Map(contact.pos) = point;
  Mat3::Map(contact.frame) << normal, tangent, normal.cross(tangent);
  mj_addContact(&model, &data, &contact);
}

double DistanceToTriangle(const Vec3& point, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized();
  double nearest = std::numeric_limits<double>::infinity();
  bool over = true;
  for (int k = 0; k < 3; ++k) {
    const Vec3& next = corners[(k + 1) % 3];
    over &= (next - corners[k]).cross(point - corners[k]).dot(normal) >= 0.0;
    nearest = std::min(nearest, GapBetween({corners[k], next}, {point, point}));
  }
  return over ? std::abs(normal.dot(point - corners[0])) : nearest;
}

}  // namespace

bool ReplaceFieldContacts(const mjModel& model, mjData& data, int first, int count) {
  const std::span old(data.contact + first, count);
  const mjContact like = old[0];
  const std::ptrdiff_t other = like.geom[1];
  const Field field(model, data, like.geom[0]);
  const Mat3 back = field.frame.rotation.transpose();
  const Frame shape{back * (Vec3At(data.geom_xpos, other) - field.frame.origin),
                    back * Mat3At(data.geom_xmat, other)};
  const Vec2 middle = (shape * Vec3(Vec3At(model.geom_aabb, 2 * other))).head<2>();
  const Vec2 reach = (shape.rotation.cwiseAbs() * Vec3At(model.geom_aabb, 2 * other + 1)).head<2>();
  const Eigen::AlignedBox2d area(middle - reach, middle + reach);
  const bool at_rim = !field.outline().contains(area);
  if (shape.origin.z() < field.base()) return false;
  const auto drop_old = [&] {
    std::copy(old.end(), std::span(data.contact, data.ncon).end(), old.begin());
    data.ncon -= count;
  };

  const Plane plane = field.PlaneAt(middle);
  const auto is_off = [&](int x, int y) {
    return std::abs(plane.HeightOf(field.Vertex(x, y))) > kFlat * (1.0 + field.relief());
  };
  if (!at_rim && !field.AnyVertex(area, is_off)) {
    std::array<mjPreContact, mjMAXCONPAIR> found;
    const int kept = PlaneContacts(model, data, field, plane, like, found);
    drop_old();
    for (const mjPreContact& each : std::span(found).first(kept))
      AddContact(model, data, like, Vec3(each.pos), Vec3(each.normal), each.dist);
    return true;
  }
  if (model.geom_type[other] != mjGEOM_BOX) return false;

  Manifold manifold(shape.rotation);
  AddBox(field, shape, Vec3At(model.geom_size, other), area, manifold);
  // One that has come in through the side is not as deep as it is far below the top.
  const double deepest = -std::ranges::min(old, {}, &mjContact::dist).dist;
  if (manifold.deepest() == 0.0 || (at_rim && manifold.deepest() > 2.0 * deepest + kRimSlack))
    return false;
  drop_old();
  for (const Touch& each : manifold.Distinct()) {
    AddContact(model, data, like, field.frame * each.point, field.frame.rotation * each.normal,
               -each.depth);
  }
  return true;
}

bool FieldTouchesSphere(const mjModel& model, const mjData& data, int geom, const Vec3& centre,
                        double radius) {
  const Field field(model, data, geom);
  const Vec3 own = field.frame.rotation.transpose() * (centre - field.frame.origin);
  const Vec2 place = own.head<2>().cwiseMax(field.outline().min()).cwiseMin(field.outline().max());
  const double height =
      std::min(std::max(own.z(), field.base()), field.PlaneAt(place).LevelAt(place));
  if ((own - Vec3(place.x(), place.y(), height)).norm() <= radius) return true;
  const Vec2 reach = Vec2::Constant(radius);
  return field.AnyVertex({own.head<2>() - reach, own.head<2>() + reach}, [&](int x, int y) {
    if (!field.HasCell(x, y)) return false;
    const Vec3 low = field.Vertex(x, y);
    const Vec3 high = field.Vertex(x + 1, y + 1);
    return DistanceToTriangle(own, {low, field.Vertex(x + 1, y), high}) <= radius ||
           DistanceToTriangle(own, {low, high, field.Vertex(x, y + 1)}) <= radius;
  });
}

}  // namespace thew::physics
