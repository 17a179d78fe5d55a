// Lengths, masses and inertias of a build's segments, after de Leva (1996), male.
#pragma once

#include "base/math.h"
#include "body/build.h"

namespace thew::body {

/// Sizes in metres, and scales that are 1 for the human.
struct Proportions {
  explicit Proportions(const Build& build);

  double size;         ///< Scale of height.
  double limb_girth;   ///< Scale of a limb's thickness.
  double trunk_girth;  ///< Scale of the trunk's.
  double trunk;        ///< Scale of the trunk's length.
  double foot_width;

  double ankle_height;
  double foot_length;
  double heel;  ///< From the back of the sole to the ankle.
  double toes;  ///< From the ball of the foot to its tip.
  double shin;
  double thigh;
  double lower_trunk;
  double middle_trunk;
  double upper_trunk;
  double neck;
  double head;
  double upper_arm;
  double lower_arm;
  double hand;

  double half_hip_width;
  Vec3 clavicle_root;  ///< The left one, in the chest's frame.
  Vec3 clavicle;       ///< From there to the shoulder joint.
};

/// A mass with the variance of its distribution along each axis.
struct Lump {
  double mass = 0.0;           ///< kg.
  Vec3 com = Vec3::Zero();     ///< m.
  Vec3 spread = Vec3::Zero();  ///< m².

  /// Principal moments about the centre of mass, kg·m².
  [[nodiscard]] Vec3 Inertia() const { return mass * (Vec3::Constant(spread.sum()) - spread); }
};

/// Each segment in its own frame, whose origin is its joint. Paired ones are the left.
struct SegmentMasses {
  SegmentMasses(const Build& build, const Proportions& sizes);

  Lump hip, spine_lower, spine_upper, neck, head;
  Lump shoulder, upper_arm, lower_arm, hand;
  Lump thigh, shin, foot, toes;
};

}  // namespace thew::body
