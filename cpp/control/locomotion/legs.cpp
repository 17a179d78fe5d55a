#include "control/locomotion/legs.h"

#include <algorithm>
#include <cmath>

namespace thew::control {
namespace {

constexpr double kDeepestKnee = 1.65;   ///< rad, in a full crouch.
constexpr double kLowestHips = 0.65;    ///< Of their height: where a landing means to have stopped.
constexpr double kPressDown = 200.0;    ///< 1/s² that draws a planted foot onto the ground.
constexpr double kTiltedPitch = 0.02;   ///< rad beyond which a foot turns about an edge.
constexpr double kFlatPitch = 0.1;      ///< rad that a heel which is kept down may rise.
constexpr double kAnkleReserve = 0.12;  ///< rad of dorsiflexion left when the heel has to rise.
constexpr double kSoleTurnWeight = 0.02;  ///< m²: angular against linear, for a planted foot.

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
Ride RideToLand(const Context& context, const sense::Balance& balance, const Footsteps& plan,
                const Footstep& step, double crouch, double climb) {
  const Gains& gains = context.gains;
  const body::Leg& leg = context.body.legs[step.side];
  const Plane& ground = step.ground;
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
  return {height, Cubic(height - context.percept.model.origin().z(), climb, final_climb, time)};
}

/// The ride that keeps one leg's knee at `knee` as the body vaults over a foot at this pitch.
Ride RideToVault(const Context& context, const sense::Balance& balance, const Footsteps& plan,
                 int side, double knee, double pitch, double climb) {
  const sense::Foot& foot = balance.feet[side];
  const body::Leg& leg = context.body.legs[side];
  const Vec3 ball = foot.ground().PointAt(foot.Along(leg.ball).head<2>());
  const Vec3 ankle =
      ball - foot.flat * (Turn(pitch, Vec3::UnitY()) * (leg.sole + leg.ball * Vec3::UnitX()));
  const Vec2 out = (foot.hip - (pitch > 0.0 ? ankle : foot.ankle)).head<2>();
  const double rise = Rise(leg.Length(knee), out, 0.5);
  const double rise_rate = -out.dot(balance.velocity) / rise;
  const Vec2 acceleration = Square(balance.omega) * (balance.com - plan.pressure);
  const double curving =
      -(balance.velocity.squaredNorm() + Square(rise_rate) + out.dot(acceleration)) / rise;
  const double error = ankle.z() + rise - foot.hip.z();
  return {context.percept.model.origin().z() + error,
          curving + Spring(context.gains.height_rate, error, rise_rate - climb)};
}

/// The least upward acceleration that stops a fast descent before the legs have folded.
double Cushion(const Context& context, const sense::Balance& balance) {
  const Gains& gains = context.gains;
  const double sink = balance.ground.rise.dot(balance.velocity) - balance.climb;
  if (sink < gains.cushion_speed) return -kEarthGravity;
  const double hips = balance.ground.HeightOf(context.percept.model.origin());
  const double room =
      std::min(hips - kLowestHips * context.body.hip_height, gains.cushion_time * sink);
  return Square(sink) / (2.0 * std::max(room, 0.03 * context.length));
}

/// A heel rises when the body is falling past its toe, and the gait expects it, the foot is
/// handing over, or it is holding the hips down. Rising on the toe is what spares the walk a
/// crouch.
bool HeelRises(const Context& context, const sense::Balance& balance, const Gait& gait,
               const Footsteps& plan, int side, bool holds_hips_down) {
  if (!plan.step || plan.step->is_free()) return false;
  const Footstep& step = *plan.step;
  const sense::Foot& foot = balance.feet[side];
  const body::Leg& leg = context.body.legs[side];
  const auto ahead = [&](const Vec2& v) { return Rotate(-foot.yaw, v).x(); };
  const double past_toe = ahead(context.capture() - foot.place()) - gait.toe();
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
void PlanHeight(const Context& context, const sense::Balance& balance, const Gait& gait,
                double crouch, Footsteps& plan, Tasks& tasks) {
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const double climb = (model.Velocity(body::Body::kPelvis, model.origin()) - balance.carried).z();
  const auto lower = [](const Ride& a, const Ride& b) {
    return b.acceleration < a.acceleration ? b : a;
  };
  Ride to_land{model.origin().z(), gains.hips_up};
  if (plan.step && plan.step->lifted() && !plan.step->held) {
    to_land = lower(to_land, RideToLand(context, balance, plan, *plan.step, crouch, climb));
  }
  Ride ride = to_land;
  for (const int side : {kLeft, kRight}) {
    if (!plan.Planted(side)) continue;
    const double rest = context.body.joints[context.body.legs[side].knee].rest_angle;
    const double knee = Crouched(plan.step ? std::max(gains.stance_knee, rest) : rest, crouch);
    const Ride to_vault = RideToVault(context, balance, plan, side, knee, 0.0, climb);
    plan.on_toe[side] = HeelRises(context, balance, gait, plan, side,
                                  to_vault.acceleration < to_land.acceleration - gains.heel_rise);
    if (!plan.on_toe[side]) {
      ride = lower(ride, to_vault);
    } else if (plan.step && (plan.step->lifted() || plan.step->is_given())) {
      ride =
          lower(ride, RideToVault(context, balance, plan, side, knee, gains.highest_heel, climb));
    }
  }
  ride.acceleration = std::max(ride.acceleration, Cushion(context, balance));
  const double most_down = gains.hips_down * context.percept.gravity / kEarthGravity;
  tasks.points.push_back({.link = body::Body::kPelvis,
                          .point = model.origin(),
                          .goal = {model.origin().x(), model.origin().y(), ride.height},
                          .acceleration = {0.0, 0.0, std::max(ride.acceleration, -most_down)},
                          .weights = {0.0, 0.0, gains.height_weight * context.support()}});
}

/// The part of the sole that is down stays where it is, and the rest comes down unless the heel is
/// meant to be up.
void PlanStance(const Context& context, const sense::Balance& balance, const Footsteps& plan,
                int side, Tasks& tasks) {
  const Gains& gains = context.gains;
  const sense::Foot& foot = balance.feet[side];
  const body::Leg& leg = context.body.legs[side];
  const bool on_toe = plan.on_toe[side];
  const double weight =
      (plan.running ? gains.run_stance_weight : gains.stance_weight) * context.support();
  const double damping = plan.running ? gains.run_damping : gains.stance_damping;

  Vec3 pivot = foot.sole;
  if (on_toe || std::abs(foot.pitch) > kTiltedPitch) {
    pivot = foot.Along(on_toe || foot.pitch > 0.0 ? leg.ball : -leg.half_sole.x());
  }
  const Vec3 velocity = context.percept.model.Velocity(leg.foot, pivot) - foot.spot.velocity;
  Vec3 acceleration = foot.spot.acceleration - damping * velocity;
  const double gap = std::clamp(foot.ground().HeightOf(pivot), 0.0, 0.05 * context.length);
  acceleration.z() -= kPressDown / Square(context.time) * gap;
  tasks.points.push_back({.link = leg.foot,
                          .point = pivot,
                          .goal = foot.ground().PointAt(pivot.head<2>()),
                          .acceleration = acceleration,
                          .weights = Vec3::Constant(weight)});

  const Vec3 across = foot.flat.col(1);
  const Mat3 goal = Turn(on_toe ? foot.pitch : 0.0, across) * foot.flat;
  Vec3 turn = Spring<Vec3>(gains.foot_rate, RotationError(goal, foot.rotation), -foot.spin);
  // From a heel strike, the load brings the sole down and the shin's muscles only ease it.
  const bool rocks = !on_toe && foot.pitch < -kTiltedPitch;
  if (rocks)
    turn += across *
            (Spring(gains.rocker_rate, -foot.pitch, -foot.spin.dot(across)) - turn.dot(across));
  const double pitch_share = rocks ? gains.rocker_share : (on_toe ? 0.0 : 1.0);
  tasks.orientations.push_back(
      {.link = leg.foot,
       .goal = goal,
       .acceleration = turn,
       .axes = foot.flat,
       .weights = kSoleTurnWeight * Square(context.length) * weight * Vec3(1.0, pitch_share, 1.0)});

  // The toes stay on the ground as the heel leaves it.
  JointTask& toe = tasks.joints[leg.toe];
  toe.angle = std::max(foot.pitch, 0.0);
  toe.rate = foot.pitch > 0.0 ? foot.spin.dot(across) : 0.0;
  if (!on_toe) return;

  const double to_flat = Spring(gains.foot_rate, -foot.pitch, -foot.spin.dot(across));
  tasks.link_limits.push_back({.link = leg.foot, .axis = across, .least = to_flat});
  JointTask& knee = tasks.joints[leg.knee];
  if (plan.running) {
    const double left = plan.running->duration - plan.running->elapsed;
    knee.angle = gains.run_leaving_knee;
    knee.frequency = 0.0;
    knee.acceleration = Cubic(knee.angle - context.Angle(leg.knee), context.Rate(leg.knee), 0.0,
                              std::max(left, gains.stride_horizon));
    knee.weight = gains.run_leaving_weight;

    // A heel that shot up would throw the knee forward, and the leg would fold.
    const double rising = (1.0 - gains.run_heel_phase) * plan.running->duration;
    const double risen = std::max(rising - left, 0.0);
    const double curve = 2.0 * gains.run_heel_pitch / Square(rising);
    const double most =
        (risen > 0.0 ? curve : 0.0) + Spring(gains.stride_rate,
                                             kFlatPitch + 0.5 * curve * Square(risen) - foot.pitch,
                                             curve * risen - foot.spin.dot(across));
    tasks.link_limits.push_back(
        {.link = leg.foot, .axis = -across, .least = -most, .weight = gains.run_heel_weight});
  } else {
    const bool hands_over = plan.step && plan.step->side == side &&
                            (!plan.step->is_given() || plan.step->transfer > 0.0);
    knee.angle = std::max(knee.angle, hands_over ? gains.push_off_knee : gains.stance_knee);
    knee.weight = hands_over ? gains.push_off_weight : gains.toe_knee_weight;
    knee.frequency = gains.toe_knee_rate;
  }
}

/// With nothing to stand on, each foot reaches for where it will be needed, toes first.
void PlanReadyFoot(const Context& context, const sense::Balance& balance, int side, Tasks& tasks) {
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;
  const sense::Foot& foot = balance.feet[side];
  const body::Leg& leg = context.body.legs[side];
  const double yaw = context.percept.facing();
  const double falling = SmoothStep(foot.clearance, 0.0, 0.05 * context.length);
  const Mat3 goal = foot.ground().Frame(yaw) * Turn(falling * gains.ready_pitch, Vec3::UnitY());
  const Vec3 error = RotationError(goal, foot.rotation);
  tasks.orientations.push_back(
      {.link = leg.foot,
       .goal = goal,
       .acceleration = Spring<Vec3>(gains.foot_rate, error, -foot.spin),
       .weights = Vec3::Constant(0.1 * gains.foot_weight * context.support())});

  const Vec2 lead = ClampLength(gains.ready_lead * balance.velocity, 0.45 * context.length);
  const Vec2 place =
      model.com().head<2>() + lead +
      Rotate(yaw, {gains.ready_ahead, 0.6 * SideSign(side) * context.body.hip_width});
  const Vec3 gap(place.x() - foot.sole.x(), place.y() - foot.sole.y(), 0.0);
  const Vec3 closing(balance.velocity.x() - foot.sole_velocity.x(),
                     balance.velocity.y() - foot.sole_velocity.y(), 0.0);
  tasks.points.push_back({.link = leg.foot,
                          .point = foot.sole,
                          .goal = foot.sole + gap,
                          .acceleration = Spring<Vec3>(gains.swing_rate, gap, closing),
                          .weights = gains.swing_weight * context.support() * Vec3(1.0, 1.0, 0.0)});
  JointTask& knee = tasks.joints[leg.knee];
  knee.angle = std::max(knee.angle, gains.ready_knee);
  knee.weight = std::max(knee.weight, gains.swing_knee_weight * context.support());
}

}  // namespace

double Crouched(double knee, double crouch) { return knee + crouch * (kDeepestKnee - knee); }

void PlanFreeLeg(const Context& context, int side, Tasks& tasks) {
  JointTask& knee = tasks.joints[context.body.legs[side].knee];
  knee.angle = std::max(knee.angle, context.gains.swing_knee);
}

void PlanLegs(const Context& context, const sense::Balance& balance, const Gait& gait,
              double crouch, Footsteps& plan, Tasks& tasks) {
  for (const body::Leg& leg : context.body.legs) {
    JointTask& knee = tasks.joints[leg.knee];
    knee.angle = Crouched(knee.angle, crouch);
    knee.KeepAbove(context.gains.straightest_knee);
    tasks.joints[leg.toe].frequency = context.gains.toe_rate;
  }
  const bool supported = !PlannedSupports(context, balance, plan).patches().empty();
  const bool thrusts = plan.running.has_value();
  if (supported && !thrusts) PlanHeight(context, balance, gait, crouch, plan, tasks);
  for (const int side : {kLeft, kRight}) {
    if (!plan.Planted(side)) continue;
    if (supported || plan.running) {
      PlanStance(context, balance, plan, side, tasks);
    } else {
      PlanReadyFoot(context, balance, side, tasks);
    }
  }

  tasks.supports = PlannedSupports(context, balance, plan);
  tasks.thrust = plan.thrust;
  tasks.thrust_weight =
      !thrusts ? 0.0 : Square(kEarthGravity) * context.support() * context.gains.thrust_weight;
  tasks.pressure = balance.ground.PointAt(plan.pressure);
  tasks.pressure_weight =
      (plan.running ? context.gains.run_balance_weight : context.gains.balance_weight) *
      context.support() * Square(kEarthGravity / balance.height);
}

}  // namespace thew::control
