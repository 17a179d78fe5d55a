#include "control/locomotion/footsteps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "control/locomotion/placed_step.h"
#include "control/locomotion/running.h"

namespace thew::control {
namespace {

constexpr double kLeastBalance = 0.3;  ///< Below this the body is too low to step.
constexpr double kLandingLoad = 0.05;  ///< Body weights that make a touch a landing.
constexpr double kFirmLoad = 0.35;     ///< The same for a foot that finds the ground early.
constexpr double kStubbing = 0.08;     ///< Body weights against a swinging foot.
constexpr double kNearlyThere = 0.12;  ///< m from its footstep, where such a foot just lands.
constexpr double kAloft = 0.1;         ///< m.
constexpr double kHardDrift = 0.3;     ///< m/s.
constexpr double kCrossingReluctance = 10.0;  ///< While the other foot could step instead.
constexpr double kWaryFor = 4.0;              ///< s.
constexpr double kPatience = 2.5;   ///< s that a step which is asked for waits for the weight.
constexpr double kWorstMiss = 0.3;  ///< m, of its capture point. Beyond it, balance comes first.
constexpr double kBeyondShifting = 0.06;  ///< m outside the feet, where it can wait no longer.
constexpr double kRedirectable = 0.5;  ///< Of a swing: the part in which it can be sent elsewhere.
constexpr double kOffOneFoot = 0.04;   ///< m outside its sole, where a free leg is needed again.

// A stance that the body is content to stay in.
constexpr double kTidyStagger = 0.13;  ///< m that one foot may be ahead.
constexpr double kTidySpread = 0.15;   ///< m that the feet may be wider apart than the hips.
constexpr double kTidyAngle = 0.3;     ///< rad between the feet, and from them to the heading.
constexpr double kLeaning = 0.02;      ///< m of set-back, beyond which any stance is good enough.
/// Steps end once the capture point would be in the support even this much further from home.
constexpr double kStoppingReserve = 1.3;

class FootstepPlanner {
 public:
  FootstepPlanner(const Context& context, const sense::Balance& balance, const Pace& pace,
                  const Gait& gait, Footsteps& plan)
      : context_(context),
        gains_(context.gains),
        balance_(balance),
        pace_(pace),
        gait_(gait),
        plan_(plan) {}

  void Run() {
    Age();
    plan_.just_placed = false;
    if (pace_.wanted) plan_.placed.reset();
    if (plan_.step && plan_.step->lifted() && !plan_.step->held) Land(*plan_.step);
    plan_.unmet.setZero();
    if (!CanStep()) {
      plan_.step.reset();
      plan_.next.reset();
      plan_.running.reset();
    }
    if (plan_.running) {
      PlanRunningStep(context_, balance_, pace_, plan_);
    } else {
      Walk();
    }
  }

 private:
  [[nodiscard]] bool CanStep() const {
    return context_.support() >= kLeastBalance && !context_.requests.rooted;
  }

  void Age() {
    for (std::optional<Footstep>* step : {&plan_.step, &plan_.next}) {
      if (!*step) continue;
      (*step)->Shift(context_.dt * balance_.carried);
      if ((*step)->lifted()) (*step)->airborne += context_.dt;
    }
    plan_.wariness = std::max(plan_.wariness - context_.dt / kWaryFor, 0.0);
    plan_.urgency =
        std::max(plan_.urgency - context_.dt / gains_.urgency_time,
                 SmoothStep(balance_.capture_drift.norm() / context_.time, 0.0, kHardDrift));
  }

  void Walk() {
    Polygon support = PlannedSupports(context_, balance_, plan_).Hull();
    // No step can be taken from a foot that is in the air.
    if (plan_.step && balance_.feet[plan_.step->stance()].clearance > kAloft * context_.length) {
      plan_.step.reset();
    } else if (CanStep() && (!plan_.step || !plan_.step->lifted())) {
      Decide(support);
    }

    if (plan_.step && !plan_.step->lifted()) {
      plan_.step->is_given() ? Shift(*plan_.step, support) : Transfer(*plan_.step, support);
      if (plan_.step->lifted()) support = PlannedSupports(context_, balance_, plan_).Hull();
    }
    if (!plan_.step) {
      Stand(support);
    } else if (plan_.step->is_free()) {
      StandOnOne(*plan_.step, support);
    } else if (plan_.step->lifted()) {
      Swing(*plan_.step);
    }
    KeepPressureWithin(support);
  }

