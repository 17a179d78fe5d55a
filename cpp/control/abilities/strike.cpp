#include "control/abilities/strike.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "control/ability.h"
#include "control/posture/handling.h"
#include "control/posture/stroke.h"

namespace thew::control {
namespace {

// A change that is greater than these is a new attack, and a lesser one bends the present one.
constexpr double kNewSide = 0.5;     ///< rad.
constexpr double kNewTarget = 0.45;  ///< m.
constexpr double kTargetJump = 0.1;  ///< m in a tick, which no target travels.
constexpr double kTargetLag = 0.08;  ///< s, of the estimate of its velocity.

constexpr double kLongestWait = 5.0;     ///< s.
constexpr double kLongestWindUp = 1.2;   ///< s, after which it strikes from where it is.
constexpr double kCharging = 0.3;        ///< m/s towards the target.
constexpr double kWidestAim = 0.7;       ///< rad to the side, beyond which the body turns.
constexpr double kPastTarget = 1.02;     ///< Of a stroke's path.
constexpr double kLongestStroke = 1.2;   ///< s.
constexpr double kBlockingForce = 0.04;  ///< Body weights.

// A throw's line, from the chest, m.
constexpr double kThrowAside = 0.33;
constexpr double kThrowAbove = 0.22;
constexpr double kThrowFrom = -0.08;
constexpr double kThrowTo = 0.5;
constexpr double kThrowTwist = 0.5;     ///< rad each way.
constexpr double kSteepestThrow = 0.7;  ///< rad.
constexpr double kLongestDraw = 0.9;    ///< s.
constexpr double kLongestThrow = 0.8;

struct ThrowGains {
  static constexpr std::string_view kTopic = "Throwing";

  // clang-format off
  double throw_speed = Gain("throw_speed", 0.7, "m", 0.2, 1.5, "Scales the speed that a throw is planned for.");

  double throw_drive = PrivateGain("throw_drive", 80.0, "m/s²", 10.0, 300.0, "Acceleration that it asks for.");
  double throw_rate = PrivateGain("throw_rate", 25.0, "1/s", 5.0, 60.0, "Pull of the thing onto the line of launch.");
  double throw_weight = PrivateGain("throw_weight", 1.0, "", 0.05, 20.0, "Its weight.");
  double throw_along_share = PrivateGain("throw_along_share", 0.1, "", 0.005, 1.0, "Weight of the acceleration along that line, over that.");
  // clang-format on
};

struct Strokes {
  std::optional<Stroke> present;
  std::optional<Stroke> ended;  ///< One that the weapon has yet to follow through from.

