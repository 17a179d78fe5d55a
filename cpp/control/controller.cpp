#include "control/controller.h"

#include <algorithm>

#include "body/aerofoil.h"
#include "planning/athlete/gait.h"
#include "planning/performer.h"

namespace thew::control {
namespace {

constexpr int kMostAbilities = 40;
constexpr double kLegBoost = 1.5;  ///< The torque with darkfire, over that of the muscles alone.

void RunStage(Ability::Stage Ability::* stage, AbilityCall call, AbilityMemories& memories) {
  const std::span<const Ability> abilities = Abilities();
  for (int i = 0; i < std::ssize(abilities); ++i) {
    if (abilities[i].*stage == nullptr) continue;
    call.memory = memories[i];
    (abilities[i].*stage)(call);
  }
}

}  // namespace

void ControllerMemory::Forget() {
  outside.generalised.setZero();
  outside.last_velocity.setZero();
  outside.primed = false;
  balance = {};
  plan = {};
  abilities.Forget();
  active_limits.setZero();
}

void ControllerMemory::Visit(Archive& archive) {
  archive.Group("outside", outside);
  archive.Group("balance", balance);
  archive.Group("plan", plan);
  archive.Group("abilities", abilities);
  archive.Field("active_limits", active_limits);
}

Controller::Controller(const std::shared_ptr<const body::Body>& body, double dt)
    : body_(body),
      imagined_(planning::ModelOf(body)),
      tick_(dt),
      dt_(dt),
      scale_(*body),
      tasks_(*body),
      excitation_(*body, dt),
      torques_(body->skeleton.axis_count()),
      limits_(*body),
      scratch_(body->skeleton.dof_count()),
      felt_(scratch_.size()) {
  Require(std::ssize(Abilities()) < kMostAbilities, "there are too many abilities");
  // So that a fall or a roll allocates nothing.
  planning::Shipped().floor->For(*body);
  planning::Shipped().roll->For(*body);
  planning::athlete::ShippedGait();
}

void Controller::SetStride(int ticks) {
  if (dt_ == ticks * tick_) return;
  dt_ = ticks * tick_;
  excitation_ = Excitation(*body_, dt_);
}

void Controller::Tick(const sense::Percept& percept, const Orders& orders, WholeBody& solver,
                      ControllerMemory& memory, Vector& excitations, Profile& profile) {
  Plan& plan = memory.plan;
  GainSet fitted = scale_.Apply(orders.gains, RegimesOf(plan, percept.held, scale_.time()));
  Gains& gains = fitted.shared();
  const bool fresh = !memory.outside.primed;
  const Matrix& mass_matrix = solver.MassMatrixOf(percept.model);

  const sense::Balance balance = Measure(percept, mass_matrix, gains, memory);
  const Context context{*body_,        gains,       percept, mass_matrix,     balance,
                        plan.requests, plan.target, dt_,     scale_.length(), scale_.time()};
  if (fresh) BeginPlan(context, plan);

  finished_ = {};
  AbilityCall call{context, plan, fitted, orders.intents, orders.advice, memory.outside, finished_};
  plan.requests = Request(call, orders, memory);
  draws_ = plan.requests.air().carried > 0.0 || plan.requests.travel().x() > gains.top_speed;

  PlanMotion(context, plan, tasks_);
  TaskList tasks(percept.joints, tasks_);
  call.tasks = &tasks;
  RunStage(&Ability::add_tasks, call, memory.abilities);
  PlanObjectives(context, orders.objectives, tasks);
  const bool solves = YieldToDrive(context, orders.objectives, plan.driving, tasks_);
  profile.End(Profile::kPlan);

  if (solves) {
    Solve(context, orders.gains.shared().tendon_horizon, solver, memory);
    excitation_.Excite(percept.muscles, gains.co_contraction, torques_, excitations);
  } else {
    SkipSolve(percept);
  }
  if (plan.requests.drive && plan.requests.drive->command) BoostLegs(percept);
  RunStage(&Ability::conclude, call, memory.abilities);
  BlendDrive(context, {*body_, *imagined_, percept, memory.balance.grip, gains.skill_lag},
             orders.objectives, plan.driving, excitations);
  profile.End(Profile::kSolve);
  profile.Count({.solves = solves ? 1 : 0, .pivots = solves ? solver.iterations() : 0});
}

sense::Balance Controller::Measure(const sense::Percept& percept, const Matrix& mass_matrix,
                                   const Gains& gains, ControllerMemory& memory) {
  sense::FeelOutsideForce(*body_, percept, mass_matrix, tick_, LagShare(dt_, gains.feel_lag),
                          scratch_, memory.outside);
  felt_ = memory.outside.generalised;
  body::EachFlow(*body_, percept.model, percept.motion, percept.muscles, percept.air,
                 [&](const body::Panel& panel, const body::PanelFlow& flow) {
                   percept.model.AddWrench(
                       panel.link, ForceAt(flow.point - percept.model.origin(), flow.force), felt_);
                 });
  return sense::MeasureBalance({*body_, gains, percept, dt_, scale_.length(), scale_.time()}, felt_,
                               StanceOf(memory.plan), memory.balance);
}

Requests Controller::Request(AbilityCall call, const Orders& orders, ControllerMemory& memory) {
  // Only those that are used are made, since most abilities are idle.
  alignas(Requests) std::array<std::byte, kMostAbilities * sizeof(Requests)> room;
  auto* all = reinterpret_cast<Requests*>(room.data());
  std::size_t count = 0;
  call.requests = new (all) Requests();
  const std::span<const Ability> abilities = Abilities();
  for (int i = 0; i < std::ssize(abilities); ++i) {
    call.memory = memory.abilities[i];
    call.earlier = {{all, count}};
    if (abilities[i].request != nullptr && abilities[i].request(call))
      call.requests = new (all + ++count) Requests();
  }
  RequestForObjectives(call.context, orders.objectives, *call.requests);
  Requests granted = Arbitrate({all, count + 1});
  LookRound(call.context, granted);
  Steer(call.context, orders.gains.shared(), orders.objectives, memory.plan, granted);
  FollowDrive(call.context, memory.plan.driving, granted);
  return granted;
}

void Controller::SkipSolve(const sense::Percept& percept) {
  for (int axis = 0; axis < torques_.size(); ++axis)
    torques_[axis] = body::MuscleTorque(*body_, percept.muscles, axis);
  limits_.Clear();
}

void Controller::BoostLegs(const sense::Percept& percept) {
  flame_ = {.boost = tasks_.boost};
  for (int axis = 0; axis < torques_.size() && flame_.boost > 0.0; ++axis) {
    const double gain = body_->regions[axis] == body::Region::kLeg ? kLegBoost : 1.0;
    torques_[axis] = gain * body::MuscleTorque(*body_, percept.muscles, axis);
  }
}

void Controller::Solve(const Context& context, double tendon_horizon, WholeBody& solver,
                       ControllerMemory& memory) {
  const Gains& gains = context.gains;
  const sense::Percept& percept = context.percept;
  Plan& plan = memory.plan;
  const bool springs =
      plan.footsteps.running || plan.requests.air().aloft > 0.5 || plan.trunk.springing > 0.5;
  const double lookahead = springs ? gains.run_lookahead : gains.torque_lookahead;
  const bool armed = percept.held[kLeft].leads() || percept.held[kRight].leads();
  excitation_.Assess(percept.muscles, {.most = tasks_.most_excitation,
                                       .most_in_arms = tasks_.most_arm_excitation,
                                       .lookahead = lookahead,
                                       .arm_lookahead = armed ? gains.wield_lookahead : lookahead,
                                       .horizon = tendon_horizon});
  torques_ = solver.Solve(context, tasks_, felt_, excitation_, memory.active_limits);
  flame_ = solver.flame();
  solver.ReadLimits(tasks_, memory.active_limits, limits_);
  AdvanceWeapons(context, tasks_, solver, plan.weapons);
}

}  // namespace thew::control