  /// Where the weight rests when standing.
  [[nodiscard]] Vec2 Home() const {
    return balance_.middle() - Rotate(balance_.yaw(), {gains_.stand_back, 0.0}) + balance_.set_back;
  }

  [[nodiscard]] bool Tidy() const {
    const sense::Foot& left = balance_.feet[kLeft];
    const sense::Foot& right = balance_.feet[kRight];
    const Vec2 gap = Rotate(-balance_.yaw(), left.place() - right.place());
    const double stagger = pace_.stance * gains_.fencing_stagger;
    const double slack = 1.0 + 0.6 * std::abs(pace_.stance);
    return std::abs(gap.x() - stagger) < slack * kTidyStagger * context_.length && gap.y() > 0.0 &&
           gap.y() < context_.body.hip_width + slack * kTidySpread * context_.length &&
           std::abs(WrapAngle(left.yaw - right.yaw)) < kTidyAngle &&
           std::abs(WrapAngle(pace_.heading - balance_.yaw())) < kTidyAngle;
  }

  /// A landing starts a bounce, or else the other foot's step, which `Decide` may then cancel.
  void Land(Footstep& step) {
    const sense::Foot& foot = balance_.feet[step.side];
    const double share = step.airborne / step.duration;
    const Vec2 to_go = step.place - foot.place();
    const bool stubbed =
        foot.force.head<2>().dot(to_go.normalized()) < -std::max(kStubbing, foot.load);
    if (stubbed && !plan_.running && !step.snagged && share > 0.15 &&
        to_go.norm() > kNearlyThere * context_.length) {
      Snag(step, to_go.normalized());
      return;
    }
    const bool behind = Rotate(-step.yaw, step.place - foot.place()).x() > 0.35 * context_.length;
    const bool landed = plan_.running
                            ? foot.load > (behind ? 2.0 * kFirmLoad : kLandingLoad) &&
                                  share > (plan_.next ? 0.6 : 0.85)
                            : (foot.load > kLandingLoad && share > gains_.scuff_share) ||
                                  (foot.load > kFirmLoad && share > 0.6 && !stubbed) ||
                                  (foot.load > 1.0 && step.airborne > 0.75 * gains_.shortest_swing);
    if (!landed) return;

    plan_.placed = step.asked;
    plan_.just_placed = step.asked.has_value();
    const int other = step.stance();
    const std::optional<Footstep> flying = std::exchange(plan_.next, std::nullopt);
    plan_.on_toe[step.side] = false;
    const std::optional<RunningStep> last = std::exchange(plan_.running, std::nullopt);
    if (Runs(context_, balance_, pace_, flying.has_value())) {
      plan_.running = StartRunningStep(context_, balance_, pace_, step.side, last);
      step = flying.value_or(Forced(other));
    } else if (flying) {
      step = Forced(other);
      step.airborne = std::min(flying->airborne, 0.2 * step.duration);
    } else {
      const sense::Foot& old = balance_.feet[other];
      step = Footstep{.side = other, .pressure_from = old.place() + gait_.Leave(old.yaw)};
    }
  }

  /// A foot that strikes something begins its swing again from there, and goes over it.
  void Snag(Footstep& step, const Vec2& along) {
    const sense::Foot& foot = balance_.feet[step.side];
    const double lengthwise = along.dot(Rotate(foot.yaw, Vec2::UnitX()));
    step.snag = foot.Along(lengthwise * context_.body.legs[step.side].half_sole.x());
    step.snag.z() =
        std::max(step.snag.z(), foot.ground().LevelAt(step.snag.head<2>()) + gains_.snag_height);
    step.snagged = true;
    step.airborne = 0.0;
    Lift(context_, balance_, gains_.shortest_swing, step);
    plan_.wariness = 1.0;
    plan_.urgency = 1.0;
  }

  /// With both feet down: whether there is a next step, and whose it is.
  void Decide(const Polygon& support) {
    // Both legs are needed to stop a fast descent.
    if (support.empty() ||
        (!plan_.step && balance_.climb < -gains_.cushion_speed * gains_.cushion_hold)) {
      plan_.step.reset();
      return;
    }
    const Vec2 capture = context_.capture();
    const bool falling = support.SignedDistance(capture) > gains_.step_trigger;
    if (Obey(support.SignedDistance(capture))) return;
    const bool content = !pace_.wanted && (plan_.placed || Tidy() ||
                                           balance_.set_back.norm() > kLeaning * context_.length);
    if (plan_.step) {
      const Vec2 further = Home() + kStoppingReserve * (capture - Home());
      if (content && (plan_.placed ? !falling : support.SignedDistance(further) < 0.0)) {
        plan_.step.reset();
      } else if (falling) {
        const int side = plan_.step->side;
        if (Cost(1 - side) < gains_.switch_ratio * Cost(side)) plan_.step = Forced(1 - side);
      }
    } else if (falling) {
      plan_.step = Forced(Cost(kLeft) < Cost(kRight) ? kLeft : kRight);
    } else if (!content) {
      plan_.step = Footstep{.side = FirstFoot(), .pressure_from = plan_.pressure};
    }
  }

