#include "equipment/armour/mobility.h"

#include <map>
#include <set>

#include "body/joints.h"
#include "equipment/armour/dummy.h"

namespace thew::equipment {
namespace {

constexpr double kSweepStep = 0.025;     ///< rad.
constexpr double kNarrowestRange = 0.1;  ///< rad.
constexpr double kOvertravel = 0.06;     ///< rad by which a joint may pass its stop.
constexpr double kGuardRaise = 1.5;      ///< rad.
constexpr double kGuardRoom = 0.2;   ///< rad that are kept free, since other guards meet sooner.
constexpr double kProvedGap = 4e-4;  ///< m.
constexpr double kClosePair = 0.02;  ///< m. MuJoCo passes over any further pair quickly.

void SweepAxis(Dummy& dummy, Vector start, int axis, bool upper, body::Body& body,
               body::FittedArmour& armour) {
  body::JointSpec& joint = body.joints[axis];
  double& limit = upper ? joint.max_angle : joint.min_angle;
  start[axis] = std::clamp(start[axis], joint.min_angle, joint.max_angle);
  const int count = static_cast<int>(std::abs(limit - start[axis]) / kSweepStep) + 2;
  Matrix poses = start.transpose().replicate(count, 1);
  poses.col(axis) = Vector::LinSpaced(count, start[axis], limit);
  const std::optional<Dummy::Block> block = dummy.FirstBlock(poses, true);
  if (!block || block->pose == 0) return;
  // Where flesh would meet flesh, the limit depends on the other joints, and is left to contact.
  const std::optional<Dummy::Block> bare = dummy.FirstBlock(poses, false);
  // But a crouch drives the thigh straight at the plate above it, with the body's weight.
  const bool folds_hip =
      upper && (axis == body.legs[kLeft].hip_flex || axis == body.legs[kRight].hip_flex);
  if (bare && (!folds_hip || block->pose >= bare->pose)) return;
  // That plate gives on its rivets, so the thigh may rest on it.
  const double angle =
      std::min(poses(block->pose - 1, axis) + (bare ? kOvertravel : 0.0), joint.max_angle);
  if (std::abs(angle - (upper ? joint.min_angle : joint.max_angle)) < kNarrowestRange) return;
  if (!bare) limit = angle;
  joint.rest_angle = std::clamp(joint.rest_angle, joint.min_angle, joint.max_angle);
  std::erase_if(armour.range_limits, [&](const body::RangeLimit& old) {
    return old.axis == axis && old.upper == upper;
  });
  armour.range_limits.push_back({axis, upper, angle, block->pair});
}

/// A guard draws a raised arm across the breastplate, which a hanging one never meets.
void SweepGuard(Dummy& dummy, Vector pose, const body::Body& body, const body::Arm& arm,
                body::FittedArmour& armour) {
  const int across = arm.shoulder_axis;
  const int reach = across - 1;
  pose.segment<3>(across) = Vec3(0.0, kGuardRaise, 0.0);
  pose[reach] = body.joints[reach].max_angle;
  const double limit = body.joints[across].max_angle;
  const int count = static_cast<int>(limit / kSweepStep) + 2;
  Matrix poses = pose.transpose().replicate(count, 1);
  poses.col(across) = Vector::LinSpaced(count, 0.0, limit);
  const std::optional<Dummy::Block> block = dummy.FirstBlock(poses, true);
  const std::optional<Dummy::Block> bare = dummy.FirstBlock(poses, false);
  if (!block || block->pose == 0 || (bare && block->pose >= bare->pose)) return;
  std::erase_if(armour.range_limits,
                [&](const body::RangeLimit& old) { return old.axis == across && old.upper; });
  armour.range_limits.push_back(
      {across, true, poses(block->pose - 1, across) - kGuardRoom, block->pair});
}

void ClearArms(Dummy& dummy, body::Body& body) {
  constexpr double kRoom = 0.004;       // m.
  constexpr double kBareSpread = 0.12;  // rad.
  constexpr double kSway = 0.06;
  constexpr int kTries = 24;
  for (const int side : {kLeft, kRight}) {
    const body::Arm& arm = body.arms[side];
    const auto is_on_arm = [&](int part) {
      return dummy.LinkOf(part) >= arm.upper_arm && dummy.LinkOf(part) <= arm.hand;
    };
    const auto rubs = [&](const physics::PartPair& pair) {
      const bool beside = std::ranges::any_of(pair, [&](int part) {
        return dummy.LinkOf(part) == arm.upper_arm || dummy.LinkOf(part) == arm.upper_arm - 1;
      });
      return pair[1] >= dummy.link_count() && is_on_arm(pair[0]) != is_on_arm(pair[1]) &&
             dummy.Nearest(pair, beside ? 0.0 : kRoom);
    };
    Vector angles = body::RestAngles(body);
    for (int i = 0; i < kTries; ++i) {
      const double spread = kBareSpread - kSway + 0.02 * i;
      Vector tried = body::RestAngles(body);
      SpreadArm(body, side, spread, tried);
      dummy.Pose(tried);
      if (std::ranges::any_of(dummy.pairs(), rubs)) continue;
      if (i > 0) SpreadArm(body, side, spread + kSway, angles);
      break;
    }
    for (int axis = arm.first_axis; axis < arm.elbow; ++axis) {
      body::JointSpec& joint = body.joints[axis];
      joint.rest_angle = std::clamp(angles[axis], joint.min_angle, joint.max_angle);
    }
  }
}

void ClearLegs(Dummy& dummy, body::Body& body) {
  constexpr double kSpread = 0.005;  // rad at a time.
  constexpr int kTries = 20;
  const auto rubs = [&](const physics::PartPair& pair) {
    const auto [first, second] = std::minmax({dummy.LinkOf(pair[0]), dummy.LinkOf(pair[1])});
    return pair[1] >= dummy.link_count() && first >= body.legs[kLeft].thigh &&
           first <= body.legs[kLeft].toes && second >= body.legs[kRight].thigh &&
           dummy.Nearest(pair, 0.002);
  };
  for (int i = 0; i < kTries; ++i) {
    dummy.Pose(body::RestAngles(body));
    if (std::ranges::none_of(dummy.pairs(), rubs)) return;
    for (const body::Leg& leg : body.legs) {
      for (const int axis : {leg.hip_abduct, leg.ankle_roll}) {
        body::JointSpec& joint = body.joints[axis];
        joint.rest_angle = std::min(joint.rest_angle + kSpread, joint.max_angle);
      }
    }
  }
}

/// The axes that move one part on the other. It has -1 if a rivet does so on its own.
std::set<int> AxesBetween(const body::Body& body, const physics::PlateModel& plating,
                          const Dummy& dummy, const physics::PartPair& pair) {
  std::set<int> axes;
  for (int a = dummy.LinkOf(pair[0]), b = dummy.LinkOf(pair[1]); a != b;) {
    int& lower = a > b ? a : b;
    const physics::Link& link = body.skeleton.links[lower];
    for (int k = 0; k < link.axis_count; ++k) axes.insert(link.first_axis + k);
    lower = link.parent;
  }
  for (const int part : pair) {
    for (int i = part - dummy.link_count(); i >= 0; i = plating.plates[i].parent) {
      for (const physics::Rivet& rivet : plating.plates[i].rivets) axes.insert(rivet.follows);
    }
  }
  return axes;
}

}  // namespace

void FindRangeLimits(body::Body& body, body::FittedArmour& armour) {
  if (armour.plating.plates.empty()) return;
  Dummy dummy(body, armour.plating);
  const Vector neutral = NeutralAngles(body);
  for (const physics::Link& link : body.skeleton.links) {
    Vector start = neutral;
    if (link.ball) start.segment<3>(link.first_axis) = Vec3(&body.centres[link.first_axis]);
    for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis) {
      for (const bool upper : {false, true}) SweepAxis(dummy, start, axis, upper, body, armour);
    }
  }
  for (const body::Arm& arm : body.arms) SweepGuard(dummy, neutral, body, arm, armour);
  ClearLegs(dummy, body);
  ClearArms(dummy, body);
}

