#include "control/locomotion/running.h"

#include <algorithm>
#include <cmath>

#include "control/locomotion/gait.h"

namespace thew::control {
namespace {

using Mat2 = Eigen::Matrix2d;

constexpr int kSlices = 8;                ///< Of a stance, to integrate over it.
constexpr double kLongestContact = 0.86;  ///< Of the step's period.
constexpr double kSlowestBounce = 0.7;    ///< m/s below which a jolt is taken on both feet.
constexpr double kOverstretched = 0.985;  ///< Of the leg's length, where it can push no more.
constexpr double kMostExcess = 0.6;       ///< m/s.
constexpr double kTrailTime = 0.08;  ///< s for which a trailing foot is taken to keep its speed.
constexpr double kMostSplay = 0.5;   ///< rad between the feet.

/// The steady run at one speed.
struct Rhythm {
  Rhythm(const Context& context, const sense::Balance& balance, double speed) {
    const Gains& gains = context.gains;
    const double slowness = std::sqrt(kEarthGravity / balance.gravity());
    // The gains give it between two speeds, and it follows a power of the speed outside them.
    const double scaled = std::max(speed * slowness / context.time, 0.55 * kRunningSpeed);
    const double ratio = scaled / std::clamp(scaled, kRunningSpeed, kSprintingSpeed);
    period = slowness * gains.run_period * std::pow(ratio, -gains.run_quickening);
    const double weakness =
        std::pow(std::min(context.condition().vigour.mean(), 1.0), -gains.run_sparing);
    contact = std::min(
        slowness * weakness * gains.run_contact * std::pow(ratio, -gains.contact_shortening),
        kLongestContact * period);
  }

