#include "control/plan.h"

#include <algorithm>

#include "control/locomotion/footsteps.h"
#include "control/locomotion/legs.h"
#include "control/locomotion/stride.h"
#include "control/locomotion/swing.h"

namespace thew::control {
namespace {

constexpr double kClimbed = 0.97;  ///< Of their standing height: hips that need no more lifting.
constexpr double kLimitMargin = 0.02;  ///< rad before the end of a range at which braking ends.

// A body that is down has nothing to balance, and only holds itself together.
constexpr double kDownFrequency = 0.25;
constexpr double kDownExcitation = 0.06;

// Speeds for the human, m/s.
constexpr double kBeyondRun = 3.7;  ///< A steady run is below this all through its stride.
constexpr double kBoostedSpeed = 12.0;
constexpr double kShuffle = 0.4;

/// A leg that lifts the body onto a step also pushes it back, unless the weight is well forward.
Vec2 LeadOntoLedge(const Context& context, const Vec2& along, const Footstep& step) {
  const Plane& ground = context.balance.feet[step.stance()].ground();
  const double lift =
      kClimbed * context.body.hip_height - ground.HeightOf(context.percept.model.origin());
  return along * context.gains.ledge_lead * std::max(lift, 0.0);
}

void TakeHandover(const Context& context, const Handover& handover, Plan& plan) {
  const Vec2 velocity(handover.speed, 0.0);
  plan.pace = {.velocity = velocity,
               .expected = velocity,
               .speed = handover.speed,
               .heading = handover.heading};
  if (handover.posture) plan.trunk = {.posture = *handover.posture};
  plan.footsteps = {.pressure = context.balance.com};
}

/// The posture task that the planners then refine: every joint at its rest angle.
void RestJoints(const Context& context, Tasks& tasks) {
  const body::Body& body = context.body;
  const Gains& gains = context.gains;
  for (std::size_t axis = 0; axis < body.joints.size(); ++axis) {
    const body::JointSpec& joint = body.joints[axis];
    const body::Region region = body.regions[axis];
    double weight = gains.arm_weight;
    if (region == body::Region::kSpine) weight = gains.spine_weight;
    if (region == body::Region::kLeg) weight = gains.leg_weight;
    const double margin = std::min(kLimitMargin, 0.25 * (joint.max_angle - joint.min_angle));
    tasks.joints[axis] = {
        .angle = joint.rest_angle,
        .frequency = gains.joint_rate * std::lerp(kDownFrequency, 1.0, context.poise()),
        .weight = weight,
        .lower = joint.min_angle + margin,
        .upper = joint.max_angle - margin,
        .brake_rate = gains.limit_rate};
  }
  if (!body.armour) return;
  for (const body::RangeLimit& limit : body.armour->range_limits) {
    if (limit.upper && limit.angle < body.joints[limit.axis].max_angle)
      tasks.joints[limit.axis].upper = limit.angle;
  }
}

void PlanLegTasks(const Context& context, const Gait& gait, Plan& plan, Tasks& tasks) {
  const sense::Balance& balance = context.balance;
  Footsteps& steps = plan.footsteps;
  PlanLegs(context, balance, gait, plan.trunk.posture.crouch, steps, tasks);
  if (steps.step && steps.running) {
    PlanStride(context, balance, plan.pace, *steps.step, tasks);
  } else if (steps.step && steps.step->is_free()) {
    PlanFreeLeg(context, steps.step->side, tasks);
  } else if (steps.step && steps.step->lifted()) {
    PlanSwing(context, balance, plan.pace, gait, steps.wariness, *steps.step, tasks);
  }
  if (steps.next) PlanStride(context, balance, plan.pace, *steps.next, tasks);
}

}  // namespace

void Plan::Visit(Archive& archive) {
  archive.Group("requests", requests);
  archive.Field("support", target.support);
  archive.Group("pace", pace);
  archive.Group("footsteps", footsteps);
  archive.Group("trunk", trunk);
  archive.Group("reaching", reaching);
  archive.Group("weapons", weapons);
  archive.Group("steering", steering);
  archive.Group("driving", driving);
}

void BeginPlan(const Context& context, Plan& plan) {
  plan.pace.heading = context.balance.yaw();
  plan.footsteps.pressure = context.balance.com;
  plan.trunk.posture.crouch =
      std::abs(StanceFor(context.percept.held)) * context.gains.fencing_crouch;
}

sense::Stance StanceOf(const Plan& plan) {
  const Pace& pace = plan.pace;
  const bool carried = plan.requests.air().carried == 1.0;
  const double press = plan.requests.press ? std::max(plan.requests.press->steady, 0.0) : 0.0;
  const Vec2& planned = pace.expected.x() > pace.velocity.x() ? pace.expected : pace.velocity;
  // The athlete keeps up with any speed, until it says otherwise.
  return {.planted = {plan.footsteps.Planted(kLeft), plan.footsteps.Planted(kRight)},
          .travel = plan.driving.Athlete() != nullptr ? plan.steering.travel
                                                      : Rotate(pace.heading, planned),
          .press = Rotate(pace.heading, {press, 0.0}),
          .balance_weight = carried ? 1.0 : plan.target.support,
          .leans = !carried};
}

Regimes RegimesOf(const Plan& plan, const equipment::Holdings& held, double time) {
  const Footsteps& steps = plan.footsteps;
  const TrunkPose& posture = plan.trunk.posture;
  const double speed = plan.pace.speed / time;
  Regimes regimes = WithHands(plan.requests.regimes, held);
  regimes[kSprint] = (speed - kBeyondRun) / (kSprintingSpeed - kBeyondRun);
  regimes[kBoost] *= (speed - kSprintingSpeed) / (kBoostedSpeed - kSprintingSpeed);
  // A stoop leaves as little room for a loose walk as a push does.
  regimes[kUrgent] =
      std::max(steps.urgency, SmoothStep(std::max(posture.crouch, posture.lean_forward), 0.1, 0.4));
  regimes[kSideways] = std::abs(plan.pace.velocity.y()) / time / kShuffle - 1.0;
  regimes[kPlaced] = steps.just_placed || (steps.step && steps.step->asked) ? 1.0 : 0.0;
  return regimes;
}

void PlanMotion(const Context& context, Plan& plan, Tasks& tasks) {
  const sense::Balance& balance = context.balance;
  const Requests& requests = plan.requests;
  Pace& pace = plan.pace;
  Footsteps& steps = plan.footsteps;
  if (requests.handover) TakeHandover(context, *requests.handover, plan);

  const Vec2 way = Travel(context).normalized() * std::max(pace.velocity.norm(), 0.1);
  const TerrainPreview preview = LookAhead(context, balance, Rotate(pace.heading, way));
  plan.target = {.support = requests.support.value_or(balance.balance_weight),
                 .capture_offset = requests.drift / balance.omega};
  if (preview.ledge > 0.0 && steps.step) {
    plan.target.capture_offset +=
        LeadOntoLedge(context, Rotate(pace.heading, way.normalized()), *steps.step);
  }
  const TrunkPose posture = WantedPosture(context, preview, pace, steps);
  PlanPace(context, balance, preview, posture.crouch, pace);
  const bool is_athletes = requests.drive && requests.drive->command;
  if (is_athletes) pace.limit = plan.steering.limit;
  if (is_athletes || (requests.handover && requests.air().carried == 1.0))
    pace.heading = requests.handover->heading;
  const Gait gait(context, balance, preview, pace);
  PlanFootsteps(context, balance, pace, gait, steps);
  PlanTrunkPose(context, balance, preview, posture, pace, steps, plan.trunk);

  tasks.Clear();
  tasks.most_excitation = std::lerp(kDownExcitation, 1.0, context.poise());
  RestJoints(context, tasks);
  PlanLegTasks(context, gait, plan, tasks);
  const double holding = plan.reaching.bracing > 0.0 ? 0.0 : context.poise();
  PlanWeapons(context, holding, pace.heading, plan.trunk, plan.weapons, tasks);
  PlanTrunk(context, balance, pace, plan.trunk, plan.weapons.drive, tasks);
  PlanGaze(context, plan.trunk, plan.weapons.drive.angles.y(), tasks);
  PlanArms(context, balance, plan.trunk, plan.weapons.busy, plan.reaching, tasks);

  const Airborne air = requests.air();
  for (std::size_t axis = 0; axis < tasks.joints.size(); ++axis) {
    const body::Region region = context.body.regions[axis];
    double& yielded = tasks.joints[axis].yielded;
    if (region == body::Region::kLeg || region == body::Region::kSpine) yielded = air.aloft;
    if (region == body::Region::kWing && air.has_wings_out) yielded = 1.0;
  }
}

}  // namespace thew::control
