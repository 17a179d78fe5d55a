#include "control/legs.h"

#include <algorithm>
#include <cmath>

namespace thew {
namespace {

constexpr double kDeepestKnee = 1.65;     ///< rad, in a full crouch.
constexpr double kPressDown = 200.0;      ///< 1/s² that draws a planted foot onto the ground.
constexpr double kTiltedPitch = 0.02;     ///< rad beyond which a foot turns about an edge.
constexpr double kAnkleReserve = 0.12;    ///< rad of dorsiflexion left when the heel has to rise.
constexpr double kSoleTurnWeight = 0.02;  ///< m²: angular against linear, for a planted foot.

double Crouched(double knee, double crouch) { return knee + crouch * (kDeepestKnee - knee); }

/// Height of a hip over its ankle, for a leg of this length that reaches `out` along the ground.
double Rise(double length, const Vec2& out, double least_share) {
  return std::sqrt(std::max(Square(length) - out.squaredNorm(), least_share * Square(length)));
}

/// A height for the hips, and the acceleration towards it.
struct Ride {
  double height;
  double acceleration;
};

/// The ride that has them low enough for the swinging leg to reach its footstep.
Ride RideToLand(const Context& context, const Balance& balance, const Footsteps& plan,
                const Step& step, double crouch, double climb) {
  const Gains& gains = context.gains;
  const Leg& leg = context.body.legs[step.side];
  const Ground& ground = context.percept.ground;
  const double time_left = std::max(step.time_left(), 0.0);
  const double phase = balance.omega * time_left;
  const Vec2 hip = balance.feet[step.side].hip.head<2>() +
                   (balance.com - plan.pressure) * (std::cosh(phase) - 1.0) +
                   balance.velocity * std::sinh(phase) / balance.omega;
  const Vec3 ankle = ground.PointAt(step.place) - ground.Frame(step.yaw) * leg.sole;
  const double length = leg.Length(Crouched(gains.landing_knee, crouch));
  const double height = ankle.z() + Rise(length, ankle.head<2>() - hip, 0.6);
  const double final_climb =
      ground.Along(balance.velocity).z() - gains.landing_sink * balance.velocity.norm();
  const double time = std::max(time_left, gains.landing_horizon);
  return {height, 6.0 * (height - context.percept.model.origin().z()) / Square(time) -
                      (4.0 * climb + 2.0 * final_climb) / time};
}

/// The ride that keeps one leg's knee at `knee` as the body vaults over a flat foot.
Ride RideToVault(const Context& context, const Balance& balance, const Footsteps& plan, int side,
                 double knee, double climb) {
  const Foot& foot = balance.feet[side];
  const Leg& leg = context.body.legs[side];
  const Vec2 out = (foot.hip - foot.ankle).head<2>();
  const double rise = Rise(leg.Length(knee), out, 0.5);
  const double rise_rate = -out.dot(balance.velocity) / rise;
  const Vec2 acceleration = Square(balance.omega) * (balance.com - plan.pressure);
  const double curving =
      -(balance.velocity.squaredNorm() + Square(rise_rate) + out.dot(acceleration)) / rise;
  const double ankle = (context.percept.ground.PointAt(foot.place()) - foot.flat * leg.sole).z();
  const double error = ankle + rise - foot.hip.z();
  return {context.percept.model.origin().z() + error,
          curving + Spring(context.gains.height_rate, error, rise_rate - climb)};
}

/// A heel rises when the body is falling past its toe, and the gait expects it, the foot is
/// handing over, or it is holding the hips down. Rising on the toe is what spares the walk a
/// crouch.
bool HeelRises(const Context& context, const Balance& balance, const Gait& gait,
               const Footsteps& plan, int side, bool holds_hips_down) {
  if (!plan.step) return false;
  const Step& step = *plan.step;
  const Foot& foot = balance.feet[side];
  const Leg& leg = context.body.legs[side];
  const auto ahead = [&](const Vec2& v) { return Rotate(-foot.yaw, v).x(); };
  const double past_toe = ahead(balance.capture_point - foot.place()) - leg.half_sole.x();
  if (past_toe < 0.0) return false;
  if (plan.on_toe[side]) return true;
  if (step.lifted() && step.time_left() < gait.toe_time() && gait.toe_time() > 0.0) return true;
  if (ahead((foot.hip - foot.ankle).head<2>()) < 0.1 * context.length) return false;
  if (!step.lifted()) return side == step.side;
  const bool ankle_spent =
      context.Angle(leg.ankle) > context.body.joints[leg.ankle].max_angle - kAnkleReserve;
  const bool committed = holds_hips_down && past_toe > context.gains.heel_rise_lead;
  return step.airborne > 0.5 * step.duration && (committed || ankle_spent);
}

/// The hips follow the lowest of each flat leg's arc and the descent that the next landing needs.
void PlanHeight(const Context& context, const Balance& balance, const Gait& gait, double crouch,
                Footsteps& plan, Objectives& objectives) {
  const Gains& gains = context.gains;
  const Dynamics& model = context.percept.model;
  const double climb = model.Velocity(Body::kPelvis, model.origin()).z();
  const auto lower = [](const Ride& a, const Ride& b) {
    return b.acceleration < a.acceleration ? b : a;
  };
  Ride to_land{model.origin().z(), gains.hips_up};
  if (plan.step && plan.step->lifted()) {
    to_land = lower(to_land, RideToLand(context, balance, plan, *plan.step, crouch, climb));
  }
  Ride ride = to_land;
  for (const int side : {kLeft, kRight}) {
    if (!plan.Planted(side)) continue;
    const double rest = context.body.joints[context.body.legs[side].knee].rest_angle;
    const double knee = Crouched(plan.step ? std::max(gains.stance_knee, rest) : rest, crouch);
    const Ride to_vault = RideToVault(context, balance, plan, side, knee, climb);
    plan.on_toe[side] = HeelRises(context, balance, gait, plan, side,
                                  to_vault.acceleration < to_land.acceleration - gains.heel_rise);
    if (!plan.on_toe[side]) ride = lower(ride, to_vault);
  }
  const double most_down = gains.hips_down * context.percept.gravity / kEarthGravity;
  objectives.points.push_back({.link = Body::kPelvis,
                               .point = model.origin(),
                               .goal = {model.origin().x(), model.origin().y(), ride.height},
                               .acceleration = {0.0, 0.0, std::max(ride.acceleration, -most_down)},
                               .weights = {0.0, 0.0, gains.height_weight * balance.footing}});
}

/// The part of the sole that is down stays where it is, and the rest comes down unless the heel is
/// meant to be up.
void PlanStance(const Context& context, const Balance& balance, const Footsteps& plan, int side,
                Objectives& objectives) {
  const Gains& gains = context.gains;
  const Foot& foot = balance.feet[side];
  const Leg& leg = context.body.legs[side];
  const bool on_toe = plan.on_toe[side];
  const double weight = gains.stance_weight * balance.footing;

  Vec3 pivot = foot.sole;
  if (on_toe || std::abs(foot.pitch) > kTiltedPitch) {
    pivot += (on_toe || foot.pitch > 0.0 ? 1.0 : -1.0) * leg.half_sole.x() * foot.rotation.col(0);
  }
  Vec3 acceleration = -gains.stance_damping * context.percept.model.Velocity(leg.foot, pivot);
  const double gap = std::clamp(context.percept.ground.HeightOf(pivot), 0.0, 0.05 * context.length);
  acceleration.z() -= kPressDown / Square(context.time) * gap;
  objectives.points.push_back({.link = leg.foot,
                               .point = pivot,
                               .goal = context.percept.ground.PointAt(pivot.head<2>()),
                               .acceleration = acceleration,
                               .weights = Vec3::Constant(weight)});

  const Vec3 across = foot.flat.col(1);
  const Mat3 goal = Turn(on_toe ? foot.pitch : 0.0, across) * foot.flat;
  const Vec3 turn = Spring<Vec3>(gains.foot_rate, RotationError(goal, foot.rotation), -foot.spin);
  objectives.turns.push_back(
      {.link = leg.foot,
       .goal = goal,
       .acceleration = turn,
       .axes = foot.flat,
       .weights = kSoleTurnWeight * Square(context.length) * weight * Vec3(1, on_toe ? 0 : 1, 1)});
  if (!on_toe) return;

  const double to_flat = Spring(gains.foot_rate, -foot.pitch, -foot.spin.dot(across));
  objectives.turn_limits.push_back({.link = leg.foot, .axis = across, .least = to_flat});
  JointObjective& knee = objectives.joints[leg.knee];
  const bool hands_over = plan.step && plan.step->side == side;
  knee.angle = std::max(knee.angle, hands_over ? gains.push_off_knee : gains.stance_knee);
  knee.weight = gains.push_off_weight;
}

/// With nothing to stand on, the feet are held level, ready to land.
void PlanReadyFoot(const Context& context, const Balance& balance, int side,
                   Objectives& objectives) {
  const Foot& foot = balance.feet[side];
  const Vec3 error = RotationError(foot.flat, foot.rotation);
  objectives.turns.push_back(
      {.link = context.body.legs[side].foot,
       .goal = foot.flat,
       .acceleration = Spring<Vec3>(context.gains.foot_rate, error, -foot.spin),
       .weights = Vec3::Constant(0.1 * context.gains.foot_weight * balance.footing)});
}

}  // namespace

void PlanLegs(const Context& context, const Balance& balance, const Gait& gait, double crouch,
              Footsteps& plan, Objectives& objectives) {
  for (const Leg& leg : context.body.legs) {
    JointObjective& knee = objectives.joints[leg.knee];
    knee.angle = Crouched(knee.angle, crouch);
    knee.lower = std::max(knee.lower, std::min(context.gains.straightest_knee, knee.upper));
  }
  const bool supported = !PlannedSupports(context, balance, plan).patches().empty();
  if (supported) PlanHeight(context, balance, gait, crouch, plan, objectives);
  for (const int side : {kLeft, kRight}) {
    if (!plan.Planted(side)) continue;
    if (supported) {
      PlanStance(context, balance, plan, side, objectives);
    } else {
      PlanReadyFoot(context, balance, side, objectives);
    }
  }

  objectives.supports = PlannedSupports(context, balance, plan);
  objectives.pressure = context.percept.ground.PointAt(plan.pressure);
  objectives.pressure_weight =
      context.gains.balance_weight * balance.footing * Square(kEarthGravity / balance.height);
}

}  // namespace thew
