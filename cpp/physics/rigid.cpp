#include "physics/rigid.h"

#include <mujoco/mujoco.h>

#include <algorithm>

#include "physics/compiler.h"
#include "physics/prop_mjcf.h"

namespace thew {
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
  const ModelPointer model = Compile(*Parse(rigid.mjcf));
  Require(model->nflex == 0, "a flex cannot be attached");
  Require(model->na == 0, "an actuator that has a state of its own cannot be attached");
  rigid.bodies.clear();
  for (int body = 1; body < model->nbody; ++body) {
    const char* name = mj_id2name(model.get(), mjOBJ_BODY, body);
    rigid.bodies.push_back(name != nullptr ? name : Text("body_", body));
  }
  Require(!rigid.bodies.empty(), "it needs at least one <body>");
  rigid.mass = model->body_subtreemass[0];
  rigid.position_count = static_cast<int>(model->nq);
  rigid.dof_count = static_cast<int>(model->nv);
}

/// Along its longest axis, and as thick as the mean of the other two.
Segment OutlineOf(const Rigid& rigid) {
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

template <>
std::span<const Parameter<Material>> Parameters<Material>() {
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

}  // namespace thew
