#include "control/flight/wingbeat.h"

#include "body/aerofoil.h"

namespace thew::control {
namespace {

constexpr double kUsualAir = 1.2;     ///< kg/m³.
constexpr double kUsableLift = 1.35;  ///< A coefficient that leaves a margin to the stall.
constexpr double kOuterLever = 1.27;  ///< Of the lift that a beat adds, over that of the rest.
constexpr double kThrustLeft = 0.75;  ///< After the wings' tilt and the drag of the added lift.
constexpr double kLiftLost = 0.12;    ///< To that tilt, in the hardest beat.
constexpr double kSpareMuscle = 0.95;
constexpr double kGyration = 0.22;      ///< Of the body in pitch, over its height.
constexpr double kMostSweep = 0.55;     ///< rad.
constexpr double kStraightWing = 0.04;  ///< rad short of the elbow's and the wrist's stops.
constexpr double kTipRoom = 0.3;        ///< m over the ground.
constexpr double kFirmDamping = 1.2;
constexpr double kMostError = 0.6;   ///< rad of pitch that are answered.
constexpr double kIdleWeight = 3.0;  ///< Of their joints, while darkfire carries the body.
constexpr double kTrimRate = 0.7;    ///< 1/s.

constexpr int kWingAxes = 7;
using WingAngles = Eigen::Matrix<double, kWingAxes, 1>;

/// A beat, in the frame of the trunk, for the left wing. The right's is its mirror image.
struct Beat {
  Vec3 velocity;        ///< Of the trunk through the air.
  Vec3 spin;            ///< That the trunk is meant to have.
  double sweep = 0.0;   ///< Into the airflow, rad.
  double middle = 0.0;  ///< The dihedral about which it beats, rad.
  double stroke = 0.0;  ///< Its amplitude, rad.
  double pulse = 0.0;
  double frequency = 0.0;
  double loading = 0.0;  ///< The mean lift on each m², over half the air's density.
};

/// The angles that put each panel at the angle of attack that its share of the lift needs.
WingAngles AnglesAt(const body::Body& body, const Beat& beat, double phase) {
  const Vec3 along = Vec3(beat.velocity.x(), 0.0, beat.velocity.z()).normalized();
  const Vec3 up = along.cross(Vec3::UnitY());
  const Vec3 level = std::cos(beat.sweep) * Vec3::UnitY() + std::sin(beat.sweep) * along;
  const double raised = beat.middle + beat.stroke * std::cos(phase);
  const Vec3 span = std::cos(raised) * level + std::sin(raised) * up;
  const Vec3 swing = -beat.stroke * beat.frequency * std::sin(phase) *
                         (std::cos(raised) * up - std::sin(raised) * level) +
                     beat.spin.cross(span);
  const double sweep = std::atan2(span.z(), span.y());
  const Vec3 chord(0.0, -std::sin(sweep), std::cos(sweep));
  const Vec3 normal = chord.cross(span);

  const body::Polar polar(body);
  Vec3 twists;
  for (int i = 0; i < body::Wing::kPanels; ++i) {
    const double radius = body.wings[kLeft].panels[i].radius;
    const Vec3 velocity = beat.velocity + radius * swing;
    const Vec2 across(velocity.dot(chord), velocity.dot(normal));
    const double loading =
        beat.loading * (1.0 + beat.pulse * std::sin(phase) * radius / body.wing_arm);
    const double attack = loading / (polar.slope() * std::max(across.squaredNorm(), 1.0));
    // The angle is taken within half a turn of that of an upright body, which is a quarter turn
    // down.
    twists[i] = std::atan2(across.x(), -across.y()) - 0.5 * kPi +
                std::clamp(attack, -0.8 * polar.stall(), 0.96 * polar.stall());
  }
  WingAngles angles;
  angles << sweep, std::asin(std::clamp(-span.x(), -1.0, 1.0)), twists[0], kStraightWing,
      twists[1] - twists[0], kStraightWing, twists[2] - twists[1];
  return angles;
}

/// A wing swings out from the back, then opens, and only then turns its edge to the air.
WingAngles Unfolded(const body::Body& body, int side, const WingAngles& open, double spread) {
  static constexpr std::array<std::array<double, 2>, kWingAxes> kSpans{
      {{0.0, 0.65}, {0.35, 1.0}, {0.35, 1.0}, {0.1, 0.95}, {0.7, 1.0}, {0.1, 0.95}, {0.7, 1.0}}};
  WingAngles angles;
  for (int k = 0; k < kWingAxes; ++k) {
    const body::JointSpec& joint = body.joints[body.wings[side].sweep + k];
    angles[k] = std::lerp(joint.rest_angle, std::clamp(open[k], joint.min_angle, joint.max_angle),
                          SmoothStep(spread, kSpans[k][0], kSpans[k][1]));
  }
  return angles;
}

/// The sweep that puts the wings' force where it pitches the body as is wanted.
double SweepFor(const Context& context, const WingOrders& orders, const Vec3& along,
                double pitching) {
  const body::Body& body = context.body;
  const body::Dynamics& model = context.percept.model;
  const body::Panel& inner = body.wings[kLeft].panels[0];
  const Vec3 root =
      0.5 * (model.Pivot(inner.link) + model.Pivot(body.wings[kRight].panels[0].link));
  const double force = std::max({orders.lift, orders.force.norm(), 0.4 * body.weight()});
  const double lever = -pitching * body.mass * Square(kGyration * body.height) / force;
  const double ahead = lever - (root - model.com()).dot(along) - inner.centre.z();
  return std::clamp(ahead / body.wing_arm, -kMostSweep, kMostSweep);
}

/// The angular momentum about an axis through the centre of mass, over the inertia about it, rad/s.
double WholeSpin(const Context& context, const Vec3& axis) {
  const body::Dynamics& model = context.percept.model;
  const std::vector<physics::Link>& links = context.body.skeleton.links;
  double inertia = 0.0;
  for (int i = 0; i < std::ssize(links); ++i) {
    const Vec3 own = model.Rotation(i).transpose() * axis;
    inertia += links[i].mass * axis.cross(model.Centre(i) - model.com()).squaredNorm() +
               own.cwiseAbs2().dot(links[i].inertia);
  }
  return model.momentum().head<3>().dot(axis) / inertia;
}

/// The lowest dihedral that keeps the wings' tips off the ground, and their roots off the arms.
double LowestDihedral(const Context& context) {
  const Vec3& root = context.percept.model.Pivot(context.body.wings[kLeft].panels[0].link);
  const double room = context.percept.terrain.Floor(root).plane.HeightOf(root) - 2.0 * kTipRoom;
  constexpr double kDeepest = 0.66;  // A sine.
  return -std::asin(std::clamp(room / (0.5 * context.body.wingspan), -0.5, kDeepest));
}

}  // namespace

WingLimits::WingLimits(const Context& context, const Flight& flight, double airspeed) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const double density = context.percept.air.density;
  if (body.wings.empty() || density == 0.0) return;
  const double pressing = 0.5 * density * Square(airspeed) * body.wing_area;
  const double open = SmoothStep(flight.spread, 0.5, 1.0);
  most_lift = open * kUsableLift * pressing;
  profile = open * body::Polar::kProfileDrag * pressing;
  induction = body::Polar(body).induction() / std::max(pressing, 1.0);
  slowest = 0.5 * density * body.wing_area * gains.fly_slowest_lift;
  const double cruise = std::sqrt(2.0 * body.weight() / (kUsualAir * body.wing_area));
  frequency = gains.wing_beat * cruise / body.wingspan;
  full_thrust = 0.5 * kThrustLeft * gains.wing_pulse * kOuterLever * body.wing_arm *
                gains.wing_stroke * frequency / std::max(airspeed, 0.8 * cruise);

