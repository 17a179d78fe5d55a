#include "control/flight/pilot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "body/aerofoil.h"
#include "control/flight/wingbeat.h"

namespace thew::control {
namespace {

constexpr double kLowestHover = 0.35;   ///< m.
constexpr double kSteepestPath = 0.75;  ///< rad. The wings meet any steeper airflow broadside.
constexpr double kSteepestDive = 1.3;   ///< The same for a body that has only wings.
constexpr double kPlaceLeash = 0.4;     ///< m.
constexpr double kSpeedLeash = 1.5;     ///< m/s.
constexpr double kBeatsLag = 0.4;       ///< s.
constexpr double kIdleEffort = 0.12;    ///< Of wings that beat while darkfire carries the body.

class Pilot {
 public:
  Pilot(const Context& context, const sense::Balance& balance, const Vector& outside,
        Flight& flight)
      : context_(context),
        gains_(context.gains),
        model_(context.percept.model),
        flight_(flight),
        weight_(model_.mass() * context.percept.gravity),
        fire_(kFireMargin * FireForce(context.body, context.percept)),
        airspeed_((model_.com_velocity() - context.percept.air.wind).norm()),
        wings_(context, flight, airspeed_),
        cruising_(SmoothStep(wings_.most_lift / context.body.weight(), 0.6, 1.0)),
        unaided_(1.0 - SmoothStep(fire_ / std::max(weight_, 1.0), 0.5, 1.1)),
        velocity_(model_.com_velocity() - cruising_ * Heave(context, flight, wings_)),
        push_(model_.NetWrench(outside).tail<3>()) {
    const Vec3& hips = model_.origin();
    const physics::Spot below = context.percept.terrain.Floor(hips);
    clearance_ =
        std::min(balance.clearance(), below.plane.HeightOf(hips) - 0.9 * context.body.hip_height);
    floor_velocity_ = below.velocity;
    body::EachFlow(
        context.body, model_, context.percept.motion, context.percept.muscles, context.percept.air,
        [&](const body::Panel&, const body::PanelFlow& flow) { orders_.force += flow.force; });
    flight.drag += LagShare(context.dt, kBeatsLag) * (push_ - flight.drag);
    push_ += cruising_ * (flight.drag - push_);
  }

  void Run(const TrunkPlan& trunk, const TrunkDrive& drive, TaskList& tasks) {
    const Vec3 force = model_.mass() * Steer() + weight_ * Vec3::UnitZ() - push_;
    const Vec3 by_wings = ShareForce(force);
    const Mat3 attitude = Attitude(force, drive.share);
    orders_.error = RotationError(attitude, model_.Rotation(context_.body.waist));
    orders_.spin = flight_.turn * Vec3::UnitZ();
    orders_.cruising = std::max(cruising_, unaided_);

    // Wings that can fly the body are left to, and no darkfire burns.
    const Vec3 lack = force - by_wings;
    const double help =
        std::max({1.0 - cruising_, drive.share, SmoothStep(orders_.error.norm(), 0.3, 0.6),
                  SmoothStep(lack.norm() / context_.body.weight(), 0.0, 0.15)});
    if (fire_ > 0.0 && help > 0.0 && flight_.carried > 0.0) {
      const Vec3 missed = (1.0 - cruising_) * (by_wings - orders_.force);
      Vec3 wanted = lack + missed;
      // Holding the body up comes first.
      wanted.z() = std::clamp(wanted.z(), -0.3 * fire_, fire_);
      wanted.head<2>() =
          ClampLength(Vec2(wanted.head<2>()), std::sqrt(Square(fire_) - Square(wanted.z())));
      tasks.Add(
          ThrustTask{flight_.carried * wanted, fire_ / (kFireMargin * body::Darkfire::kVents)});
      HoldTrunk(attitude, trunk, drive,
                help * flight_.aloft * std::min(fire_ / context_.body.weight(), 1.0), tasks);
    }
    HangLegs(tasks);
    if (!context_.body.wings.empty()) PlanWings(context_, wings_, orders_, flight_, tasks);
  }

 private:
  [[nodiscard]] Vec3 Ahead() const {
    return {std::cos(flight_.heading), std::sin(flight_.heading), 0.0};
  }

