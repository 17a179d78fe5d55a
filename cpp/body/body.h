// A body's fixed description: skeleton, joints, muscles, and which part plays which role.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "body/build.h"
#include "body/darkfire.h"
#include "body/fitted_armour.h"
#include "body/muscle.h"
#include "physics/model.h"

namespace thew::body {

/// Each axis has two muscles: the one that raises its angle, then the one that lowers it.
constexpr int RaisingMuscle(int axis) { return 2 * axis; }
constexpr int LoweringMuscle(int axis) { return 2 * axis + 1; }

/// The links and axes of one leg, and the sizes that planning needs.
struct Leg {
  int thigh = 0;
  int shin = 0;
  int foot = 0;
  int toes = 0;
  int hip_flex = 0;
  int hip_abduct = 0;
  int hip_twist = 0;
  int knee = 0;
  int ankle = 0;
  int ankle_roll = 0;
  int toe = 0;
  double thigh_length = 0.0;
  double shin_length = 0.0;
  Vec3 sole = Vec3::Zero();       ///< Centre of the sole, toes included, in the foot's frame, m.
  Vec2 half_sole = Vec2::Zero();  ///< Half its length and width, m.
  double ball = 0.0;              ///< How far ahead of that centre the toes hinge, m.

  /// From hip to ankle with the knee bent by `bend`, m.
  [[nodiscard]] double Length(double bend) const {
    return std::sqrt(Square(thigh_length) + Square(shin_length) +
                     2.0 * thigh_length * shin_length * std::cos(bend));
  }
  /// The reverse.
  [[nodiscard]] double Bend(double length) const {
    const double cosine = (Square(length) - Square(thigh_length) - Square(shin_length)) /
                          (2.0 * thigh_length * shin_length);
    return std::acos(std::clamp(cosine, -1.0, 1.0));
  }
};

struct Arm {
  int upper_arm = 0;
  int forearm = 0;
  int hand = 0;
  int first_axis = 0;  ///< The arm's axes run from its clavicle to its wrist.
  int axis_count = 0;
  int shoulder_axis = 0;  ///< The first of its ball's three: across, raise and twist.
  int elbow = 0;
  double length = 0.0;              ///< From the shoulder to the hand's centre of mass, m.
  Vec3 shoulder = Vec3::Zero();     ///< From the middle of the hips when upright, m.
  Quat hanging = Quat::Identity();  ///< The upper arm's frame in the chest's, when straight down.
};

/// One rigid part of a wing. Its link's y is its span, z its leading edge, and -x its upper side.
struct Panel {
  int link = 0;
  int twist = 0;               ///< The axis that raises its leading edge.
  Vec3 centre = Vec3::Zero();  ///< Where the air acts, in the link's frame, m.
  double area = 0.0;           ///< m².
  double radius = 0.0;         ///< Of that centre, along the spread wing from its root, m.
};

struct Wing {
  static constexpr int kPanels = 3;
  std::array<Panel, kPanels> panels;  ///< From the root outward.
  int sweep = 0;
  int flap = 0;
  int elbow = 0;
  int wrist = 0;
};

/// What the controller groups axes by.
enum class Region : std::uint8_t { kSpine, kNeck, kArm, kLeg, kWing };

struct Body {
  static constexpr int kMostAxes = 64;
  Build build;
  physics::Skeleton skeleton;
  std::vector<JointSpec> joints;  ///< One for each axis.
  std::vector<Region> regions;    ///< Likewise.
  /// For each axis of a ball, its angle when the ball is at zero. Zero for a hinge.
  std::vector<double> centres;
  std::vector<MuscleSpec> muscles;
  std::vector<std::string> muscle_names;

  static constexpr int kPelvis = 0;
  int waist = 0;
  int chest = 0;
  int head = 0;
  std::array<Leg, 2> legs;
  std::array<Arm, 2> arms;
  std::vector<Wing> wings;  ///< None, or the left and the right.
  double wingspan = 0.0;    ///< m.
  double wing_area = 0.0;   ///< Of both, m².
  double wing_arm = 0.0;    ///< The mean radius of that area, m.
  Darkfire darkfire;

  std::shared_ptr<const FittedArmour> armour;  ///< Null if it wears no armour.

  double mass = 0.0;  ///< With its armour, kg.
  double bare_mass = 0.0;
  double height = 0.0;      ///< m.
  double hip_height = 0.0;  ///< With straight legs, m.
  double hip_width = 0.0;   ///< Between the hip joints, m.

  [[nodiscard]] int muscle_count() const { return static_cast<int>(muscles.size()); }
  [[nodiscard]] int plate_count() const { return armour ? armour->plating.plate_count() : 0; }
  [[nodiscard]] bool flies() const { return !wings.empty() || darkfire.lit(); }
  [[nodiscard]] bool IsWing(int link) const { return skeleton.links[link].aerofoil; }
  /// How far a link's plates stand off from it, m.
  [[nodiscard]] double BulkOf(int link) const { return armour ? armour->bulks[link] : 0.0; }
  [[nodiscard]] bool IsMailed(int link) const { return armour && armour->mail_areas[link] > 0.0; }
  /// Its weight on Earth, N: the unit of force in the solve and the audit.
  [[nodiscard]] double weight() const { return mass * kEarthGravity; }
};

/// The least and the most torque that darkfire can add across an axis, N·m. It leaves wings be.
inline Vec2 BoostRange(const Body& body, int axis) {
  if (body.regions[axis] == Region::kWing) return Vec2::Zero();
  return body.darkfire.torque * Vec2(-body.muscles[LoweringMuscle(axis)].max_torque,
                                     body.muscles[RaisingMuscle(axis)].max_torque);
}

/// The human form, scaled to a build.
/// @throws std::invalid_argument that names the field or part at fault.
Body MakeBody(const Build& build);

}  // namespace thew::body