  // The hardest beat whose downstroke the weaker wing can still make, by halving.
  const body::MuscleState& state = context.percept.muscles;
  const double glide = 0.5 * context.percept.model.mass() * context.percept.gravity * body.wing_arm;
  const auto can = [&](double size) {
    return std::ranges::all_of(body.wings, [&](const body::Wing& wing) {
      const int muscle = body::LoweringMuscle(wing.flap);
      const body::MuscleSpec& spec = body.muscles[muscle];
      return glide * (1.0 + size * gains.wing_pulse * kOuterLever) <=
             kSpareMuscle * spec.max_torque * state.Power(muscle) * (1.0 - state.fatigue[muscle]) *
                 body::SpeedFactor(spec, size * gains.wing_stroke * frequency);
    });
  };
  double size = 0.0;
  for (int halving = 1; halving <= 7; ++halving) {
    if (const double more = size + std::ldexp(1.0, -halving); can(more)) size = more;
  }
  most_effort = Square(size);
}

Vec3 Heave(const Context& context, const Flight& flight, const WingLimits& limits) {
  const Gains& gains = context.gains;
  const double size = std::sqrt(flight.effort) * context.percept.gravity / limits.frequency;
  const double tilt =
      context.body.wing_arm * gains.wing_stroke * limits.frequency / std::max(flight.speed, 10.0);
  const Vec2 ahead = Rotate(flight.heading, {tilt, 0.0});
  return -size * std::cos(flight.phase) * Vec3(ahead.x(), ahead.y(), gains.wing_pulse);
}

