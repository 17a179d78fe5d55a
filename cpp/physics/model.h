// What the engine simulates, as plain data: trees of rigid links, and props, over a terrain.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "base/archive.h"
#include "base/mass.h"
#include "physics/air.h"
#include "physics/rigid.h"
#include "physics/terrain/terrain.h"

namespace thew::physics {

inline constexpr int kRootDofs = 6;       ///< Velocity of a tree's root: linear, then angular.
inline constexpr int kRootPositions = 7;  ///< Its place, then its quaternion as w, x, y, z.

/// Geometry that is both drawn and collided, in its link's frame.
struct Shape {
  enum class Kind : std::uint8_t { kCapsule, kBox };
  Kind kind = Kind::kCapsule;
  Vec3 from = Vec3::Zero();  ///< One end of a capsule's axis, or a box's lowest corner.
  Vec3 to = Vec3::Zero();    ///< The other. A capsule with both ends the same is a sphere.
  double radius = 0.0;       ///< m. Zero for a box.
  Vec3 colour = Vec3::Ones();
};

/// One degree of freedom between a link and its parent.
struct Axis {
  std::string name;
  /// Unit vector in the link's frame. A ball's three are ±x, ±y and ±z, in that order.
  Vec3 direction = Vec3::UnitY();
  double lower = 0.0;     ///< rad. The engine stops hinges only.
  double upper = 0.0;     ///< rad.
  double damping = 0.0;   ///< N·m·s/rad.
  double armature = 0.0;  ///< kg·m², added to the inertia about this axis.
};

struct Link {
  std::string name;
  int parent = -1;                   ///< An earlier link. Only the first has none; it floats.
  Vec3 offset = Vec3::Zero();        ///< The joint's centre in the parent's frame, m.
  Quat rotation = Quat::Identity();  ///< From the parent's frame, with the joint at zero.
  double mass = 0.0;                 ///< kg.
  Vec3 com = Vec3::Zero();           ///< m.
  Vec3 inertia = Vec3::Zero();       ///< kg·m² about the centre of mass, along the link's axes.
  std::vector<Shape> shapes;
  int first_axis = 0;      ///< Its joint is `axis_count` axes from here: hinges in series, a ball,
  int axis_count = 0;      ///< or none for a link that is fixed to its parent.
  int first_position = 0;  ///< Where the joint stands in `Motion::position`.
  bool ball = false;
  double ball_limit = 0.0;  ///< Largest total rotation of a ball, rad.
  bool aerofoil = false;    ///< Whether the air's force on it is left to the caller.
};

/// A tree of links in depth-first order, with their axes in the same order.
struct Skeleton {
  std::vector<Link> links;
  std::vector<Axis> axes;
  int position_count = kRootPositions;
  /// What each link wears, with every plate as it lies at zero. A bare body has none. The engine
  /// does not read these: it has the plates themselves.
  std::vector<Mass> burdens;

  [[nodiscard]] int link_count() const { return static_cast<int>(links.size()); }
  [[nodiscard]] int axis_count() const { return static_cast<int>(axes.size()); }
  [[nodiscard]] int dof_count() const { return kRootDofs + axis_count(); }
  /// The first link of those that are fixed to this one.
  [[nodiscard]] int WeldOf(int link) const {
    while (link > 0 && links[link].axis_count == 0) link = links[link].parent;
    return link;
  }
  /// Whether at most one joint lies between two links. Their shapes then overlap by design.
  [[nodiscard]] bool AreJoined(int first, int second) const {
    const auto [above, below] = std::minmax({WeldOf(first), WeldOf(second)});
    return above == below || WeldOf(links[below].parent) == above;
  }
};

/// Where a skeleton is and how it moves: all that the engine needs to continue exactly.
struct Motion {
  /// The root's place and quaternion, then an angle for each hinge and a quaternion for each ball.
  Vector position;
  /// The root's velocity in the world and angular velocity in its own frame, then each axis' speed.
  Vector velocity;
  Vector warm_start;  ///< The constraint solver's last accelerations.
  Vector inner;       ///< See `Attachment::inner`. Nothing else has any.

  [[nodiscard]] Quat QuatAt(int index) const {
    return {position[index], position[index + 1], position[index + 2], position[index + 3]};
  }
  void SetQuatAt(int index, const Quat& quat) {
    position[index] = quat.w();
    position.segment<3>(index + 1) = quat.vec();
  }
  void Visit(Archive& archive) {
    archive.Field("position", position);
    archive.Field("velocity", velocity);
    archive.Field("warm_start", warm_start);
    if (inner.size() > 0) archive.Field("inner", inner);
  }
};

struct PlateModel;
struct PlateState;

inline std::vector<int> Counted(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// Some of a model's trees, props and ties, by their positions in it, in rising order.
struct Members {
  std::vector<int> trees;
  std::vector<int> props;
  std::vector<int> ties;

  bool operator==(const Members&) const = default;
};

/// Everything that can collide.
struct Model {
  struct Tree {
    std::string name;
    const Skeleton* skeleton = nullptr;
    std::array<int, 2> hands{};  ///< Links.
    const PlateModel* plating = nullptr;
    const PlateState* plate_state = nullptr;  ///< Of that harness.
    bool fused = false;                       ///< Whether its plates are only mass.
  };
  struct Prop {
    std::string name;
    const Rigid* rigid = nullptr;
  };
  std::vector<Tree> trees;
  std::vector<Prop> props;
  std::vector<Tie> ties;  ///< Their ends are positions in `props`.
  const Terrain* terrain = nullptr;
  Weather weather;
  double gravity = kEarthGravity;  ///< m/s², downward.
  double step = 0.002;             ///< s.
  double contact_memory = 8.0;     ///< MiB for contacts and the constraint solver.

  [[nodiscard]] Members All() const;
  /// A model of these alone, over the same terrain. @pre Their ties end on them, or on the world.
  [[nodiscard]] Model Part(const Members& members) const;
};

}  // namespace thew::physics
