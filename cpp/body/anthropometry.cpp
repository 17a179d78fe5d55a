#include "body/anthropometry.h"

#include <cmath>

namespace thew::body {
namespace {

/// One row of de Leva's table 4. The last four are shares of the length.
struct Row {
  double length;  ///< m, for a man of 1.741 m.
  double mass;    ///< Share of the whole.
  double com;     ///< From the upper end, or from the heel.
  double gyration_front;
  double gyration_side;
  double gyration_long;
};

constexpr Row kHeadAndNeck{0.2429, 0.0694, 0.5002, 0.303, 0.315, 0.261};
constexpr Row kUpperTrunk{0.2421, 0.1596, 0.5066, 0.505, 0.320, 0.465};
constexpr Row kMiddleTrunk{0.2155, 0.1633, 0.4502, 0.482, 0.383, 0.468};
constexpr Row kLowerTrunk{0.1457, 0.1117, 0.6115, 0.615, 0.551, 0.587};
constexpr Row kUpperArm{0.2817, 0.0271, 0.5772, 0.285, 0.269, 0.158};
constexpr Row kForearm{0.2689, 0.0162, 0.4574, 0.276, 0.265, 0.121};
constexpr Row kHand{0.1879, 0.0061, 0.3624, 0.235, 0.288, 0.184};  // The palm faces the thigh.
constexpr Row kThigh{0.4222, 0.1416, 0.4095, 0.329, 0.329, 0.149};
constexpr Row kShank{0.4403, 0.0433, 0.4395, 0.251, 0.246, 0.102};
constexpr Row kFoot{0.2581, 0.0137, 0.4415, 0.257, 0.245, 0.124};

constexpr double kTableHeight = 1.741;
constexpr double kHumanHeight = 1.80;
constexpr double kHumanMass = 75.0;
constexpr double kTrunkShare = kUpperTrunk.mass + kMiddleTrunk.mass + kLowerTrunk.mass;
constexpr double kTrunkLength = kUpperTrunk.length + kMiddleTrunk.length + kLowerTrunk.length;

// Drillis and Contini (1966), as shares of height.
constexpr double kAnkleHeight = 0.039;
constexpr double kFootWidth = 0.055;

/// The table's lengths leave too little for the ankle, so the stack above it is scaled to fit.
constexpr double kStackScale = kHumanHeight * (1.0 - kAnkleHeight) /
                               (kHeadAndNeck.length + kTrunkLength + kThigh.length + kShank.length);
constexpr double kLimbScale = kHumanHeight / kTableHeight;

// The table has no neck, shoulder or toes. These shares are estimates, cut out of its segments.
constexpr double kNeckShareOfHead = 0.2;
constexpr double kToesShareOfFoot = 0.12;
constexpr double kShoulderShareOfUpperTrunk = 0.072;

/// What all shares are multiplied by so that they still sum to one.
double LimbShareScale(const Build& build) {
  return 1.0 / (1.0 + kTrunkShare * (build.mass_distribution - 1.0));
}

/// A segment that runs along z, with its upper end at `top`.
Lump FromRow(const Row& row, double body_mass, double length, double girth, double top) {
  const Vec3 moments = Vec3(row.gyration_front, row.gyration_side, row.gyration_long).cwiseAbs2();
  const double width = row.length * kLimbScale * girth;
  const Vec3 spread = Vec3::Constant(0.5 * moments.sum()) - moments;
  return {.mass = row.mass * body_mass,
          .com = {0.0, 0.0, top - row.com * length},
          .spread = spread.cwiseProduct(Vec3(width, width, length).cwiseAbs2())};
}

/// What is left of `whole` without `part`, so that the two together still equal the whole.
Lump Without(const Lump& whole, const Lump& part) {
  Lump rest{.mass = whole.mass - part.mass};
  rest.com = (whole.mass * whole.com - part.mass * part.com) / rest.mass;
  const Vec3 moment = whole.mass * (whole.spread + whole.com.cwiseAbs2()) -
                      part.mass * (part.spread + part.com.cwiseAbs2());
  rest.spread = moment / rest.mass - rest.com.cwiseAbs2();
  return rest;
}

}  // namespace

Proportions::Proportions(const Build& build)
    : size(build.height / kHumanHeight),
      ankle_height(kAnkleHeight * build.height),
      foot_length(kFoot.length * kLimbScale * size),
      heel(0.26 * foot_length),
      toes(0.25 * foot_length),
      shin(kShank.length * kStackScale * size * build.limb_length),
      thigh(kThigh.length * kStackScale * size * build.limb_length),
      neck(0.28 * kHeadAndNeck.length * kStackScale * size),
      head(kHeadAndNeck.length * kStackScale * size - neck),
      upper_arm(kUpperArm.length * kLimbScale * size * build.limb_length),
      lower_arm(kForearm.length * kLimbScale * size * build.limb_length),
      hand(kHand.length * kLimbScale * size) {
  const double trunk_length = build.height - ankle_height - shin - thigh - neck - head;
  trunk = trunk_length / (kTrunkLength * kStackScale);
  lower_trunk = kLowerTrunk.length * kStackScale * trunk;
  middle_trunk = kMiddleTrunk.length * kStackScale * trunk;
  upper_trunk = kUpperTrunk.length * kStackScale * trunk;

  // Girth keeps each part's density that of the human.
  const double bulk = build.mass / kHumanMass * LimbShareScale(build);
  limb_girth = std::sqrt(bulk / (size * build.limb_length));
  trunk_girth = std::sqrt(bulk * build.mass_distribution / trunk);
  foot_width = kFootWidth * kHumanHeight * std::sqrt(size * limb_girth);

  // Joints stand far enough apart for the flesh between them, and no closer than bone would be.
  half_hip_width = 0.09 * std::max(limb_girth, std::sqrt(size * limb_girth));
  const double half_shoulder_width = std::max(0.14 * trunk_girth + 0.05 * limb_girth, 0.175 * size);
  clavicle_root = {0.0, 0.02 * size, 0.71 * upper_trunk};
  clavicle = {0.0, half_shoulder_width - clavicle_root.y(), -0.08 * upper_trunk};
}

SegmentMasses::SegmentMasses(const Build& build, const Proportions& sizes) {
  const double limbs = build.mass * LimbShareScale(build);
  const auto limb = [&](const Row& row, double length) {
    return FromRow(row, limbs, length, sizes.limb_girth, 0.0);
  };
  const auto trunk = [&](const Row& row, double length) {
    return FromRow(row, limbs * build.mass_distribution, length, sizes.trunk_girth, length);
  };
  upper_arm = limb(kUpperArm, sizes.upper_arm);
  lower_arm = limb(kForearm, sizes.lower_arm);
  hand = limb(kHand, sizes.hand);
  thigh = limb(kThigh, sizes.thigh);
  shin = limb(kShank, sizes.shin);
  spine_lower = trunk(kMiddleTrunk, sizes.middle_trunk);

  // The foot lies along x.
  foot = limb(kFoot, sizes.foot_length);
  foot.com = {-foot.com.z() - sizes.heel, 0.0, -0.55 * sizes.ankle_height};
  foot.spread.reverseInPlace();
  const Vec3 ball(sizes.foot_length - sizes.heel - sizes.toes, 0.0, -sizes.ankle_height);
  toes = {.mass = kToesShareOfFoot * foot.mass,
          .com = ball + Vec3(0.35 * sizes.toes, 0.0, 0.2 * sizes.ankle_height),
          .spread = foot.spread.cwiseProduct(Vec3(0.06, 1.0, 0.15))};
  foot = Without(foot, toes);
  toes.com -= ball;

  // Each hip is half the lower trunk, moved aside by as much of its width as leaves it some.
  hip = trunk(kLowerTrunk, sizes.lower_trunk);
  hip.mass /= 2.0;
  hip.com.y() = 0.85 * std::sqrt(hip.spread.y());
  hip.spread.y() -= Square(hip.com.y());

  const Lump upper_trunk = trunk(kUpperTrunk, sizes.upper_trunk);
  const double reach = 0.19 * sizes.trunk_girth;
  shoulder = {.mass = kShoulderShareOfUpperTrunk * upper_trunk.mass,
              .com = {0.0, 0.62 * reach - sizes.clavicle_root.y(), 0.5 * sizes.clavicle.z()},
              .spread = Vec3(0.13 * reach, 0.22 * reach, 0.11 * sizes.upper_trunk).cwiseAbs2()};
  const Vec3 left = sizes.clavicle_root + shoulder.com;
  spine_upper = Without(upper_trunk, {.mass = 2.0 * shoulder.mass,
                                      .com = {0.0, 0.0, left.z()},
                                      .spread = shoulder.spread + Vec3(0, Square(left.y()), 0)});

  const double length = sizes.neck + sizes.head;
  const Lump head_and_neck = FromRow(kHeadAndNeck, limbs, length, sizes.size, length);
  neck = {.mass = kNeckShareOfHead * head_and_neck.mass,
          .com = {0.0, 0.0, 0.65 * sizes.neck},
          .spread = Square(sizes.size) * Vec3(0.028, 0.028, 0.022).cwiseAbs2()};
  head = Without(head_and_neck, neck);
  head.com.z() -= sizes.neck;
}

}  // namespace thew::body
