#include "control/controller.h"

#include <algorithm>

#include "body/aerofoil.h"
#include "control/engagement.h"
#include "control/footsteps.h"
#include "control/legs.h"
#include "control/pilot.h"
#include "control/stride.h"
#include "control/surge.h"
#include "control/swing.h"

namespace thew {
namespace {

constexpr double kClimbed = 0.97;  ///< Of their standing height: hips that need no more lifting.
constexpr double kLimitMargin = 0.02;  ///< rad before the end of a range at which braking ends.

// A body that is down has nothing to balance, and only holds itself together.
constexpr double kDownFrequency = 0.25;
constexpr double kDownExcitation = 0.06;

Blends BlendsFor(const Holdings& held, const Intents& intents, const ControllerMemory& memory,
                 double time) {
  const Blends hands = BlendsOfHands(held);
  const Footsteps& plan = memory.footsteps;
  // A stoop leaves as little room for a loose walk as a push does.
  const Posture& posture = memory.carriage.posture;
  const double stoop = SmoothStep(std::max(posture.crouch, posture.lean_forward), 0.1, 0.4);
  const bool leaps = plan.bounce && (plan.next ? intents.jump.has_value() : plan.bounce->leap);
  const std::optional<Tumble>& tumble = memory.floorwork.tumble;
  const Vec2 roll = tumble ? tumble->aim : Vec2::UnitX();
  return {.speed = memory.pace.speed / time,
          .urgency = std::max(plan.urgency, stoop),
          .sideways = std::abs(memory.pace.velocity.y()) / time,
          .takeoff = leaps ? 1.0 : 0.0,
          .alight = plan.next && plan.bounce && plan.bounce->leap ? 1.0 : 0.0,
          .single = hands.single,
          .pole = hands.pole,
          .armed = hands.armed,
          .dart = tumble ? 1.0 : memory.evasion.urge,
          .aside = roll.x() < 0.0 ? 1.0 : Square(roll.y()),
          .astern = Square(std::min(roll.x(), 0.0)),
          .surge = memory.flight.surge};
}

/// A leg that lifts the body onto a step also pushes it back, unless the weight is well forward.
void LeadOntoLedge(const Context& context, const Vec2& along, const Step& step, Balance& balance) {
  const Plane& ground = balance.feet[step.stance()].ground();
  const double lift =
      kClimbed * context.body.hip_height - ground.HeightOf(context.percept.model.origin());
  balance.capture_point -= along * context.gains.ledge_lead * std::max(lift, 0.0);
}

}  // namespace

void ControllerMemory::Forget() {
  outside.generalised.setZero();
  outside.last_velocity.setZero();
  outside.primed = false;
  balance = {};
  pace = {};
  footsteps = {};
  carriage = {};
  reaching = {};
  fencing = {};
  evasion = {};
  floorwork.Forget();
  flight = {};
  active_limits.setZero();
}

void ControllerMemory::Visit(Archive& archive) {
  archive.Group("outside", outside);
  archive.Group("balance", balance);
  archive.Group("pace", pace);
  archive.Group("footsteps", footsteps);
  archive.Group("carriage", carriage);
  archive.Group("reaching", reaching);
  archive.Group("fencing", fencing);
  archive.Group("evasion", evasion);
  archive.Group("floorwork", floorwork);
  archive.Group("flight", flight);
  archive.Field("active_limits", active_limits);
}

Controller::Controller(const Body& body, double dt)
    : body_(&body),
      tick_(dt),
      dt_(dt),
      scale_(body),
      objectives_(body),
      excitation_(body, dt),
      torques_(body.skeleton.axis_count()),
      limits_(body),
      scratch_(body.skeleton.dof_count()),
      felt_(scratch_.size()) {}

void Controller::SetStride(int ticks) {
  if (dt_ == ticks * tick_) return;
  dt_ = ticks * tick_;
  excitation_ = Excitation(*body_, dt_);
}

void Controller::Tick(const Percept& percept, const Intents& intents, std::span<const Goal> goals,
                      const Gains& gains, WholeBody& solver, ControllerMemory& memory,
                      Vector& excitations, Profile& profile) {
  Gains scaled = scale_.Apply(gains);
  BlendGains(BlendsFor(percept.held, intents, memory, scale_.time()), scaled);
  draws_ = memory.flight.carried > 0.0 || intents.move.forward > scaled.top_speed;
  if (body_->darkfire.lit())
    KindleSurge(*body_, percept, intents, memory.pace, dt_, memory.flight, scaled);
  const Matrix& mass_matrix = solver.MassMatrixOf(percept.model);
  const auto context_of = [&](const Percept& perceived, const Intents& intended) {
    return Context{.body = *body_,
                   .gains = scaled,
                   .percept = perceived,
                   .mass_matrix = mass_matrix,
                   .intents = intended,
                   .dt = dt_,
                   .length = scale_.length(),
                   .time = scale_.time(),
                   .urge = std::max(memory.evasion.urge, memory.floorwork.low)};
  };
  Percept seen = percept;
  Intents implied = intents;
  if (!memory.outside.primed) memory.pace.heading = percept.facing();
  if (IsEngaged(percept, intents, memory.fencing)) {
    const int surface = percept.terrain.Floor(percept.model.origin()).surface;
    Engage(context_of(percept, intents), memory.pace, memory.carriage,
           memory.balance.grip.Friction(percept.terrain, surface), memory.fencing, implied,
           seen.sightings);
  }
  if (intents.evade || memory.evasion.urge > 0.0) {
    PlanEvasion(context_of(percept, intents), memory.pace.heading, memory.evasion, implied,
                seen.sightings);
  }
  if (body_->flies()) ImplyRunUp(intents, memory.flight, implied);
  const bool rises = KeepLow(context_of(percept, intents), memory.pace.heading, memory.floorwork,
                             implied, seen.sightings);
  const Context context = context_of(seen, implied);
  Plan(context, rises, memory);
  PlanGoals(context, goals, objectives_);
  profile.End(Profile::kPlan);
  const bool springs =
      memory.footsteps.bounce || memory.flight.aloft > 0.5 || memory.carriage.springing > 0.5;
  const double lookahead = springs ? scaled.run_lookahead : scaled.torque_lookahead;
  const bool armed = percept.held[kLeft].leads() || percept.held[kRight].leads();
  excitation_.Assess(percept.muscles, {.most = objectives_.most_excitation,
                                       .most_in_arms = objectives_.most_arm_excitation,
                                       .lookahead = lookahead,
                                       .arm_lookahead = armed ? scaled.wield_lookahead : lookahead,
                                       .horizon = gains.tendon_horizon});
  torques_ = solver.Solve(context, objectives_, felt_, excitation_, memory.active_limits);
  flame_ = solver.flame();
  armament_.Advance(context, objectives_, solver, memory.fencing);
  solver.ReadLimits(objectives_, memory.active_limits, limits_);
  excitation_.Excite(percept.muscles, scaled.co_contraction, torques_, excitations);
  profile.End(Profile::kSolve);
  profile.Count({.solves = 1, .pivots = solver.iterations()});
}

void Controller::Plan(const Context& context, bool rises, ControllerMemory& memory) {
  const bool fresh = !memory.outside.primed;
  FeelOutsideForce(*body_, context.percept, context.mass_matrix, tick_,
                   LagShare(dt_, context.gains.feel_lag), scratch_, memory.outside);
  const Percept& percept = context.percept;
  felt_ = memory.outside.generalised;
  EachFlow(*body_, percept.model, percept.motion, percept.muscles, percept.air,
           [&](const Panel& panel, const PanelFlow& flow) {
             percept.model.AddWrench(
                 panel.link, ForceAt(flow.point - percept.model.origin(), flow.force), felt_);
           });
  Flight& flight = memory.flight;
  Footsteps& plan = memory.footsteps;
  Pace& pace = memory.pace;
  const Stance stance{
      .planted = {plan.Planted(kLeft), plan.Planted(kRight)},
      .travel = Rotate(pace.heading,
                       pace.expected.x() > pace.velocity.x() ? pace.expected : pace.velocity),
      .press =
          Rotate(pace.heading, {std::max(memory.fencing.bind.value_or(Bind{}).steady, 0.0), 0.0})};
  Balance balance = MeasureBalance(context, felt_, stance, memory.balance);
  if (fresh) {
    pace.heading = balance.yaw();
    plan.pressure = balance.com;
    memory.carriage.posture.crouch =
        std::abs(StanceFor(context.percept.held)) * context.gains.fencing_crouch;
  }
  if (body_->flies()) ShareWithAir(context, balance, memory.balance, pace, plan, flight);
  if (flight.carried == 1.0) memory.floorwork.Forget();
  plan.rooted = flight.carried == 1.0 || ShareWithFloor(context, rises, balance, memory.balance,
                                                        pace, memory.carriage, memory.floorwork);

  const Move& move = context.intents.move;
  const Vec2 way = Vec2(move.forward, move.left).normalized() * std::max(pace.velocity.norm(), 0.1);
  Prospect prospect = LookAhead(context, balance, Rotate(pace.heading, way));
  LookFarAhead(context, pace, flight, balance, prospect);
  if (prospect.ledge > 0.0 && plan.step)
    LeadOntoLedge(context, Rotate(pace.heading, way.normalized()), *plan.step, balance);
  balance.capture_point -= DartOf(context.gains, memory.evasion) / balance.omega;
  const Posture posture = WantedPosture(context, balance, prospect, pace, plan);
  PlanPace(context, balance, prospect, posture.crouch, pace);
  if (flight.carried == 1.0) pace.heading = flight.heading;
  const Gait gait(context, balance, prospect, pace);
  PlanFootsteps(context, balance, pace, gait, plan);
  PlanCarriage(context, balance, prospect, posture, pace, plan, memory.carriage);
  memory.carriage.trailing = flight.prone * flight.aloft;

  objectives_.Clear();
  // The head and the arms need only that something holds the body up.
  Balance poised = balance;
  poised.footing = std::min(balance.footing + flight.aloft, 1.0);
  objectives_.most_excitation = std::lerp(kDownExcitation, 1.0, poised.footing);
  RestJoints(context, poised.footing);
  PlanLegs(context, balance, gait, memory.carriage.posture.crouch, plan, objectives_);
  if (plan.step && plan.bounce) {
    PlanStride(context, balance, pace, *plan.step, objectives_);
  } else if (plan.step && plan.step->lifted()) {
    PlanSwing(context, balance, pace, gait, plan.wariness, *plan.step, objectives_);
  }
  if (plan.next) PlanStride(context, balance, pace, *plan.next, objectives_);
  const bool braces = memory.reaching.bracing > 0.0;
  armament_.Plan(context, braces ? 0.0 : poised.footing, pace.heading, memory.carriage,
                 memory.fencing, objectives_);
  PlanTrunk(context, balance, pace, memory.carriage, armament_.drive(), objectives_);
  PlanGaze(context, poised, memory.carriage, armament_.drive().angles.y(), objectives_);
  PlanArms(context, poised, plan, memory.carriage, armament_.busy(), memory.reaching, objectives_);
  PlanFloorwork(context, balance, memory.floorwork, scratch_, objectives_);
  PlanFlying(context, balance, memory.outside.generalised, memory.carriage, armament_.drive(),
             flight, objectives_);
  PlanSurge(context, balance, pace, plan, flight, objectives_);
}

/// The objectives that the planners then refine: every joint at its rest angle.
void Controller::RestJoints(const Context& context, double footing) {
  const Gains& gains = context.gains;
  for (std::size_t axis = 0; axis < body_->joints.size(); ++axis) {
    const JointSpec& joint = body_->joints[axis];
    const Region region = body_->regions[axis];
    double weight = gains.arm_weight;
    if (region == Region::kSpine) weight = gains.spine_weight;
    if (region == Region::kLeg) weight = gains.leg_weight;
    const double margin = std::min(kLimitMargin, 0.25 * (joint.max_angle - joint.min_angle));
    objectives_.joints[axis] = {
        .angle = joint.rest_angle,
        .frequency = gains.joint_rate * std::lerp(kDownFrequency, 1.0, footing),
        .weight = weight,
        .lower = joint.min_angle + margin,
        .upper = joint.max_angle - margin,
        .brake_rate = gains.limit_rate};
  }
}

}  // namespace thew