  double period;
  double contact;
};

/// The vertical force at a phase of a stance is this times its mean and skew: a leaning parabola,
/// blended with a flatter curve of the same area.
Vec2 Pulse(const RunningStep& running, double phase) {
  const double side = std::min(Square(2.0 * phase - 1.0), 1.0);
  const double force =
      std::lerp(1.5 * (1.0 - side), 1.125 * (1.0 - Square(Square(side))), running.flatness);
  return force * Vec2(1.0, 2.0 * phase - 1.0);
}

/// How the speed at take-off follows from the offset from the pressure, and the speed, at `phase`.
Vec2 Transition(const RunningStep& running, double phase, double omega) {
  const double slice = std::max(1.0 - phase, 0.0) / kSlices;
  const double time = slice * running.duration;
  Vec2 place(1.0, 0.0);
  Vec2 speed(0.0, 1.0);
  for (int i = 0; i < kSlices; ++i) {
    const double force =
        std::max(Pulse(running, phase + (i + 0.5) * slice).dot(running.force), 0.0);
    place += 0.5 * time * speed;
    speed += time * Square(omega) * force * place;
    place += 0.5 * time * speed;
  }
  return speed;
}

/// The height of the hips over the ground as a foot lands `out` ahead of them.
double LandingHeight(const Context& context, double out) {
  const body::Leg& leg = context.body.legs[kLeft];
  const double length = leg.Length(context.gains.run_landing_knee);
  const double ankle = std::min(std::abs(out - leg.sole.x()), 0.6 * length);
  return std::sqrt(Square(length) - Square(ankle)) - leg.sole.z() + context.gains.run_drop;
}

/// The pulse, nearest to the bounce's own, that takes off at the right height and climb.
Vec2 FitPulse(const Context& context, const sense::Balance& balance, const sense::Foot& foot,
              const RunningStep& running, double stubbornness) {
  const Gains& gains = context.gains;
  const double gravity = balance.gravity();
  const double left = running.duration - running.elapsed;
  const double slice = left / kSlices;
  Mat2 effect = Mat2::Zero();  // On the height and on the climb.
  for (int i = 0; i < kSlices; ++i) {
    const double time = (i + 0.5) * slice;
    effect += gravity * slice * Vec2(left - time, 1.0) *
              Pulse(running, (running.elapsed + time) / running.duration).transpose();
  }
  const Plane& ground = foot.ground();
  const double height = ground.HeightOf(context.percept.model.com()) - balance.above_hips;
  const double climb = balance.climb - ground.rise.dot(balance.velocity);
  const double out =
      0.5 * running.duration * balance.velocity.norm() - gains.run_pressure + running.reach;
  const Vec2 goal(LandingHeight(context, out) + running.lift,
                  0.5 * gravity * running.flight + gains.run_climb - running.excess[1] -
                      running.lift / std::max(running.flight, 0.1 * context.time));
  const Vec2 coasting(height + left * (climb - 0.5 * gravity * left), climb - gravity * left);
  const Mat2 scale = Vec2(gains.run_height_share / running.duration, 1.0).asDiagonal() *
                     Mat2::Identity() / context.time;
  effect = scale * effect;
  const Vec2 miss = scale * (goal - coasting) - effect * running.force;
  Vec2 force =
      running.force + (effect.transpose() * effect + stubbornness * Mat2::Identity()).inverse() *
                          effect.transpose() * miss;
  force[0] = std::clamp(force[0], 0.5, 4.0);
  force[1] = std::clamp(force[1], -force[0], force[0]);
  return force;
}

/// The bounce that the pace calls for on one foot, at the speed at which the body goes.
RunningStep Usual(const Context& context, const sense::Balance& balance, const Pace& pace, int side,
                  double speed) {
  const Gains& gains = context.gains;
  const Rhythm rhythm(context, balance, speed);
  // The worse leg is asked for less flight.
  RunningStep running{.duration = rhythm.contact,
                      .flight = (rhythm.period - rhythm.contact) * context.condition().Favour(side),
                      .lift = gains.run_lift,
                      .flatness = gains.run_flatness};
  // A walk can neither make nor take a full flight.
  const double over = speed / RunningThreshold(context, balance) - (pace.runs ? 0.0 : 0.5);
  const double grounded =
      gains.run_grounding * (1.0 - SmoothStep(over, 0.7, 1.05)) * running.flight;
  running.flight -= grounded;
  running.duration += grounded;
  running.force = {1.0 + running.flight / running.duration, 0.0};
  return running;
}

/// The velocity to take off with from the foot on `side`, after landing on it with `velocity`.
/// @param wait s until the middle of that flight.
Vec2 TakeOffVelocity(const Context& context, const sense::Balance& balance, const Pace& pace,
                     const RunningStep& running, int side, const Vec2& velocity, double wait) {
  const Gains& gains = context.gains;
  const double heading = pace.heading + gains.run_turning * pace.turn * wait;
  const Vec2 steady = Transition(running, 0.0, balance.omega);
  const double width = gains.run_width * context.body.hip_width + RoomForLegs(context.body);
  const double sway = width / (2.0 * (steady[1] + 1.0) / steady[0] + running.flight);
  const Vec2 now = Rotate(-heading, velocity);
  const double grip = 0.35 * balance.friction.minCoeff() * balance.gravity();
  const double period = running.duration + running.flight;
  const double gain = std::min(gains.run_gaining, grip) * period;
  const double loss = std::min(gains.run_braking, grip) * period;
  const double change = std::clamp(gains.run_response * (pace.aim().x() - now.x()), -loss, gain);
  return Rotate(heading, {now.x() + change, pace.aim().y() - SideSign(side) * sway});
}

/// From the middle of a sole to where the pressure acts at a phase of its stance.
Vec2 PressureOn(const Context& context, double yaw, double phase) {
  const Gains& gains = context.gains;
  return Rotate(yaw, {gains.run_pressure + gains.run_roll * (phase - 0.5), 0.0});
}

/// Puts the step where its own bounce will take off with the velocity that the pace wants.
void Place(const Context& context, const sense::Balance& balance, const Pace& pace, const Vec2& com,
           const Vec2& velocity, double excess, Footstep& step) {
  const Gains& gains = context.gains;
  const RunningStep running = Usual(context, balance, pace, step.side, velocity.norm());
  const double wait = std::max(step.time_left(), 0.0) + 0.5 * running.duration;
  const Vec2 wanted = TakeOffVelocity(context, balance, pace, running, step.side, velocity,
                                      wait + 0.5 * (running.duration + running.flight));
  const Vec2 transition = Transition(running, 0.0, balance.omega);
  const double other = balance.feet[step.stance()].yaw;
  step.yaw = other + std::clamp(WrapAngle(pace.heading + pace.turn * wait - other), -kMostSplay,
                                kMostSplay);
  Vec2 out = Rotate(-step.yaw, (transition[1] * velocity - wanted) / transition[0]);
  out.x() += excess / transition[0] - gains.run_overlap * velocity.norm() * running.duration;
  step.place = com + Rotate(step.yaw, ClampLength(out, 0.65 * context.body.hip_height)) -
               PressureOn(context, step.yaw, 0.5);
  const double level = context.percept.model.origin().z() - context.body.hip_height;
  const Vec2 along = Rotate(step.yaw, Vec2::UnitX());
  const Vec2 hold = Foothold(context, step.place, step.yaw, along, level);
  const double most = gains.run_stretch;
  step.place += std::clamp(std::clamp(0.0, hold[0], hold[1]), -most, most) * along;
  step.ground = Treadable(context, step.place, level).plane;
}

void PlanPush(const Context& context, const sense::Balance& balance, const Pace& pace,
              Footsteps& plan, RunningStep& running, Footstep& step) {
  const Gains& gains = context.gains;
  const int side = step.stance();
  const sense::Foot& foot = balance.feet[side];
  const double phase = running.phase();
  const double left = running.duration - running.elapsed;
  RunningStep fitted = running;
  fitted.force = FitPulse(context, balance, foot, running, gains.run_stubbornness);
  plan.thrust =
      std::max(Pulse(running, phase + gains.thrust_lead / running.duration).dot(fitted.force),
               0.0) *
      balance.gravity() / kEarthGravity;

  const body::Leg& leg = context.body.legs[side];
  const bool ankle_spent =
      context.Angle(leg.ankle) > context.body.joints[leg.ankle].max_angle - 0.1;
  const bool past =
      Rotate(-foot.yaw, balance.com - foot.place()).x() > leg.ball + gains.run_heel_lead;
  plan.on_toe[side] |= past || ankle_spent;

  // The pressure rolls forward, and moves as far as the sole allows to mend the take-off.
  const Vec2 transition = Transition(fitted, phase, balance.omega);
  const Vec2 base =
      foot.place() + (1.0 - std::cos(foot.pitch)) * leg.ball * foot.flat.col(0).head<2>();
  const Vec2 mean = base + PressureOn(context, foot.yaw, 0.5 + 0.35 * phase);
  const Vec2 velocity = transition[0] * (balance.com - mean) + transition[1] * balance.velocity;
  const Vec2 miss = velocity - TakeOffVelocity(context, balance, pace, running, side, velocity,
                                               left + 0.5 * running.flight);
  const Polygon support = PlannedSupports(context, balance, plan).Hull();
  plan.pressure =
      support.Nearest(base + PressureOn(context, foot.yaw, phase) + gains.run_steering * miss);

  step.duration = step.airborne + left + running.flight;
  const Vec2 com =
      balance.com + left * 0.5 * (balance.velocity + velocity) + running.flight * velocity;
  Place(context, balance, pace, com, velocity, running.excess[0], step);
}

void PlanFlight(const Context& context, const sense::Balance& balance, const Pace& pace,
                double excess, Footstep& step, Footstep& next) {
  // The foot lands as the hips fall to the height from which it reaches the ground.
  const double gravity = balance.gravity();
  const Vec2 com = balance.com + std::max(step.time_left(), 0.0) * balance.velocity;
  const double hips = context.percept.model.com().z() - balance.above_hips;
  const double level =
      std::max(step.ground.LevelAt(step.place), hips - 2.0 * context.body.hip_height);
  const double drop = hips - level - LandingHeight(context, (step.place - com).norm());
  const double time =
      (balance.climb + std::sqrt(std::max(Square(balance.climb) + 2.0 * gravity * drop, 0.0))) /
      gravity;
  step.duration = step.airborne + std::max(time, 0.0);
  Place(context, balance, pace, balance.com + step.time_left() * balance.velocity, balance.velocity,
        excess, step);

  const Rhythm rhythm(context, balance, balance.velocity.norm());
  next.duration = next.airborne + step.time_left() + rhythm.period;
  const Vec2 velocity = Rotate(pace.turn * rhythm.period, balance.velocity);
  Place(context, balance, pace, balance.com + next.time_left() * velocity, velocity, excess, next);
}

/// The velocity that a push which is being felt will leave.
Vec2 Expected(const Context& context, const sense::Balance& balance) {
  return balance.velocity +
         context.gains.choice_anticipation * balance.omega * balance.capture_drift;
}

/// Fits a bounce's times to where the feet are as it begins.
void FitTiming(const Context& context, const sense::Balance& balance, int side, const Vec2& ahead,
               double speed, RunningStep& running) {
  const Gains& gains = context.gains;
  // A foot that lands late has less ground to push over, and has to push the harder.
  const double room = (balance.feet[side].place() - balance.com).dot(ahead) + gains.run_reach;
  const double spare = std::clamp(room / std::max(speed, 0.1) - running.duration,
                                  -0.4 * running.duration, 0.25 * running.duration);
  running.duration += spare < 0.0 ? spare : gains.run_easing * spare;
  running.flight += gains.run_catch_up * std::max(-spare, 0.0);

  // A leg that has been left behind needs a longer flight to come through.
  const sense::Foot& other = balance.feet[1 - side];
  const Vec2 trail = balance.com - other.place() +
                     kTrailTime * context.time * (balance.velocity - other.sole_velocity.head<2>());
  running.flight += gains.run_waiting * std::max(trail.dot(ahead) - gains.run_trail, 0.0);
}

/// Whether the hip has gone so far past the foot that the leg only drags.
bool Overstretched(const Context& context, const sense::Foot& foot, int side) {
  const body::Leg& leg = context.body.legs[side];
  const double longest = leg.Length(0.0) + (leg.sole + leg.ball * Vec3::UnitX()).norm();
  return (foot.hip - foot.Along(leg.ball)).norm() > kOverstretched * longest;
}

}  // namespace

bool Runs(const Context& context, const sense::Balance& balance, const Pace& pace, bool flew) {
  const Gains& gains = context.gains;
  const double threshold = RunningThreshold(context, balance);
  const double speed = Rotate(-pace.heading, balance.velocity).x();
  const bool asked = pace.runs && speed > (flew ? 0.0 : gains.run_entry) * threshold;
  const bool forced = speed > (flew ? gains.run_stopping : gains.run_forcing) * threshold;
  const bool jolts =
      flew && speed > kSlowestBounce * context.time && balance.climb < -gains.run_jolt;
  return asked || forced || jolts;
}

void PlaceFirstRunningStep(const Context& context, const sense::Balance& balance, const Pace& pace,
                           const Vec2& pressure, Footstep& step) {
  const double phase = balance.omega * std::max(step.time_left(), 0.0);
  const Vec2 lean = balance.com - pressure;
  Footstep placed = step;
  Place(context, balance, pace,
        pressure + std::cosh(phase) * lean + std::sinh(phase) / balance.omega * balance.velocity,
        std::sinh(phase) * balance.omega * lean + std::cosh(phase) * balance.velocity, 0.0, placed);
  // The walk knows better where it has room beside the standing foot.
  const Vec2 along = Rotate(step.yaw, Vec2::UnitX());
  step.place +=
      context.gains.run_shortening * std::min((placed.place - step.place).dot(along), 0.0) * along;
}

RunningStep StartRunningStep(const Context& context, const sense::Balance& balance,
                             const Pace& pace, int side, const std::optional<RunningStep>& last) {
  const Gains& gains = context.gains;
  const Vec2 ahead = Rotate(pace.heading, Vec2::UnitX());
  const Vec2 velocity = Expected(context, balance);
  const double speed = velocity.dot(ahead);
  RunningStep running = Usual(context, balance, pace, side, velocity.norm());
  // A walk is higher than a run, and one that is thrown forward has no time to sink.
  if (!last && !pace.runs) running.lift = std::max(running.lift, gains.trip_lift);
  running.speed =
      TakeOffVelocity(context, balance, pace, running, side, balance.velocity, 0.0).dot(ahead);
  if (last) {
    const double overflight = last->elapsed - last->duration - last->flight;
    const Vec2 miss =
        Vec2(speed - last->speed, 0.5 * balance.gravity() * overflight) / context.time;
    const Vec2 learnt = Vec2(gains.run_learning, gains.flight_learning)
                            .cwiseProduct(ClampLength(miss, kMostExcess));
    running.excess = context.time * ClampLength(last->excess / context.time + learnt, kMostExcess);
  }

  running.lift -= gains.run_yielding * std::max(-balance.climb - gains.run_jolt, 0.0);
  running.reach = gains.run_stooping * std::max(speed - running.speed, 0.0) /
                  Transition(running, 0.0, balance.omega)[0];
  FitTiming(context, balance, side, ahead, speed, running);
  running.force[0] = 1.0 + running.flight / running.duration;
  running.force =
      FitPulse(context, balance, balance.feet[side], running, 0.1 * context.gains.run_stubbornness);
  return running;
}

void PlanRunningStep(const Context& context, const sense::Balance& balance, const Pace& pace,
                     Footsteps& plan) {
  RunningStep& running = *plan.running;
  Footstep& step = *plan.step;
  const int side = step.stance();
  plan.on_toe[step.side] = false;
  running.elapsed += context.dt;
  const bool over = running.elapsed > running.duration - context.gains.thrust_lead ||
                    (running.phase() > 0.6 && Overstretched(context, balance.feet[side], side));
  if (!plan.next && over) {
    plan.next = Footstep{.side = side};
    Lift(context, balance, 2.0 * running.flight + running.duration, *plan.next);
  }
  if (plan.next) {
    PlanFlight(context, balance, pace, running.excess[0], step, *plan.next);
  } else {
    PlanPush(context, balance, pace, plan, running, step);
  }
}

}  // namespace thew::control
