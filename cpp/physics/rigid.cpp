#include "physics/rigid.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "physics/mjcf/compiler.h"
#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {
namespace {

constexpr double kLightest = 1e-3;  ///< kg.
constexpr double kHeaviest = 1e6;

void WeighPieces(double total_mass, Rigid& rigid) {
  Require(!rigid.pieces.empty(), "it needs at least one part");
  const ModelPointer model = Compile(*Parse(WeighingMjcf(rigid)));
  const double own_mass = model->body_mass[1];
  rigid.mass = total_mass > 0.0 ? total_mass : own_mass;
  Require(rigid.mobility != Rigid::Mobility::kDynamic ||
              (rigid.mass >= kLightest && rigid.mass <= kHeaviest),
          "its mass must be from ", kLightest, " to ", kHeaviest, " kg, not ", rigid.mass);
  rigid.com = Vec3At(model->body_ipos, 1);
  const Mat3 axes = RotationAt(model->body_iquat, 1);
  rigid.inertia =
      rigid.mass / own_mass * axes * Vec3At(model->body_inertia, 1).asDiagonal() * axes.transpose();
  const bool moves =
      rigid.mobility == Rigid::Mobility::kDynamic || rigid.mobility == Rigid::Mobility::kKinematic;
  rigid.position_count = moves ? kRootPositions : 0;
  rigid.dof_count = moves ? kRootDofs : 0;
}

void InspectAttached(Rigid& rigid) {
  rigid.attachment = std::make_shared<Attachment>(rigid.mjcf, rigid.place());
  rigid.mass = rigid.attachment->mass;
  rigid.position_count = rigid.attachment->position_count;
  rigid.dof_count = rigid.attachment->dof_count;
}

/// Along its longest axis, and as thick as the mean of the other two.
Capsule OutlineOf(const Rigid& rigid) {
  Vec3 low;
  Vec3 high;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = -rigid.Extent(-Vec3::Unit(axis));
    high[axis] = rigid.Extent(Vec3::Unit(axis));
  }
  const Vec3 half = 0.5 * (high - low);
  int axis = 0;
  const double longest = half.maxCoeff(&axis);
  const double radius = std::sqrt(half.prod() / longest);
  const Vec3 middle = 0.5 * (low + high) - rigid.com;
  const Vec3 core = (longest - radius) * Vec3::Unit(axis);
  return {middle - core, middle + core, radius};
}

}  // namespace

std::span<const Parameter<Material>> ParametersOf(std::type_identity<Material>) {
  static constexpr auto kTable = std::to_array<Parameter<Material>>({
      {"density", &Material::density, "kg/m³", 1.0, 25000.0, "Gives a part its mass."},
      {"friction", &Material::friction, "", 0.01, 2.0, "A contact has the lesser of the two."},
      {"restitution", &Material::restitution, "", 0.0, 0.95,
       "Share of the closing speed that an impact gives back. A contact has the greater."},
      {"rolling_resistance", &Material::rolling_resistance, "m", 0.0, 0.012,
       "Torque against rolling and spinning, over the force that presses."},
      {"red", &Material::red, "", 0.0, 1.0, "Colour."},
      {"green", &Material::green, "", 0.0, 1.0, "Colour."},
      {"blue", &Material::blue, "", 0.0, 1.0, "Colour."},
  });
  return kTable;
}

Vec3 Piece::Support(const Vec3& direction) const {
  const Vec3 own = rotation.conjugate() * direction;
  const Vec3 end(0.0, 0.0, std::copysign(size[1], own.z()));
  Vec3 point = size[0] * own;
  if (kind == Kind::kBox) point = (own.array() < 0.0).select(-size, size);
  if (kind == Kind::kCapsule) point += end;
  if (kind == Kind::kCylinder) point = end + size[0] * Vec3(own.x(), own.y(), 0.0).normalized();
  if (kind == Kind::kConvex)
    point = std::ranges::max(vertices, {}, [&](const Vec3& vertex) { return vertex.dot(own); });
  return position + rotation * point;
}

double Piece::Extent(const Vec3& direction) const {
  const Vec3 own = rotation.conjugate() * direction;
  double reach = -std::numeric_limits<double>::infinity();
  switch (kind) {
    case Kind::kSphere:
      reach = size[0];
      break;
    case Kind::kBox:
      reach = size.dot(own.cwiseAbs());
      break;
    case Kind::kCapsule:
      reach = size[0] + size[1] * std::abs(own.z());
      break;
    case Kind::kCylinder:
      reach = size[0] * own.head<2>().norm() + size[1] * std::abs(own.z());
      break;
    case Kind::kConvex:
      for (const Vec3& vertex : vertices) reach = std::max(reach, vertex.dot(own));
  }
  return position.dot(direction) + reach;
}

double Rigid::Extent(const Vec3& direction) const {
  double reach = -std::numeric_limits<double>::infinity();
  for (const Piece& piece : pieces) reach = std::max(reach, piece.Extent(direction));
  return reach;
}

// One that is not dynamic passes through the terrain, and stands on the level under its origin.
double Rigid::RestingLevel(const Terrain& terrain) const {
  constexpr double kAbove = 1e6;  // m.
  constexpr int kPasses = 50;
  constexpr int kSamples = 8;  // Round a piece, and along each line across its underside.
  const auto floor_under = [&](const Vec3& offset) {
    return terrain.Floor({origin.x() + offset.x(), origin.y() + offset.y(), kAbove}, 0.0, true)
        .plane;
  };
  const Plane middle = floor_under(Vec3::Zero());
  double level = middle.point.z() + Extent(rotation.conjugate() * -Vec3::UnitZ());
  if (mobility != Mobility::kDynamic) return level;
  double needed = -kAbove;
  for (const Piece& piece : pieces) {
    const auto lowest = [&](const Vec3& way) -> Vec3 {
      return rotation * piece.Support(rotation.conjugate() * way.normalized());
    };
    std::vector<Vec3> points{lowest(-middle.normal()), lowest(-Vec3::UnitZ())};
    for (int k = 0; k < 2 * kSamples; ++k) {
      const Vec2 out = Rotate(kPi * (k + 0.5) / kSamples, Vec2::UnitX());
      points.push_back(lowest({out.x(), out.y(), k % 2 == 0 ? -0.3 : -1.5}));
    }
    const auto lift_for = [&](const Vec3& point) {
      return floor_under(point).point.z() - point.z();
    };
    Vec3 worst = points[0];
    double most = lift_for(worst);
    const auto consider = [&](const Vec3& point) {
      if (const double lift = lift_for(point); lift > most)
        std::tie(worst, most) = std::pair(point, lift);
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t k = 0; k <= i; ++k) {
        for (int step = 0; step <= (points[i] == points[k] ? 0 : kSamples); ++step)
          consider(points[i] + (points[k] - points[i]) * step / kSamples);
      }
    }
    // From there it climbs to any peak that lies between the samples.
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const Vec3& point : points)
        consider(worst + 0.3 * std::pow(0.9, pass) * (point - worst));
    }
    needed = std::max(needed, most);
  }
  return std::abs(needed - level) < 1e-9 ? level : needed;
}

void Rigid::Finish(double total_mass) {
  try {
    if (mobility == Mobility::kAttached) {
      InspectAttached(*this);
    } else {
      WeighPieces(total_mass, *this);
      outline = OutlineOf(*this);
    }
  } catch (const SimulationError& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace thew::physics