// Between two samples a pair moves by no more than their gaps together, so none is missed.
std::vector<physics::PartPair> ProveClear(const body::Body& body,
                                          const physics::PlateModel& plating) {
  constexpr double kFineStep = 0.005;  // rad.
  if (!plating.coupled) return {};
  Dummy dummy(body, plating);
  struct Trial {
    physics::PartPair pair;
    Frame frame;
    double room = 0.0;  ///< That it may still move, m.
    bool close = false;
    bool touches = false;
  };
  std::map<int, std::vector<Trial>> by_axis;
  for (const physics::PartPair& pair : dummy.pairs()) {
    const std::set<int> axes = AxesBetween(body, plating, dummy, pair);
    if (pair[1] >= dummy.link_count() && axes.size() == 1 && *axes.begin() >= 0)
      by_axis[*axes.begin()].push_back({.pair = pair});
  }
  std::vector<physics::PartPair> clear;
  for (auto& [axis, trials] : by_axis) {
    const physics::Axis& range = body.skeleton.axes[axis];
    Vector angles = NeutralAngles(body);
    const auto count =
        static_cast<int>((range.upper - range.lower + 2.0 * kOvertravel) / kFineStep) + 1;
    for (int i = -1; i <= count; ++i) {
      angles[axis] = range.lower - kOvertravel + i * kFineStep;
      dummy.Pose(angles);
      for (Trial& trial : trials) {
        const double step = dummy.Travel(trial.pair, trial.frame);
        trial.frame = dummy.Relative(trial.pair);
        if (i < 0 || trial.touches) continue;
        trial.room -= step;
        if (trial.room > kProvedGap) continue;
        const std::optional<Dummy::Touch> touch = dummy.Nearest(trial.pair, kClosePair);
        trial.room = touch ? touch->gap : kClosePair;
        trial.close |= touch.has_value();
        trial.touches = trial.room < kProvedGap + step;
      }
    }
    for (const Trial& trial : trials) {
      if (trial.close && !trial.touches) clear.push_back(trial.pair);
    }
  }
  return clear;
}

}  // namespace thew::equipment
