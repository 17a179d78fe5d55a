// The human's joint axes and muscles. `docs/body.md` gives the source of each figure.
#pragma once

#include <span>
#include <string_view>

#include "body/body.h"

namespace thew::body {

/// Rates of the three-compartment model for one region of the body.
struct Endurance {
  double fatigue_rate;
  double recovery_rate;
  double rest_multiplier;
};

struct MuscleRow {
  std::string_view name;
  double max_torque;
  double max_speed;
  double half_speed;
  double tendon_stretch = 0.0;
};

/// One axis, on the left side where there are two.
struct AxisRow {
  std::string_view segment;  ///< The one that it moves.
  std::string_view name;
  std::array<double, 3> direction;
  JointSpec joint;
  double armature;
  Endurance endurance;
  MuscleRow raising;
  MuscleRow lowering;
};

/// The axes of one segment are adjacent, from the parent's side to its own.
std::span<const AxisRow> HumanAxes();

/// 1/s. The small muscles of the arms, the neck and the wings respond sooner.
constexpr double HumanActivationSpeed(Region region) {
  return region == Region::kSpine || region == Region::kLeg ? 35.0 : 50.0;
}

}  // namespace thew::body