void PlanWings(const Context& context, const WingLimits& limits, const WingOrders& orders,
               Flight& flight, TaskList& tasks) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  const body::Dynamics& model = context.percept.model;

  const Mat3& trunk = model.Rotation(body.waist);
  const Vec3 left = trunk.col(1);
  const Vec3 along = (orders.velocity - left * left.dot(orders.velocity)).normalized();
  const Vec3 up = along.cross(left);
  const Vec3 unwanted = model.AngularVelocity(body.waist) - orders.spin;

  const double learning = context.dt * kTrimRate * orders.cruising *
                          SmoothStep(flight.spread, 0.95, 1.0) *
                          (1.0 - SmoothStep(orders.error.norm(), 0.3, 0.6));
  const double roll = std::clamp(gains.wing_roll_rate * orders.error.dot(along),
                                 -gains.wing_top_roll, gains.wing_top_roll);
  const double tumbling = WholeSpin(context, left) - orders.spin.dot(left);
  const double pitching = std::lerp(unwanted.dot(left), tumbling, gains.wing_pitch_share);
  // The rocking that goes with a beat is left alone, and a somersault is not.
  const double damping = std::lerp(gains.wing_pitch_damping, kFirmDamping,
                                   std::max(SmoothStep(std::abs(tumbling), 0.7, 1.6),
                                            1.0 - SmoothStep(flight.effort, 0.02, 0.2)));
  const double pitch =
      Spring(gains.wing_pitch_rate, std::clamp(orders.error.dot(left), -kMostError, kMostError),
             -damping * pitching);
  const double shortfall = (orders.lift - orders.force.dot(up)) / body.weight();
  flight.trim = (flight.trim + learning * Vec3(roll, pitch, shortfall))
                    .cwiseMin(Vec3(1.0, 8.0, 0.2))
                    .cwiseMax(Vec3(-1.0, -8.0, -0.3));
  const double yaw = orders.error.dot(up);
  // Wings that are skewed turn the trunk the other way, so the rate of yaw is the whole body's.
  const double yawing = WholeSpin(context, up) - orders.spin.dot(up);
  const double skew = std::clamp(
      gains.wing_yaw_response * yaw - gains.wing_yaw_damping * yawing + gains.wing_roll_skew * roll,
      -0.25, 0.25);
  const double sweep = SweepFor(context, orders, along, orders.cruising * (pitch + flight.trim[1]));
  const Vec3 spin =
      orders.spin + along * orders.cruising *
                        (roll + flight.trim[0] + std::clamp(gains.wing_slip_roll * yaw, -1.0, 1.0));

  const double size = std::sqrt(flight.effort);
  const double stroke = size * gains.wing_stroke;
  const double frequency = limits.frequency * std::lerp(0.6, 1.0, orders.cruising);
  flight.phase = WrapAngle(flight.phase + context.dt * frequency);
  const double lift = (orders.lift + flight.trim[2] * orders.cruising * body.weight()) /
                      (1.0 - kLiftLost * flight.effort);
  const double opening = (flight.spread > 0.0 && flight.spread < 1.0 ? 1.0 : 0.0) *
                         (flight.carried > 0.0 ? 1.0 : -1.0) / gains.wing_spread_time;
  for (const int side : {kLeft, kRight}) {
    const double sign = SideSign(side);
    const Vec3 mirror(1.0, sign, 1.0);
    const auto angles_after = [&](double time) {
      // The trunk pitches on under the wings, which keep their angle to the air.
      const Mat3 back = trunk.transpose() * Turn(-time * unwanted.dot(left), left);
      const Beat beat{
          .velocity = mirror.cwiseProduct(back * orders.velocity),
          .spin = sign * mirror.cwiseProduct(back * spin),
          .sweep = sweep - sign * skew * orders.cruising,
          .middle = std::max(std::lerp(0.25, gains.wing_dihedral, orders.cruising),
                             LowestDihedral(context) + stroke),
          .stroke = stroke,
          .pulse = size * gains.wing_pulse,
          .frequency = frequency,
          .loading = 2.0 * lift / (std::max(context.percept.air.density, 1e-3) * body.wing_area)};
      return Unfolded(body, side, AnglesAt(body, beat, flight.phase + time * frequency),
                      flight.spread + time * opening);
    };
    constexpr double kNudge = 0.01;  // s.
    const WingAngles now = angles_after(0.0);
    const WingAngles before = angles_after(-kNudge);
    const WingAngles after = angles_after(kNudge);
    const double share = SmoothStep(flight.spread, 0.0, 0.1);
    for (int k = 0; k < kWingAxes; ++k) {
      const int axis = body.wings[side].sweep + k;
      JointTask joint = tasks.PostureOf(axis);
      const bool twists = k > 0 && k % 2 == 0;
      joint.angle = now[k];
      joint.rate = (after[k] - before[k]) / (2.0 * kNudge);
      joint.acceleration =
          std::clamp((after[k] - 2.0 * now[k] + before[k]) / Square(kNudge), -150.0, 150.0);
      joint.frequency =
          std::lerp(joint.frequency, twists ? gains.wing_twist_rate : gains.wing_rate, share);
      joint.weight = std::lerp(joint.weight,
                               std::lerp(kIdleWeight, gains.wing_weight, orders.cruising), share);
      tasks.Add(axis, joint);
    }
  }
}

}  // namespace thew::control