  /// The step that is asked for, if there is one and it is still to be made.
  [[nodiscard]] std::optional<FootPlacement> Asked() const {
    const std::optional<FootPlacement>& asked = context_.requests.footstep;
    return plan_.just_placed && plan_.placed == asked ? std::nullopt : asked;
  }

  /// Makes the next step the one that is asked for, or that of a leg that is to be free. A body
  /// that is falling takes the step that it needs first. @returns whether it did.
  /// @param outside How far the capture point is outside the feet, m.
  bool Obey(double outside) {
    const std::optional<FootPlacement> asked = Asked();
    const std::array<bool, 2>& free = context_.requests.free_legs;
    if (plan_.step && plan_.step->is_given() && plan_.step->transfer > 0.0 &&
        plan_.step->asked == asked)
      return true;
    if (plan_.step) {
      plan_.step->asked.reset();
      plan_.step->held = false;
    }
    if (!asked && free[kLeft] == free[kRight]) return false;
    const int side = asked ? asked->side : (free[kLeft] ? kLeft : kRight);
    const bool is_next = plan_.step && plan_.step->side == side;
    if (outside > (is_next ? kBeyondShifting * context_.length : gains_.step_trigger)) {
      if (is_next) plan_.step->asked = asked;
      if (is_next && asked) plan_.step->waited = kPatience;
      return false;
    }
    if (!is_next) plan_.step = Footstep{.side = side, .pressure_from = plan_.pressure};
    plan_.step->asked = asked;
    plan_.step->held = !asked;
    return true;
  }

  /// The foot on the side to which the body is going; failing that, the one that bears less.
  [[nodiscard]] int FirstFoot() const {
    const double leftward = pace_.velocity.y() + 0.01 * pace_.turn;
    if (std::abs(leftward) > 1e-3) return leftward > 0.0 ? kLeft : kRight;
    const Vec2 across = balance_.feet[kLeft].place() - balance_.feet[kRight].place();
    return (context_.capture() - balance_.middle()).dot(across) < 1e-6 ? kLeft : kRight;
  }

  /// A step that starts now, with no time to shift the weight.
  [[nodiscard]] Footstep Forced(int side) const {
    Footstep step{.side = side};
    Lift(context_, balance_, gait_.swing_time(side), step);
    return step;
  }

  [[nodiscard]] ContactPatch StandingSole(const Footstep& step) const {
    const int stance = step.stance();
    return SolePatch(context_.body, balance_.feet[stance], stance, plan_.on_toe[stance],
                     gains_.sole_margin);
  }

  /// A step that has been asked for lands there, unless that would fell the body.
  [[nodiscard]] Placement Place(const Footstep& step, const Vec2& capture) const {
    if (step.asked) {
      const Placement asked = PlaceAsAsked(context_, pace_, gait_, StandingSole(step), step);
      if (asked.cost < Square(kWorstMiss * context_.length)) return asked;
    }
    return PlaceStep(context_, balance_, pace_, gait_, StandingSole(step), step, capture);
  }

  /// The choice of foot cannot be taken back, so it looks further into a push than placement does.
  [[nodiscard]] double Cost(int side) const {
    const Vec2 later = context_.capture() + gains_.choice_anticipation * balance_.capture_drift;
    const Placement placement = Place(Forced(side), later);
    return placement.crosses ? kCrossingReluctance * placement.cost + gains_.crossing_cost
                             : placement.cost;
  }

  /// The ankles' response: press beyond the capture point, to drive it home.
  void Stand(const Polygon& support) {
    const Vec2 capture = context_.capture();
    plan_.pressure = capture + gains_.ankle_response * (capture - Home());
    plan_.unmet = plan_.pressure - support.Nearest(plan_.pressure);
    plan_.on_toe = {};
  }

