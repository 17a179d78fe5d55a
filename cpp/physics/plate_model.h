// Armour as it sits on one body, and what has become of it.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/capsule.h"
#include "physics/model.h"

namespace thew::physics {

/// A flat piece of a plate's outer face. Its metal lies behind it. Two corners may be the same.
struct Facet {
  std::array<Vec3, 4> corners;  ///< Anticlockwise from outside.

  /// Along the outward normal, and as long as its area.
  [[nodiscard]] Vec3 Area() const {
    return 0.5 * (corners[2] - corners[0]).cross(corners[3] - corners[1]);
  }
  [[nodiscard]] Vec3 Middle() const {
    return 0.25 * (corners[0] + corners[1] + corners[2] + corners[3]);
  }
};

/// One way in which a plate can move on what carries it.
struct Rivet {
  static constexpr int kNone = -1;

  bool slides = false;
  Vec3 pivot = Vec3::Zero();
  Vec3 axis = Vec3::UnitY();
  double lower = 0.0;  ///< rad or m.
  double upper = 0.0;
  int follows = kNone;  ///< A hinge of the skeleton, of whose angle it takes the share `ratio`.
  double ratio = 0.0;
};

/// Its geometry is in the frame of its link, with every rivet at zero.
struct Plate {
  std::string name;
  int link = 0;
  int parent = Rivet::kNone;  ///< An earlier plate on that link, to which it is fastened.
  std::vector<Facet> facets;
  std::vector<Rivet> rivets;
  double thickness = 0.0;  ///< m.
  Material material;
  int straps = 1;
  bool drapes = false;  ///< A hanging panel of mail, which gives way to the limbs.

  // `PlateModel::Index` sets these.
  int first_facet = 0;
  int first_rivet = 0;
  bool moves = false;  ///< On its link.
  Mass mass;
};

/// A leather between two lames that are not coupled: a spring with stops on a sum of angles.
struct Leather {
  std::vector<std::pair<int, double>> rivets;
  int axis = 0;
  double share = 0.0;  ///< Of that hinge of the skeleton.
  double lower = 0.0;
  double upper = 0.0;
  double stiffness = 0.0;
};

/// Two parts of a dressed body. The flesh of its links is numbered first, and then its plates.
using PartPair = std::array<int, 2>;

struct PlateModel {
  std::vector<Plate> plates;
  bool coupled = true;  ///< Whether rivets follow their joints exactly, or through `leathers`.
  std::vector<Leather> leathers;
  std::vector<Mass> mail;       ///< For each link.
  std::vector<PartPair> clear;  ///< Those that cannot touch while they are undamaged.
  int facet_count = 0;
  int rivet_count = 0;

  [[nodiscard]] int plate_count() const { return static_cast<int>(plates.size()); }
  void Index();

  struct Placing {
    Frame frame;
    Vec6 twist = Vec6::Zero();  ///< About the link's origin.
  };
  /// A plate in its link's frame, from the rivets' motion.
  [[nodiscard]] Placing Place(int plate, const Motion& rivets) const;
  /// Puts the rivets where they follow these joint angles.
  void Follow(const Vector& angles, Motion& rivets) const;
  /// What each link carries. @param all Whether plates that move on it count.
  [[nodiscard]] std::vector<Mass> Burdens(const PlateState& plate_state, bool all) const;
};

/// A plate that has come off.
struct LoosePlate {
  int plate = 0;
  /// The place and quaternion of its frame, its velocity as a root's, and its warm start.
  Eigen::Matrix<double, 19, 1> motion = Eigen::Matrix<double, 19, 1>::Zero();

  void Visit(Archive& archive) {
    archive.Integer("plate", plate, 0, std::numeric_limits<int>::max());
    archive.Field("motion", motion);
  }
};

struct PlateState {
  PlateState() = default;
  explicit PlateState(const PlateModel& plating);

  Motion rivets;
  Vector dents;  ///< How far each facet is driven in, m.
  std::vector<LoosePlate> loose;

  [[nodiscard]] const LoosePlate* FindLoose(int plate) const {
    const auto found = std::ranges::find(loose, plate, &LoosePlate::plate);
    return found == loose.end() ? nullptr : &*found;
  }
  [[nodiscard]] bool IsDented(const Plate& plate) const {
    return !dents.segment(plate.first_facet, std::ssize(plate.facets)).isZero(0.0);
  }
  /// Whether one compiled model serves both.
  [[nodiscard]] bool HasShapeOf(const PlateState& other) const;
};

}  // namespace thew::physics