  void Visit(Archive& archive) {
    archive.Group("present", present);
    archive.Group("ended", ended);
  }
};

/// Starts the stroke that an attack asks for, bends it to its target, or ends it.
void FollowAttack(const Context& context, const Attack& attack, int hand, const Vec3& target,
                  Strokes& strokes) {
  if (strokes.present) {
    const Stroke& old = *strokes.present;
    const bool bends = std::abs(WrapAngle(attack.side - old.side)) < kNewSide &&
                       (target - old.target).norm() < kNewTarget * (2.0 - 1.5 * old.progress);
    if (hand != old.hand || attack.kind != old.kind || (old.loosed && !bends))
      strokes.ended = std::exchange(strokes.present, std::nullopt);
  }
  if (!strokes.present)
    strokes.present = Stroke{.kind = attack.kind, .hand = hand, .target = target};
  Stroke& stroke = *strokes.present;
  if (!stroke.loosed) stroke.side = attack.side;
  stroke.effort = attack.effort;
  stroke.elapsed += context.dt;
  const Vec3 moved = target - stroke.target;
  stroke.target = target;
  if (moved.norm() > kTargetJump) {
    stroke.target_velocity.setZero();
  } else {
    stroke.target_velocity +=
        LagShare(context.dt, kTargetLag) * (moved / context.dt - stroke.target_velocity);
  }
}

bool WoundUp(const Context& context, const Chest& chest, const Stroke& stroke,
             const Wielding& wielding, const StrokePath& path) {
  const equipment::Held& held = context.percept.held[stroke.hand];
  const Vec3 along(StrikingLength(held, stroke.kind), 0.0, 0.0);
  const Vec3 actual = chest.Local(held.Placed(context.percept.model) * (held.anchor + along));
  const double near = context.gains.wound_up;
  return stroke.elapsed > kLongestWindUp * context.time ||
         (wielding.following == 0.0 && (wielding.pose - path.At(0.0)).norm() < near &&
          (PoseOf(wielding.pose) * along - actual).norm() < near * context.length);
}

/// Holds the stroke in its wind-up while steps or a charge are bringing the target into range.
void CloseRange(const Context& context, const Plan& plan, const Requests& earlier,
                const Chest& chest, Stroke& stroke, Requests& requests) {
  const Vec3 target = Foreseen(context, chest, stroke);
  const bool askew = std::abs(std::atan2(target.y(), target.x())) > kWidestAim;
  if (stroke.kind == Stroke::Kind::kThrow) {
    stroke.closing = askew && stroke.elapsed < kLongestWait && !earlier.turn;
    if (stroke.closing) requests.face = stroke.target;
    return;
  }
  const StrokePath path = PathOf(context, chest, stroke);
  const Vec2& ranges = path.ranges();
  const auto level = [&](double range) {
    return std::sqrt(std::max(Square(range) - Square(target.z()), Square(0.5 * range)));
  };
  const double distance = target.head<2>().norm();
  const double gap = distance - level(std::lerp(ranges[0], ranges[1], 0.6));
  const Vec3 toward = (stroke.target - chest.origin).normalized();
  const double charge = toward.dot(chest.velocity - stroke.target_velocity);
  bool waits = false;
  stroke.due = 0.0;
  if (earlier.velocity && earlier.velocity_priority == Priority::kAsked) {
    const double asked = Rotate(chest.heading, *earlier.velocity).dot(toward.head<2>());
    const double left = chest.Local(stroke.target).head<2>().norm() - distance + gap;
    const double speed = std::max(charge, asked);
    if (speed > kCharging && left < speed * kLongestWait)
      stroke.due = std::max(left, 0.0) / std::max(charge, kCharging);
    const Gains& gains = context.gains;
    const double lead =
        stroke.kind == Stroke::Kind::kSwing ? gains.charge_lead : gains.charge_stab_lead;
    waits = stroke.due > lead * TimeToGo(context, chest, stroke);
  } else if (gap < kLongestApproach * context.length) {
    waits = askew || distance > level(ranges[1]) || distance < level(ranges[0]);
    stroke.closing |= waits;
  }
  if (stroke.closing) Approach(context, stroke.target, gap, 0.05, requests);
  if (stroke.loosed || requests.follow_through || (waits && stroke.elapsed < kLongestWait) ||
      !WoundUp(context, chest, stroke, plan.weapons.wieldings[stroke.hand], path)) {
    return;
  }
  stroke.loosed = true;
  stroke.elapsed = 0.0;
}

/// The flattest angle at which a throw at `speed` carries to a place, or the one that goes
/// furthest.
double Elevation(const Vec2& place, double speed, double gravity) {
  const double fall = gravity / Square(speed);
  const double spare = 1.0 - fall * (fall * Square(place.x()) + 2.0 * place.y());
  if (spare <= 0.0) return kSteepestThrow;
  const double slope = (fall * place.x() + 2.0 * place.y() / place.x()) / (1.0 + std::sqrt(spare));
  return std::clamp(std::atan(slope), -kSteepestThrow, kSteepestThrow);
}

bool Carries(const Vec3& from, const Vec3& velocity, const Vec3& target, double gravity) {
  const Vec3 way = target - from;
  const double along = velocity.head<2>().dot(way.head<2>().normalized());
  if (along <= 0.5) return false;
  const double time = way.head<2>().norm() / along;
  return velocity.z() * time - 0.5 * gravity * Square(time) >= way.z();
}

/// The hand draws back, drives along the line of launch, and lets go when the flight would carry.
/// @returns whether it is time to.
bool PlanThrow(const Context& context, const Plan& plan, const ThrowGains& gains, Stroke& stroke,
               TaskList& tasks) {
  const Chest chest = ChestFor(context, plan.pace.heading, plan.trunk, stroke.hand);
  const body::Dynamics& model = context.percept.model;
  const body::Load& load = context.percept.held[stroke.hand].load;
  const double gravity = context.percept.gravity;
  const Vec3 point = model.PointOn(load.link, load.com);
  const Vec3 velocity = model.Velocity(load.link, point);

  const Vec3 beside =
      chest.origin + context.length * (chest.axes() * Vec3(0.0, -kThrowAside, kThrowAbove));
  const Vec3 way = stroke.target - beside;
  const double top = std::lerp(0.4, 1.0, stroke.effort) * gains.throw_speed *
                     std::sqrt(std::max(Agility(context, stroke.hand), 1.0)) * context.time;
  const double elevation =
      Elevation({std::max(way.head<2>().norm() - 0.3, 0.2), way.z()}, top, gravity);
  const Mat3 line = YawPitchRoll(std::atan2(way.y(), way.x()), -elevation, 0.0);
  const double along = line.col(0).dot(point - beside) / context.length;
  stroke.progress = std::clamp((along - kThrowFrom) / (kThrowTo - kThrowFrom), 0.0, 1.0);

  const Vec3 goal = beside + context.length * (stroke.loosed ? along : kThrowFrom) * line.col(0);
  Vec3 acceleration = PullTo(context, load.link, point, goal, chest.velocity,
                             stroke.loosed ? gains.throw_rate : context.gains.reach_rate);
  Vec3 weights = Vec3::Constant(gains.throw_weight);
  if (stroke.loosed) {
    const double wanted = context.gains.stroke_governor * (1.3 * top - line.col(0).dot(velocity));
    acceleration +=
        line.col(0) * (std::min(wanted, gains.throw_drive) - line.col(0).dot(acceleration));
    weights.x() *= gains.throw_along_share;
  }
  tasks.Add(PointTask{.link = load.link,
                      .point = point,
                      .goal = goal,
                      .acceleration = acceleration,
                      .axes = line,
                      .weights = plan.weapons.holding * weights});

  if (!stroke.loosed) {
    const bool drawn = (goal - point).norm() < 0.06 * context.length ||
                       stroke.elapsed > kLongestDraw * context.time;
    stroke.loosed = drawn && !stroke.closing;
    if (stroke.loosed) stroke.elapsed = 0.0;
  } else if (stroke.progress >= 1.0 || stroke.elapsed > kLongestThrow * context.time ||
             (stroke.progress > 0.15 && Carries(point, velocity, stroke.target, gravity)) ||
             (stroke.progress > 0.6 && line.col(0).dot(velocity) < stroke.speed)) {
    return true;
  } else {
    stroke.speed = line.col(0).dot(velocity);
  }
  return false;
}

struct StrikeAbility {
  using Intents = std::tuple<Swing, Thrust, Throw>;
  using Gains = ThrowGains;
  using Memory = Strokes;