  /// What is asked for, as far as the ground, the wings and what is in the way allow.
  [[nodiscard]] FlightPath Wish() const {
    FlightPath wish = flight_.asked.value_or(
        FlightPath{.forward = flight_.speed, .climb = -gains_.fly_top_climb});
    if (wish.forward == 0.0) wish.forward = Travel(context_).x();
    if (const auto& target = context_.requests.face)
      wish.turn =
          3.0 * WrapAngle(Bearing(context_, *target).value_or(flight_.heading) - flight_.heading);
    wish.forward = std::clamp(wish.forward, -gains_.planned_speed, gains_.fly_top_speed);
    wish.climb = std::clamp(wish.climb, -gains_.fly_top_climb, gains_.fly_top_climb);
    if (wish.forward > gains_.planned_speed)
      wish.forward = std::min(
          wish.forward,
          UnhinderedSpeed(context_, flight_.speed * Ahead() + flight_.climb * Vec3::UnitZ(),
                          0.7 * gains_.fly_acceleration));

    const double height = std::max(clearance_, 0.0);
    if (flight_.lands()) {
      const double sink = std::sqrt(Square(gains_.flare_sink) +
                                    2.0 * gains_.flare_braking * std::max(height - 0.1, 0.0));
      const double fastest =
          gains_.flare_speed + floor_velocity_.dot(Ahead()) + 2.0 * height / context_.time;
      wish.forward = std::min(wish.forward, fastest);
      // It keeps its height until it has lost its speed, if it can.
      const double patience = (1.0 - unaided_) * SmoothStep(flight_.speed - fastest, 1.0, 5.0);
      wish.climb = (1.0 - patience) * std::max(wish.climb, floor_velocity_.z() - sink);
    } else {
      const Vec3 soon = model_.origin() + Vec3(velocity_.x(), velocity_.y(), 0.0) * context_.time;
      const double rise =
          context_.body.hip_height - context_.percept.terrain.Floor(soon).plane.HeightOf(soon);
      const double room =
          kLowestHover * context_.length + 0.25 * context_.body.wingspan * flight_.prone;
      wish.climb = std::max(
          wish.climb, std::min(2.0 * (room - std::min(clearance_, -rise + 0.1 * context_.length)),
                               gains_.fly_top_climb));
    }
    if (!context_.body.wings.empty() && unaided_ > 0.0) {
      const double need = std::max(weight_ - 0.5 * fire_, 0.0) / std::cos(flight_.lean.x());
      wish.forward = std::max(
          wish.forward,
          (1.0 - Flare()) * (wings_.SpeedFor(need) + context_.percept.air.wind.dot(Ahead())));
    }

    const double spare =
        fire_ + std::sqrt(std::max(Square(wings_.most_lift) - Square(0.92 * weight_), 0.0));
    const double sway = std::min(spare / model_.mass(),
                                 context_.percept.SomeGravity() * std::tan(gains_.fly_top_bank));
    const double top_turn = std::min(
        {gains_.top_turn, gains_.planned_turn, sway / std::max(std::abs(flight_.speed), 0.1)});
    wish.turn = std::clamp(wish.turn, -top_turn, top_turn);
    return wish;
  }

  /// From 0 to 1: how near a landing is.
  [[nodiscard]] double Flare() const {
    return flight_.lands() ? 1.0 - SmoothStep(clearance_ / context_.length, 1.0, 2.5) : 0.0;
  }

