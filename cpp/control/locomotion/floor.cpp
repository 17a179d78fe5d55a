#include "control/locomotion/floor.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kGoalLag = 0.06;     ///< s.
constexpr double kBeyondRange = 0.1;  ///< rad by which a goal may press a joint on its stop.
/// The most that a lagging muscle can damp a free limb, 1/s.
constexpr double kDampingRate = 40.0;

void PullJoints(const Context& context, const AxisValues& goals, AxisValues& torques) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const sense::Percept& percept = context.percept;
  for (int i = 0; i < body.skeleton.link_count(); ++i) {
    const physics::Link& link = body.skeleton.links[i];
    const int first = link.first_axis;
    Vec3 error = Vec3::Zero();
    for (int k = 0; k < link.axis_count; ++k)
      error[k] = goals[first + k] - context.Angle(first + k);
    if (link.ball) error = percept.joints.ToSpeeds(i) * error;
    for (int k = 0; k < link.axis_count; ++k) {
      const int axis = first + k;
      const int dof = physics::kRootDofs + axis;
      const double inertia = context.mass_matrix(dof, dof);
      const double strength = 0.5 * (body.muscles[body::RaisingMuscle(axis)].max_torque +
                                     body.muscles[body::LoweringMuscle(axis)].max_torque);
      const double stiffness =
          std::min(strength / gains.lying_give, inertia * Square(gains.lying_rate));
      const double damping = std::min(gains.lying_damping * stiffness, inertia * kDampingRate);
      torques[axis] = stiffness * error[k] - damping * percept.motion.velocity[dof];
    }
  }
}

}  // namespace

void FollowLimbs(const Context& context, const Limbs& limbs, double speed, AxisValues& goals,
                 TaskList& tasks) {
  const int count = context.body.skeleton.axis_count();
  const double most = context.dt * speed;
  const double share = LagShare(context.dt, kGoalLag * context.time);
  for (int axis = 0; axis < count; ++axis) {
    const body::JointSpec& joint = context.body.joints[axis];
    const double wish = std::clamp(limbs.angle(axis), joint.min_angle - kBeyondRange,
                                   joint.max_angle + kBeyondRange);
    goals[axis] += std::clamp(share * (wish - goals[axis]), -most, most);
  }
  AxisValues torques = AxisValues::Zero();
  PullJoints(context, goals, torques);
  for (int axis = 0; axis < count; ++axis) tasks.AddTorque(axis, torques[axis]);
}

}  // namespace thew::control
