#include "equipment/armour/poses.h"

#include <algorithm>
#include <cmath>

#include "base/names.h"
#include "body/joints.h"
#include "equipment/armour/dummy.h"

namespace thew::equipment {
namespace {

using Angles = std::map<std::string, double, std::less<>>;

/// rad between the poses of a motion, by how many joints move in it.
constexpr std::array kPoseSteps{1.0, 0.08, 0.25, 0.45};

void AddGrid(const body::Body& body, std::span<const JointSpan> spans, double step, Angles& angles,
             std::vector<Vector>& poses) {
  if (spans.empty()) return poses.push_back(PoseWith(body, angles));
  const auto& [joint, first, last] = spans.front();
  const int steps = static_cast<int>(std::ceil(std::abs(last - first) / step));
  for (int i = 0; i <= steps; ++i) {
    angles[joint] = i == steps ? last : first + i * ((last - first) / steps);
    AddGrid(body, spans.subspan(1), step, angles, poses);
  }
}

}  // namespace

Vector PoseWith(const body::Body& body, const Angles& angles) {
  Vector pose = NeutralAngles(body);
  const auto angle = [&](std::string_view name, double otherwise) {
    const auto found = angles.find(name);
    return found == angles.end() ? otherwise : found->second;
  };
  if (std::ranges::any_of(kArmAngles,
                          [&](std::string_view name) { return angles.contains(name); })) {
    const body::Arm& left = body.arms[kLeft];
    const double plane = angle(kArmAngles[0], 0.0);
    const Quat raised =
        Turn(angle(kArmAngles[1], 0.0), Vec3(std::cos(plane), -std::sin(plane), 0.0)) *
        Turn(-angle(kArmAngles[2], 0.0), Vec3::UnitZ()) * left.hanging;
    for (const body::Arm& arm : body.arms)
      pose.segment<3>(arm.shoulder_axis) = body::BallAngles(body, left.upper_arm, raised);
  }
  for (int axis = 0; axis < pose.size(); ++axis) {
    const std::string& name = body.skeleton.axes[axis].name;
    pose[axis] = angle(name, angle(Unsided(name), pose[axis]));
  }
  return pose;
}

bool HasJoint(const body::Body& body, std::string_view name) {
  return std::ranges::count(kArmAngles, name) > 0 ||
         std::ranges::any_of(body.skeleton.axes, [&](const physics::Axis& axis) {
           return name == axis.name || name == Unsided(axis.name);
         });
}

Matrix PosesOver(const body::Body& body, std::span<const std::vector<JointSpan>> motions,
                 double ease) {
  const Vector neutral = NeutralAngles(body);
  std::vector<Vector> poses{neutral};
  for (const std::vector<JointSpan>& motion : motions) {
    if (!std::ranges::all_of(motion, [&](const JointSpan& s) { return HasJoint(body, s.joint); }))
      continue;
    const auto moving =
        std::ranges::count_if(motion, [](const JointSpan& s) { return s.first != s.last; });
    Angles angles;
    AddGrid(body, motion, kPoseSteps.at(moving), angles, poses);
  }
  Matrix rows(poses.size(), neutral.size());
  for (int i = 0; i < rows.rows(); ++i) rows.row(i) = neutral + ease * (poses[i] - neutral);
  return rows;
}

}  // namespace thew::equipment