  /// Moves the planned motion towards the wish. @returns the acceleration that follows it.
  Vec3 Steer() {
    const double dt = context_.dt;
    FlightPath wish = Wish();
    // Darkfire can make up for what wings are slow to give, and near the ground they must hurry.
    const double leisure = unaided_ * (1.0 - Flare());
    const double rate =
        std::lerp(gains_.hover_rate * std::lerp(1.0, 0.3, std::max(cruising_, unaided_)),
                  gains_.cruise_rate, leisure);
    const double lag = std::lerp(0.8 / rate, gains_.cruise_lag, leisure);
    flight_.turn += LagShare(dt, lag) * (wish.turn - flight_.turn);
    flight_.heading = WrapAngle(flight_.heading + dt * flight_.turn);
    if (const Vec2 track = velocity_.head<2>(); track.norm() > 2.0 * gains_.planned_speed) {
      const double yaw = std::atan2(track.y(), track.x());
      const double most = std::lerp(1.0, 0.25, unaided_);
      flight_.heading = WrapAngle(yaw + std::clamp(WrapAngle(flight_.heading - yaw), -most, most));
    }
    const Vec3 ahead = Ahead();
    const Vec3 left = Vec3::UnitZ().cross(ahead);
    const double speed = velocity_.dot(ahead);
    const double most = gains_.fly_acceleration * std::lerp(1.0 + Flare(), 0.4, unaided_);
    const double gaining = std::clamp(2.0 * rate * (wish.forward - flight_.speed), -most, most);
    flight_.speed =
        std::clamp(flight_.speed + dt * gaining, speed - kSpeedLeash, speed + kSpeedLeash);
    const double forward =
        gaining + std::lerp(2.0, 0.5, cruising_) * rate * (flight_.speed - speed);

    // Wings alone buy their speed with height.
    if (unaided_ > 0.0 && !context_.body.wings.empty()) {
      const double lift = std::min(weight_ / std::cos(flight_.lean.x()), wings_.most_lift);
      const double level = wings_.Drag(lift) - flight_.drag.dot(ahead) + model_.mass() * forward;
      const double thrust = cruising_ * wings_.most_effort * wings_.full_thrust * lift;
      const double slope = std::max(airspeed_, 5.0) / context_.body.weight();
      const double bounded = std::clamp(wish.climb, -slope * (level + 0.5 * fire_),
                                        slope * (thrust + 0.5 * fire_ - level));
      const double held =
          std::clamp(bounded, -0.6 * airspeed_, 0.6 * airspeed_) + context_.percept.air.wind.z();
      wish.climb = std::lerp(wish.climb, held, leisure);
    }
    const double gravity = context_.percept.SomeGravity();
    const double rising = std::clamp(2.4 / lag * (wish.climb - flight_.climb), -0.6 * gravity,
                                     (flight_.lands() ? 1.5 : 0.6) * gravity);
    flight_.climb = std::clamp(flight_.climb + dt * rising, velocity_.z() - kSpeedLeash,
                               velocity_.z() + kSpeedLeash);

    const double aside = Travel(context_).y();
    const Vec3 planned = flight_.speed * ahead + aside * left + flight_.climb * Vec3::UnitZ();
    Vec3 gap = flight_.place + dt * planned - model_.com();
    gap.head<2>() *= 1.0 - std::max(cruising_, unaided_) * LagShare(dt, 0.05);
    gap = ClampLength(gap, kPlaceLeash * context_.length * (1.0 + cruising_));
    flight_.place = model_.com() + gap;
    return Square(rate) * gap + forward * ahead +
           (flight_.turn * speed +
            std::lerp(2.0, 0.5, cruising_) * rate * (aside - velocity_.dot(left))) *
               left +
           (rising + 2.0 * rate * (flight_.climb - velocity_.z())) * Vec3::UnitZ();
  }

  /// Orders the wings' lift and effort. @returns the mean force that they should then give.
  Vec3 ShareForce(const Vec3& force) {
    const Vec3 ahead = Ahead();
    Vec3& through = orders_.velocity = velocity_ - context_.percept.air.wind;
    const double steepest = std::lerp(kSteepestPath, kSteepestDive, unaided_ * (1.0 - Flare()));
    const double least = std::max(std::abs(through.z()) / std::tan(steepest), 3.0);
    through += ahead * std::max(least - through.dot(ahead), 0.0);
    const Vec3 along = through.normalized();
    const double meets = SmoothStep(
        along.dot(velocity_ - context_.percept.air.wind) / std::max(airspeed_, 0.1), 0.9, 0.99);

    Vec3 across = force - along * along.dot(force);
    across.z() = std::max(across.z(), 0.0);
    const double most = wings_.most_lift * (1.0 - 0.2 * flight_.effort * (1.0 - unaided_));
    orders_.lift = std::min(across.norm(), most);
    const double drag = wings_.Drag(orders_.lift);
    const double full = cruising_ * wings_.full_thrust * orders_.lift;
    const double thrust = std::clamp(force.dot(along) + drag, 0.0, wings_.most_effort * full);
    const double idle = std::min(kIdleEffort, wings_.most_effort) * (1.0 - unaided_);
    const double effort = std::lerp(idle, thrust / std::max(full, 1.0), cruising_) *
                          SmoothStep(flight_.spread, 0.8, 1.0);
    flight_.effort += LagShare(context_.dt, kBeatsLag) * (effort - flight_.effort);
    if (flight_.effort < 1e-9) flight_.effort = 0.0;
    const Vec3 lift =
        orders_.lift == across.norm() ? across : Vec3(orders_.lift * across.normalized());
    return meets * (lift + (thrust - drag) * along);
  }

