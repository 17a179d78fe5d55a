#include "control/athlete/steering.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "control/athlete/command.h"
#include "control/plan.h"
#include "planning/athlete/limits.h"

namespace thew::control {
namespace {

namespace athlete = planning::athlete;

constexpr double kCrouchChange = 0.1;  ///< One that the athlete makes, and not the solve.
constexpr double kFacingOff = 0.5;     ///< rad. The solve turns the body through less.
constexpr double kFacing = 0.15;       ///< rad within which a turn to face is over.
constexpr double kReservedFor =
    0.3;  ///< s. A user's planner may give its next `Step` a little late.
// At rest for the human: m/s, and for so many seconds.
constexpr double kRestingSpeed = 0.08;
constexpr double kRestedFor = 0.2;
// The planners can take over a walk below this speed, m/s, if it is that sure not to fall.
constexpr double kWalkingPace = 1.4;
constexpr double kSafeChance = 0.1;
// For a darkfire sprint, it slows to the first of these, and they take over below the second.
constexpr double kJoggingPace = 2.6;
constexpr double kFastestHandover = 3.0;

bool IsOnLegsOrTrunk(const body::Body& body, const Objective& objective) {
  const std::optional<int> axis = objective.AxisOf(body);
  return axis && (*axis < 0 || body.regions[*axis] == body::Region::kLeg ||
                  body.regions[*axis] == body::Region::kSpine);
}

/// The one point of a stride from which the planners are sure to go on with it.
bool IsInMidStance(const Context& context) {
  const sense::Balance& balance = context.balance;
  const double climb = balance.climb - balance.ground.rise.dot(balance.velocity);
  return balance.feet[kLeft].load + balance.feet[kRight].load > 0.8 && climb > -0.05 &&
         climb < 0.3 && balance.velocity.norm() < kFastestHandover * context.time;
}

/// The air and darkfire leave the athlete no choice.
bool IsBeyondTheAthlete(const Context& context, const Plan& plan, const Requests& requests) {
  const Airborne air = requests.air();
  const bool sprints = requests.regimes[kBoost] > 0.0 &&
                       (plan.driving.Athlete() == nullptr || IsInMidStance(context));
  return air.carried + air.aloft + air.steadying > 0.0 || sprints ||
         context.percept.gravity < 0.5 * athlete::kGravities[0];
}

bool NeedsThePlanners(const Context& context, const Requests& requests,
                      std::span<const Objective> objectives) {
  return requests.footstep || requests.press ||
         std::ranges::any_of(objectives, [&](const Objective& each) {
           return IsOnLegsOrTrunk(context.body, each);
         });
}

/// It goes by the speed that a push is expected to leave, beyond that which the steps are for.
bool Stumbles(const Context& context, const Plan& plan, const Requests& requests) {
  const sense::Balance& balance = context.balance;
  const Vec2 speed = balance.omega * (balance.capture_point - balance.com) - requests.drift;
  const double beyond = std::min(speed.norm(), (speed - StanceOf(plan).travel).norm());
  return balance.capturability > 0.5 &&
         (beyond > context.gains.stumble_speed || balance.runaway > context.gains.stumble_reach);
}

bool IsOnBothFeet(const Context& context) {
  return std::ranges::all_of(context.balance.feet,
                             [](const sense::Foot& foot) { return foot.load > 0.05; });
}

double OffFacing(const Context& context, const Requests& requests, double heading) {
  if (!requests.face) return 0.0;
  return std::abs(WrapAngle(Bearing(context, *requests.face).value_or(heading) - heading));
}

/// A jump is asked of the athlete until it has begun, and is over as the feet leave the ground.
float FollowJump(const Context& context, const Gains& unfitted, const Requests& requests,
                 const athlete::Stride* stride, Steering& steering) {
  const double since = stride != nullptr && stride->has_acted() ? stride->memory.since_jump : 2.0;
  if (!requests.jump) {
    const bool is_called_off = steering.jumps && since < athlete::kJumpWindow;
    steering.jumps = is_called_off;
    return is_called_off ? -1.0F : 0.0F;
  }
  steering.jumps |= since == 0.0;
  const double height = std::clamp(athlete::kOverJump * unfitted.jump_height * *requests.jump,
                                   athlete::kJumps[0], athlete::kJumps[1]);
  if (!steering.jumps) return static_cast<float>(height);
  const sense::Balance& balance = context.balance;
  const bool is_off = balance.feet[kLeft].load + balance.feet[kRight].load == 0.0 &&
                      Square(std::max(balance.climb, 0.0)) > 0.4 * context.percept.gravity * height;
  steering.has_jumped = (is_off && since > 0.1) || since > athlete::kJumpWindow;
  steering.jumps = !steering.has_jumped;
  return 0.0F;
}

}  // namespace

void Steering::Visit(Archive& archive) {
  archive.Field("velocity", velocity);
  archive.Field("trim", trim);
  archive.Field("travel", travel);
  archive.Field("dash", dash);
  archive.Field("dash_left", dash_left);
  archive.Field("crouch", crouch);
  archive.Field("at_rest", at_rest);
  archive.Field("reserved", reserved);
  archive.Field("jumps", jumps);
  archive.Field("has_jumped", has_jumped);
  archive.Choice("limit", limit, SpeedLimit::kObstacle);
}

void Steer(const Context& context, const Gains& unfitted, std::span<const Objective> objectives,
           Plan& plan, Requests& requests) {
  Steering& steering = plan.steering;
  const sense::Balance& balance = context.balance;
  const athlete::Stride* stride = plan.driving.Athlete();
  const double crouch = requests.posture ? requests.posture->crouch : 0.0;
  const bool crouches = std::abs(crouch - std::exchange(steering.crouch, crouch)) > kCrouchChange;
  const bool is_needed = NeedsThePlanners(context, requests, objectives);
  steering.reserved = is_needed ? kReservedFor : std::max(steering.reserved - context.dt, 0.0);
  const auto leave = [&] { steering = {.crouch = crouch, .reserved = steering.reserved}; };
  if (requests.drive || IsBeyondTheAthlete(context, plan, requests)) return leave();

  const bool is_reserved = steering.reserved > 0.0 && !requests.jump;
  const double heading = stride != nullptr ? stride->heading() : plan.pace.heading;
  const double off = OffFacing(context, requests, heading);
  const bool turns = !requests.face && requests.turn.value_or(0.0) != 0.0;
  const bool moves = turns || !requests.travel().isZero(0.0);
  if (stride == nullptr) {
    // From a stand, the planners take the step that an attack or a dodge needs.
    const bool is_asked = moves && requests.velocity_priority != Priority::kImplied;
    const bool acts = requests.stroke || requests.stoops || requests.freedom > 0.0;
    const bool is_called = is_asked || (!acts && (off > kFacingOff || crouches));
    const bool is_up = balance.capturability > 0.5 && !plan.driving.IsOnTheFloor();
    const bool sets_off = is_up && (requests.jump || (is_called && !is_reserved));
    if (!sets_off && !Stumbles(context, plan, requests)) return leave();
    steering.velocity = Rotate(-heading, balance.velocity);
  }

  if (is_reserved) requests.speed_cap.speed = std::min(requests.speed_cap.speed, context.time);
  if (requests.regimes[kBoost] > 0.0)
    requests.speed_cap.speed = std::min(requests.speed_cap.speed, kJoggingPace * context.time);
  Drive drive{.command = CommandOf(context, unfitted, plan, requests, heading, steering)};
  steering.has_jumped = false;
  drive.command->jump = FollowJump(context, unfitted, requests, stride, steering);
  steering.travel = balance.velocity;
  if (stride != nullptr) {
    const bool is_idle = stride->still == 1.0 && off < kFacing && !requests.jump &&
                         std::abs(stride->memory.crouch - drive.command->crouch) < 0.01 &&
                         Vec3(balance.velocity.x(), balance.velocity.y(), balance.climb).norm() <
                             kRestingSpeed * context.time;
    steering.at_rest = is_idle && !moves ? steering.at_rest + context.dt : 0.0;
    const bool can_pass = is_reserved && stride->fall_chance < kSafeChance &&
                          balance.velocity.norm() < kWalkingPace * context.time;
    if ((steering.at_rest > kRestedFor || can_pass) && IsOnBothFeet(context)) return leave();
  }
  requests.drive = drive;
}

}  // namespace thew::control
