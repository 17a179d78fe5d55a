// Things that are not characters, as plain data: rigid props, and the ties between them.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "base/capsule.h"
#include "base/math.h"
#include "base/parameter.h"
#include "physics/attachment.h"

namespace thew::physics {

/// The defaults are oak.
struct Material {
  double density = 700.0;
  double friction = 0.5;
  double restitution = 0.0;
  double rolling_resistance = 0.002;
  double red = 0.55;
  double green = 0.38;
  double blue = 0.2;
};

std::span<const Parameter<Material>> ParametersOf(std::type_identity<Material>);

/// One convex shape of a prop, in the prop's frame. It is both drawn and collided.
struct Piece {
  enum class Kind : std::uint8_t { kSphere, kBox, kCapsule, kCylinder, kConvex };
  Kind kind = Kind::kSphere;
  /// A box's half sizes; or a radius, then half a length along z, which is a capsule's core.
  Vec3 size = Vec3::Zero();
  std::vector<Vec3> vertices;  ///< Of a convex hull.
  Vec3 position = Vec3::Zero();
  Quat rotation = Quat::Identity();
  Material material;
  bool blade = false;  ///< Whether it has a point towards the prop's +x, and edges towards ±z.
  std::string name;

  /// Its furthest point along a unit vector.
  [[nodiscard]] Vec3 Support(const Vec3& direction) const;
  /// How far it reaches along one.
  [[nodiscard]] double Extent(const Vec3& direction) const;
};

/// The engine's body for a rigid has the rigid's axes, and its origin at the centre of mass.
struct Rigid {
  enum class Mobility : std::uint8_t {
    kDynamic,
    kStatic,
    kKinematic,  ///< It keeps its velocity, whatever it meets.
    kTrigger,    ///< It stays still and collides with nothing.
    kAttached,   ///< Not one body, but whatever `mjcf` describes.
  };

  Mobility mobility = Mobility::kDynamic;
  std::vector<Piece> pieces;
  std::string mjcf;
  Vec3 origin = Vec3::Zero();  ///< Where its frame starts, in the world.
  Quat rotation = Quat::Identity();
  double damping = 0.0;       ///< 1/s.
  double spin_damping = 0.0;  ///< 1/s.
  double gravity_scale = 1.0;
  std::array<bool, 3> locked{};  ///< Its own axes about which it cannot turn.
  /// Two things collide unless one ignores the other's layer. "terrain" and "characters" are
  /// layers.
  std::string layer;
  std::vector<std::string> ignores;
  bool suppresses = false;  ///< Whether a trigger puts out the darkfire of whoever is in it.

  // These follow from the rest, by `Finish`.
  double mass = 0.0;                ///< kg.
  Vec3 com = Vec3::Zero();          ///< In its frame, m.
  Mat3 inertia = Mat3::Identity();  ///< About that, along its axes, kg·m².
  Capsule outline;                  ///< A capsule that is about its shape, from that centre.
  std::shared_ptr<const Attachment> attachment;
  int position_count = 0;
  int dof_count = 0;

  /// Checks it and weighs it.
  /// @param total_mass If above zero, all densities are scaled to give it.
  /// @throws std::invalid_argument that names the cause.
  void Finish(double total_mass);

  [[nodiscard]] double Extent(const Vec3& direction) const;
  /// The level of its origin at which it just rests on the top of the terrain.
  [[nodiscard]] double RestingLevel(const Terrain& terrain) const;
  [[nodiscard]] Frame place() const { return {origin, rotation.toRotationMatrix()}; }
  [[nodiscard]] int body_count() const {
    return attachment ? static_cast<int>(attachment->bodies.size()) : 1;
  }
};

/// Joins two props, or a prop and the world. Its places are in the world, as the props start.
struct Tie {
  enum class Kind : std::uint8_t { kRod, kRope, kSpring, kBall, kHinge, kFixed };
  static constexpr int kWorld = -1;

  Kind kind = Kind::kRod;
  std::array<int, 2> props{kWorld, kWorld};
  std::array<Vec3, 2> anchors{Vec3::Zero(), Vec3::Zero()};  ///< The same but for a line.
  Vec3 axis = Vec3::UnitZ();                                ///< Of a hinge.
  double length = 0.0;                                      ///< Of a line at rest, m.
  double stiffness = 0.0;                                   ///< Of a spring, N/m.
  double damping = 0.0;                                     ///< N·s/m.
  double max_force = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool is_line() const { return kind <= Kind::kSpring; }
  bool operator==(const Tie&) const = default;
};

}  // namespace thew::physics
