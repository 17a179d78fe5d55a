#include "control/posture/pressing.h"

#include <algorithm>

#include "sense/outside_force.h"

namespace thew::control {
namespace {

constexpr double kFullStretch = 0.1;    ///< m beyond its form, where an arm has no push left.
constexpr double kCramped = 0.13;       ///< m short of it.
constexpr double kStretchSpring = 2.5;  ///< Body weights a metre, by which the push fades there.

}  // namespace

void PushAlong(const Context& context, const Chest& chest, int link, const Vec3& point,
               const Vec3& stray, double& lagged_yield, Eigen::Ref<Vec3> acceleration,
               Tasks& tasks) {
  const Gains& gains = context.gains;
  const Pressing& bind = *context.requests.press;
  const Vec3 along = chest.axes().col(0);
  const double yielded = stray.dot(along);
  lagged_yield += LagShare(context.dt, gains.press_judging) * (yielded - lagged_yield);
  const double weight = context.body.weight();
  // Pushed far in, it stiffens whatever the feet can hold.
  const double own = std::min(
      {bind.force + gains.press_spring * yielded * weight,
       bind.most + kStretchSpring * std::max(yielded - kCramped * context.length, 0.0) * weight,
       kStretchSpring * (yielded / context.length + kFullStretch) * weight});
  const double speed = along.dot(context.percept.model.Velocity(link, point) - chest.velocity);
  acceleration -= along * (along.dot(acceleration) + gains.press_damping * speed);
  tasks.forces.push_back({.link = link,
                          .point = point,
                          .force = (sense::kTouchResistedByJoints * bind.felt - own) * along,
                          .moves_body = false});
}

}  // namespace thew::control