  /// Upright when slow or fighting, and otherwise along the airflow; banked towards the force.
  Mat3 Attitude(const Vec3& force, double fights) {
    const Vec3& through = orders_.velocity;
    const double fast =
        SmoothStep(through.head<2>().norm() / context_.time, 4.0, 11.0) * (1.0 - fights);
    const double glides = context_.body.wings.empty() ? 0.0 : unaided_;
    const double prone =
        std::max(fast, glides) * (1.0 - Flare() * (1.0 - 0.9 * glides * cruising_));
    const double step = context_.dt * std::lerp(1.5, 0.8, glides) / context_.time;
    flight_.prone += std::clamp(prone - flight_.prone, -step, step);
    const double lying = SmoothStep(flight_.prone, 0.0, 1.0);

    const double yaw =
        flight_.heading + lying * WrapAngle(std::atan2(through.y(), through.x()) - flight_.heading);
    const Vec2 sideways = Rotate(-yaw, force.head<2>());
    const double upward = std::max(force.z(), 0.8 * context_.body.weight());
    const double bank =
        std::clamp(-std::atan2(sideways.y(), upward), -gains_.fly_top_bank, gains_.fly_top_bank);
    const Vec2 lean(std::lerp(0.5, 1.0, lying) * bank,
                    (1.0 - lying) * std::clamp(0.5 * sideways.x() / upward, -0.3, 0.4));
    flight_.lean += LagShare(context_.dt, 0.15 * context_.time) * (lean - flight_.lean);
    const double path = std::atan2(through.z(), through.head<2>().norm());
    return YawPitchRoll(yaw, -lying * path, flight_.lean.x()) *
           Turn(lying * (0.5 * kPi - gains_.fly_body_attack) + flight_.lean.y(), Vec3::UnitY());
  }

  void HoldTrunk(const Mat3& attitude, const TrunkPlan& trunk, const TrunkDrive& drive,
                 double share, TaskList& tasks) const {
    const double rate = std::lerp(gains_.fly_trunk_rate, gains_.wield_trunk_rate, drive.share);
    const Vec2 bend = Vec2(trunk.posture.lean_forward, trunk.posture.twist) + drive.angles;
    for (const auto& [link, part] :
         {std::pair(int{body::Body::kPelvis}, 0.4), {context_.body.chest, 1.0}}) {
      const auto driven = [&](const Vec2& v) -> Vec3 { return attitude * Vec3(0.0, v.x(), v.y()); };
      const Mat3 goal =
          attitude * Turn(part * bend.x(), Vec3::UnitY()) * Turn(part * bend.y(), Vec3::UnitZ());
      const Vec3 error = ClampLength(RotationError(goal, model_.Rotation(link)), 0.6);
      const Vec3 spin = orders_.spin + driven(part * drive.rates) - model_.AngularVelocity(link);
      tasks.Add(OrientationTask{
          .link = link,
          .goal = goal,
          .acceleration = Spring(rate, error, spin) + driven(part * drive.accelerations),
          .weights = Vec3::Constant(share * gains_.fly_trunk_weight)});
    }
  }

  /// They hang loosely from an upright body, trail behind a prone one, and come forward to land.
  void HangLegs(TaskList& tasks) const {
    const body::Body& body = context_.body;
    const double hangs = flight_.prone * std::max(cruising_, unaided_);
    const auto hanging = [&](double upright, double prone, double landing) {
      return std::lerp(std::lerp(upright, prone, flight_.prone), landing, Flare());
    };
    for (int axis = 0; axis < body.skeleton.axis_count(); ++axis) {
      const bool spine = body.regions[axis] == body::Region::kSpine;
      if (!spine && body.regions[axis] != body::Region::kLeg) continue;
      JointTask joint = tasks.PostureOf(axis);
      for (const int side : {kLeft, kRight}) {
        const body::Leg& leg = body.legs[side];
        if (axis == leg.hip_flex) joint.angle = hanging(0.2, -0.15, 0.4);
        if (axis == leg.knee) joint.angle = hanging(0.45, 0.22, 0.55);
        if (axis == leg.ankle) joint.angle = hanging(-0.45, -0.7, 0.0);
      }
      joint.weight =
          flight_.aloft * std::lerp(gains_.fly_joint_weight,
                                    spine ? gains_.fly_spine_weight : gains_.fly_leg_weight, hangs);
      if (spine) joint.frequency = std::lerp(joint.frequency, gains_.fly_spine_rate, hangs);
      tasks.Add(axis, joint);
    }
  }

  const Context& context_;
  const Gains& gains_;
  const body::Dynamics& model_;
  Flight& flight_;
  double weight_;
  double fire_;  ///< The force that darkfire can spare, N.
  double airspeed_;
  WingLimits wings_;
  double cruising_;         ///< From 0 to 1: how far the wings could carry the body.
  double unaided_;          ///< Likewise how far darkfire could not.
  Vec3 velocity_;           ///< Less the heave of the beat.
  Vec3 push_;               ///< The outside force, drag included, N.
  double clearance_ = 0.0;  ///< Of the feet, or what it would be if they hung down, m.
  Vec3 floor_velocity_;
  WingOrders orders_;
};

}  // namespace

void PlanFlying(const Context& context, const sense::Balance& balance, const Vector& outside,
                const TrunkPlan& trunk, const TrunkDrive& drive, Flight& flight, TaskList& tasks) {
  Pilot(context, balance, outside, flight).Run(trunk, drive, tasks);
}

}  // namespace thew::control