  static void Request(const Context& context, const Plan& plan, const control::Intents& intents,
                      const EarlierRequests& earlier, Strokes& strokes, Requests& requests) {
    requests.priority = Priority::kImplied;
    const std::optional<Attack> attack = AttackOf(intents);
    const std::optional<Vec3> target = attack ? Locate(context, attack->target) : std::nullopt;
    const std::optional<int> hand =
        attack ? AttackingHand(context.percept.held, attack->kind, attack->side) : std::nullopt;
    requests.turns_to_seek = attack && !target;
    if (target && hand) {
      FollowAttack(context, *attack, *hand, *target, strokes);
    } else if (strokes.present) {
      strokes.ended = std::exchange(strokes.present, std::nullopt);
    }
    requests.follow_through = std::exchange(strokes.ended, std::nullopt);
    if (!strokes.present) return;
    Stroke& stroke = *strokes.present;
    const Chest chest = ChestFor(context, plan.pace.heading, plan.trunk, stroke.hand);
    CloseRange(context, plan, earlier.Granted(), chest, stroke, requests);
    requests.stroke = stroke;
    requests.wind_up = chest.mirror * kThrowTwist * (stroke.loosed ? 1.0 : -1.0);
  }

  static Status AddTasks(const Context& context, const Plan& plan, const Gains& gains,
                         Strokes& strokes, TaskList& tasks) {
    if (!strokes.present) return Status::kRunning;
    Stroke& stroke = *strokes.present;
    // A body that is down ends its attack undone.
    const bool ends =
        !plan.weapons.busy[stroke.hand] ||
        (stroke.kind == Stroke::Kind::kThrow && PlanThrow(context, plan, gains, stroke, tasks));
    if (ends) strokes.present.reset();
    return ends ? Status::kDone : Status::kRunning;
  }

  /// Moves a cut or a thrust on by as much as the solve could drive its weapon.
  static Status Conclude(const Context& context, const Plan& plan, Strokes& strokes) {
    if (!strokes.present || !strokes.present->loosed ||
        strokes.present->kind == Stroke::Kind::kThrow)
      return Status::kRunning;
    Stroke& stroke = *strokes.present;
    const double dt = context.dt;
    const double push = plan.weapons.wieldings[stroke.hand].push;
    stroke.progress += dt * (stroke.speed + 0.5 * dt * push);
    stroke.speed += dt * push;
    const bool touches =
        ForceOnHeld(context, stroke.hand).norm() > kBlockingForce * context.body.weight();
    // A brush in the wind-up does not end it.
    if (stroke.blocked > 0.0 || (touches && stroke.progress > 0.3)) stroke.blocked += dt;
    if (stroke.progress <= kPastTarget && stroke.blocked <= context.gains.drive_time &&
        stroke.elapsed <= kLongestStroke * context.time)
      return Status::kRunning;
    strokes.ended = std::exchange(strokes.present, std::nullopt);
    return Status::kDone;
  }
};

}  // namespace

Ability DescribeStrike() { return AbilityOf<StrikeAbility>(); }

}  // namespace thew::control