  /// The same on one foot. The other comes down when it is given back, or when the body needs it.
  void StandOnOne(Footstep& step, const Polygon& support) {
    const Vec2 capture = context_.capture();
    const Vec2 home = balance_.feet[step.stance()].place();
    plan_.pressure = capture + gains_.ankle_response * (capture - home);
    plan_.unmet = plan_.pressure - support.Nearest(plan_.pressure);
    plan_.on_toe = {};
    step.held = context_.requests.free_legs[step.side] &&
                support.SignedDistance(capture) < kOffOneFoot * context_.length;
    step.airborne = 0.0;
    Lift(context_, balance_, gait_.swing_time(step.side), step);
  }

  /// Brings the weight over the standing foot, before a step that is asked for or a leg is freed.
  void Shift(Footstep& step, const Polygon& support) {
    const WeightShift shift = ShiftWeight(context_, gait_, support, StandingSole(step), step);
    plan_.pressure = shift.pressure;
    if (!shift.is_ready && (step.waited < kPatience || step.held)) {
      step.waited += context_.dt;
      return;
    }
    step.transfer += context_.dt / gait_.transfer_time();
    if (!step.lifted()) return;
    Lift(context_, balance_,
         step.asked ? SwingTimeOf(context_, gait_, *step.asked) : gait_.swing_time(step.side),
         step);
  }

  /// Moves the pressure to the foot that will stand. It waits while the old foot still has to push
  /// the body over, and hurries when the old foot can do nothing more.
  void Transfer(Footstep& step, const Polygon& support) {
    const sense::Foot& stance = balance_.feet[step.stance()];
    const sense::Foot& old = balance_.feet[step.side];
    const Vec2 across = (stance.place() - old.place()).normalized();
    const Vec2 heel = stance.place() - gait_.Roll(stance.yaw);
    const Vec2 ramp = step.pressure_from + step.transfer * (heel - step.pressure_from);
    const double time_left = std::max((1.0 - step.transfer) * gait_.transfer_time(), 1e-3);
    const Vec2 at_lift = gait_.CaptureAtLift(stance.place(), step.stance(), stance.yaw);
    const Vec2 error = context_.capture() - gait_.Rewind(at_lift, ramp, heel, time_left);
    const double growth = std::exp(balance_.omega * std::max(time_left, gains_.transfer_horizon));
    plan_.pressure = ramp + growth / (growth - 1.0) * error;

    const bool can_push = support.SignedDistance(context_.capture()) < 0.0;
    if (can_push && error.dot(across) < -gains_.transfer_slack &&
        step.waited < gains_.longest_wait) {
      step.waited += context_.dt;
      return;
    }
    const bool useless = (plan_.pressure - stance.place()).dot(across) > 0.0;
    step.transfer +=
        context_.dt / gait_.transfer_time() * (useless ? 1.0 + gains_.transfer_hurry : 1.0);
    if (step.lifted()) Lift(context_, balance_, gait_.swing_time(step.side), step);
  }

  void Swing(Footstep& step) {
    plan_.on_toe[step.side] = false;
    const std::optional<FootPlacement> asked = Asked();
    if (asked && asked->side == step.side && step.airborne < kRedirectable * step.duration)
      step.asked = asked;
    const Placement placement = Place(step, context_.capture());
    plan_.urgency = std::max(
        plan_.urgency,
        SmoothStep(placement.departure, gains_.urgency_departure, 2.0 * gains_.urgency_departure));
    if (!placement.is_as_asked) step.asked.reset();
    step.duration = placement.duration;
    step.place = placement.place;
    step.yaw = placement.yaw;
    step.crosses = placement.crosses;
    plan_.pressure = placement.pressure;
    if (Runs(context_, balance_, pace_, false))
      PlaceFirstRunningStep(context_, balance_, pace_, plan_.pressure, step);
    const sense::Foot& stance = balance_.feet[step.stance()];
    step.AimAt(Treadable(context_, step.place, stance.ground().LevelAt(stance.place())).plane);
  }

  /// Also keeps the line from the pressure to the centre of mass inside the friction cone.
  void KeepPressureWithin(const Polygon& support) {
    const double grip = balance_.friction.maxCoeff() * balance_.height;
    const Vec2 lean = support.Nearest(plan_.pressure) - balance_.com;
    plan_.pressure = support.Nearest(balance_.com + ClampLength(lean, grip));
  }

  const Context& context_;
  const Gains& gains_;
  const sense::Balance& balance_;
  const Pace& pace_;
  const Gait& gait_;
  Footsteps& plan_;
};

}  // namespace

void PlanFootsteps(const Context& context, const sense::Balance& balance, const Pace& pace,
                   const Gait& gait, Footsteps& plan) {
  FootstepPlanner(context, balance, pace, gait, plan).Run();
}

}  // namespace thew::control
