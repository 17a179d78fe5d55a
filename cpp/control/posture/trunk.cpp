#include "control/posture/trunk.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace thew::control {
namespace {

constexpr std::array kPostureFields{&TrunkPose::crouch, &TrunkPose::lean_forward,
                                    &TrunkPose::lean_left, &TrunkPose::twist};

constexpr double kUprightPitch = 0.02;  ///< rad forward.
// What the trunk attempts at most. A step needs the hips and the ankles to have some range left.
constexpr TrunkPose kMostStanding{
    .crouch = 1.0, .lean_forward = 1.3, .lean_left = 0.5, .twist = 0.9};
constexpr TrunkPose kMostStepping{
    .crouch = 0.6, .lean_forward = 0.7, .lean_left = 0.25, .twist = 0.55};
constexpr TrunkPose kMostEvading{
    .crouch = 1.0, .lean_forward = 1.3, .lean_left = 0.7, .twist = 1.1};
constexpr double kSlowestTurn = 0.3;   ///< rad/s that will take a step.
constexpr double kMostDucked = 0.25;   ///< Of the stature: what the gains for ducking take off it.
constexpr double kSpringingFor = 1.2;  ///< s after a landing.
constexpr double kGrabbingStoop = 0.35;  ///< rad more, which brings a hand to the floor.
constexpr double kMostBackward = 0.4;
constexpr double kMostHipResponse = 0.4;

/// The pelvis' part in a forward lean, a sideways one and a twist. The spine does the rest.
constexpr double kPelvisForward = 0.6;
constexpr double kPelvisSideways = 0.1;
constexpr double kPelvisTwist = 0.3;
constexpr double kPelvisLead = 0.65;  ///< Likewise in the lead of the heading over the feet.

// What the neck attempts at most, rad from the chest.
constexpr double kMostHeadTurn = 1.1;
constexpr double kMostHeadNod = 0.7;

/// The lean and crouch that bring a point within an arm's reach.
TrunkPose PostureToReach(const Context& context, const sense::Balance& balance, double heading,
                         int side, const Vec3& target) {
  const body::Arm& arm = context.body.arms[side];
  const Vec3 hips =
      balance.ground.PointAt(balance.middle()) + Vec3(0.0, 0.0, context.body.hip_height);
  const Vec3 to = Turn(-heading, Vec3::UnitZ()) * (target - hips) - arm.shoulder;
  // It does not strain after what no stretch could bring near. The arm just points there.
  const double hope = 1.0 - SmoothStep(to.head<2>().norm() / arm.length, 1.8, 2.8);
  const Vec3 beyond = hope * (to - ClampLength(to, 0.9 * arm.length));
  const double across = hope * std::max(-SideSign(side) * (to + arm.shoulder).y(), 0.0);
  const double trunk = arm.shoulder.z();
  const double crouch = std::clamp(-beyond.z() / (0.45 * context.length), 0.0, 1.0);
  const double stoop = std::clamp(-beyond.z() / trunk - 0.3, 0.0, 0.7);
  // Leaning forward sends the hips back, so the shoulder gains only part of the trunk's travel.
  return {
      .crouch = crouch,
      .lean_forward = std::clamp(beyond.x() / (0.55 * trunk), -0.1, 0.6) * (1.0 - crouch) + stoop,
      .lean_left = std::clamp(beyond.y() / trunk, -0.3, 0.3),
      .twist = -SideSign(side) * std::clamp((2.0 * beyond.x() + across) / trunk, -0.4, 0.5)};
}

Vec3 AccelerationTo(const Context& context, int link, double frequency, const Mat3& goal,
                    const Vec3& goal_spin) {
  const body::Dynamics& model = context.percept.model;
  return Spring<Vec3>(frequency, RotationError(goal, model.Rotation(link)),
                      context.gains.damping_ratio * (goal_spin - model.AngularVelocity(link)));
}

}  // namespace

double Ducking(const Context& context, const TerrainPreview& preview) {
  const double excess = context.body.height + context.gains.head_gap - preview.headroom;
  return std::sqrt(std::max(excess, 0.0) / (kMostDucked * context.body.height));
}

TrunkPose AskedPosture(const Context& context, const Requests& requests, double heading) {
  TrunkPose wanted = requests.posture.value_or(TrunkPose{});
  wanted.crouch = std::max(wanted.crouch, requests.lean.crouch);
  wanted.lean_forward += requests.lean.lean_forward;
  wanted.lean_left += requests.lean.lean_left;
  wanted.twist += requests.lean.twist;
  const double share = requests.hands[kLeft] && requests.hands[kRight] ? 0.5 : 1.0;
  for (const int side : {kLeft, kRight}) {
    const std::optional<Vec3>& target = requests.hands[side];
    if (!target) continue;
    const TrunkPose reach = PostureToReach(context, context.balance, heading, side, *target);
    wanted.crouch = std::max(wanted.crouch, reach.crouch);
    wanted.lean_forward += share * reach.lean_forward;
    wanted.lean_left += share * reach.lean_left;
    if (!requests.face) wanted.twist += share * reach.twist;
  }
  const auto turn_to = [&](const Vec3& target) {
    return WrapAngle(Bearing(context, target).value_or(heading) - heading);
  };
  if (requests.face) {
    wanted.twist += std::clamp(turn_to(*requests.face), -0.4, 0.4);
  } else if (requests.gaze) {
    const double turn = turn_to(*requests.gaze) - wanted.twist;
    wanted.twist += turn - std::clamp(turn, -0.8 * kMostHeadTurn, 0.8 * kMostHeadTurn);
  }
  return wanted;
}

TrunkPose WantedPosture(const Context& context, const TerrainPreview& preview, const Pace& pace,
                        const Footsteps& plan) {
  const Gains& gains = context.gains;
  const Requests& requests = context.requests;
  TrunkPose wanted = AskedPosture(context, requests, pace.heading);
  const bool steps = plan.step || pace.wanted || std::abs(pace.turn) > kSlowestTurn;
  TrunkPose most = steps ? kMostStepping : kMostStanding;
  for (const auto field : kPostureFields)
    most.*field = std::lerp(most.*field, kMostEvading.*field, context.requests.freedom);
  wanted.crouch = std::min(wanted.crouch, most.crouch);
  if (steps) wanted.lean_forward += gains.ledge_lean * preview.climb;
  wanted.lean_forward =
      std::clamp(wanted.lean_forward + kCrouchPitch * wanted.crouch,
                 wanted.crouch * kCrouchPitch - (1.0 + context.requests.freedom) * kMostBackward,
                 most.lean_forward);
  if (!steps && requests.stoops) {
    wanted.lean_forward += kGrabbingStoop * SmoothStep(wanted.lean_forward, 0.9, most.lean_forward);
  }

  wanted.crouch = std::max(wanted.crouch, std::abs(pace.stance) * gains.fencing_crouch);

  // Under a ceiling, the knees and the back share what has to be given up.
  if (const double depth = Ducking(context, preview); depth > 0.0) {
    wanted.crouch = std::max(wanted.crouch, std::min(depth * gains.duck_crouch, 0.85));
    wanted.lean_forward = std::max(
        wanted.lean_forward, std::min(depth * gains.duck_lean + kCrouchPitch * wanted.crouch, 1.3));
  }
  wanted.lean_left = std::clamp(wanted.lean_left, -most.lean_left, most.lean_left);
  wanted.twist = std::clamp(wanted.twist, -most.twist, most.twist);
  return wanted;
}

void PlanTrunkPose(const Context& context, const sense::Balance& balance,
                   const TerrainPreview& preview, TrunkPose wanted, const Pace& pace,
                   const Footsteps& plan, TrunkPlan& trunk) {
  const Gains& gains = context.gains;
  wanted.crouch =
      std::min(wanted.crouch, std::max(DeepestCrouch(context, pace), context.requests.freedom));

  const double share = LagShare(context.dt, 1.0 / gains.posture_rate);
  // A deep change is made no faster than a moderate one, which the feet can bear.
  const double most = 0.3 * gains.posture_rate * context.dt;
  const TrunkPose last = trunk.posture;
  for (const auto field : kPostureFields) {
    trunk.posture.*field += std::clamp(share * (wanted.*field - trunk.posture.*field), -most, most);
  }
  trunk.spin =
      Vec3(last.lean_left - trunk.posture.lean_left, trunk.posture.lean_forward - last.lean_forward,
           trunk.posture.twist - last.twist) /
      context.dt;
  trunk.duck += share * (std::min(Ducking(context, preview), 1.0) - trunk.duck);

  // Hips that sink go back, so the trunk has to go forward to keep the weight over the feet.
  trunk.running += share * ((plan.running ? 1.0 : 0.0) - trunk.running);
  const bool lands = balance.climb < -gains.cushion_speed && !plan.step;
  trunk.springing =
      lands ? 1.0 : std::max(trunk.springing - context.dt / (kSpringingFor * context.time), 0.0);
  double sunk = 0.0;
  if (trunk.springing > 0.0 && (sense::Touches(context.body, balance.feet[kLeft]) ||
                                sense::Touches(context.body, balance.feet[kRight]))) {
    const double hips = balance.ground.HeightOf(context.percept.model.origin());
    const double usual = (0.97 - 0.3 * trunk.posture.crouch) * context.body.hip_height;
    const double lead = balance.climb < 0.0 ? gains.sink_lead : gains.rise_lead;
    sunk =
        std::min(2.0 * trunk.springing, 1.0) * std::max(usual - hips - lead * balance.climb, 0.0);
  }
  trunk.pitch =
      trunk.running * gains.run_lean + std::min(gains.sink_pitch * sunk, gains.most_sink_pitch);

  // Bending towards a fall sends the hips, and with them the weight, the other way. That is paid
  // back on straightening, so the tilt comes at once and goes slowly.
  const Vec2 tilt = ClampLength(gains.hip_response * plan.unmet, kMostHipResponse);
  const bool grows = tilt.squaredNorm() > trunk.tilt.squaredNorm();
  trunk.tilt += (grows ? 1.0 : 0.5 * share) * (tilt - trunk.tilt);
}

void PlanTrunk(const Context& context, const sense::Balance& balance, const Pace& pace,
               const TrunkPlan& trunk, const TrunkDrive& drive, Tasks& tasks) {
  const Gains& gains = context.gains;
  TrunkPose posture = trunk.posture;
  posture.lean_forward += trunk.pitch + drive.angles.x();
  posture.twist += drive.angles.y();
  const auto wielding = [&](double usual, double other) {
    return std::lerp(usual, other, drive.share);
  };
  const double hip_twist = wielding(kPelvisTwist, gains.wield_hip_share);
  const double forward = std::lerp(kPelvisForward, gains.duck_pelvis, trunk.duck);
  const double hinge = 0.6 * trunk.pitch;  // That lean is mostly from the hips.
  const double rate =
      wielding(std::lerp(std::lerp(gains.trunk_rate, gains.jump_trunk_rate, trunk.springing),
                         gains.run_trunk_rate, trunk.running),
               gains.wield_trunk_rate);
  const double firmness = wielding(1.0, gains.wield_trunk_share) *
                          std::lerp(std::lerp(1.0, gains.jump_trunk_share, trunk.springing),
                                    gains.run_trunk_share, trunk.running);
  const double yaw_weight = wielding(
      std::lerp(gains.yaw_weight, gains.run_yaw_weight, trunk.running), gains.wield_yaw_weight);
  const double lead = WrapAngle(pace.heading - balance.yaw());
  const Vec2 tilt = Rotate(-pace.heading, trunk.tilt);
  const Vec3 turning(0.0, 0.0, pace.wanted ? pace.turn : 0.0);
  const auto add = [&](int link, const Mat3& goal, const Vec3& shares, double weight) {
    const Quat heading = Turn(pace.heading, Vec3::UnitZ());
    const auto driven = [&](const Vec2& v) -> Vec3 {
      return heading * shares.cwiseProduct(Vec3(0.0, v.x(), v.y()));
    };
    const Vec3 spin = turning + gains.posture_lead * (heading * shares.cwiseProduct(trunk.spin)) +
                      driven(drive.rates);
    tasks.orientations.push_back(
        {.link = link,
         .goal = goal,
         .acceleration =
             AccelerationTo(context, link, rate, goal, spin) + driven(drive.accelerations),
         .weights = context.support() * Vec3(firmness * weight, firmness * weight, yaw_weight)});
  };
  const double pelvis_yaw = balance.yaw() + kPelvisLead * lead + hip_twist * posture.twist;
  add(body::Body::kPelvis,
      YawPitchRoll(
          pelvis_yaw,
          kUprightPitch + forward * posture.lean_forward + tilt.x() + (1.0 - forward) * hinge,
          -kPelvisSideways * (posture.lean_left + tilt.y())),
      {kPelvisSideways, forward, hip_twist}, gains.pelvis_weight);
  // The chest leans in the frame of the heading, and twists about its own length.
  const Mat3 chest = YawPitchRoll(pace.heading, kUprightPitch + posture.lean_forward + tilt.x(),
                                  -posture.lean_left - tilt.y()) *
                     Turn(posture.twist, Vec3::UnitZ());
  add(context.body.chest, chest, Vec3::Ones(), gains.chest_weight);

  // The spine's joints share the difference, so that their objectives do not oppose it.
  const Vec3 bend(-(1.0 - kPelvisSideways) * (posture.lean_left + tilt.y()),
                  (1.0 - forward) * (posture.lean_forward - hinge),
                  (1.0 - kPelvisLead) * lead + (1.0 - hip_twist) * posture.twist);
  const std::vector<physics::Axis>& axes = context.body.skeleton.axes;
  Vec3 range = Vec3::Zero();
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (context.body.regions[i] != body::Region::kSpine) continue;
    range += axes[i].direction.cwiseAbs() * (axes[i].upper - axes[i].lower);
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (context.body.regions[i] != body::Region::kSpine) continue;
    tasks.joints[i].angle +=
        axes[i].direction.dot(bend.cwiseQuotient(range)) * (axes[i].upper - axes[i].lower);
  }
}

void PlanGaze(const Context& context, const TrunkPlan& trunk, double twist, Tasks& tasks) {
  const body::Dynamics& model = context.percept.model;
  const body::Body& body = context.body;
  const Mat3& chest = model.Rotation(body.chest);
  const std::optional<Vec3>& target = context.requests.gaze;
  const double yaw = Yaw(chest) - twist;
  const Vec3 wanted =
      target
          ? Vec3(*target - model.Centre(body.head))
          : Vec3(
                YawPitchRoll(yaw, kUprightPitch + trunk.duck * context.gains.duck_nod, 0.0).col(0));

  // As far as the neck goes, and then upright about the line of sight.
  const Vec3 local = chest.transpose() * wanted;
  const double turn = std::clamp(std::atan2(local.y(), local.x()), -kMostHeadTurn, kMostHeadTurn);
  const double nod =
      std::clamp(std::atan2(-local.z(), local.head<2>().norm()), -kMostHeadNod, kMostHeadNod);
  Mat3 goal;
  goal.col(0) = chest * YawPitchRoll(turn, nod, 0.0).col(0);
  goal.col(1) = (chest.col(2) + 2.0 * Vec3::UnitZ()).cross(goal.col(0)).normalized();
  goal.col(2) = goal.col(0).cross(goal.col(1));
  const Vec3 spin(0.0, 0.0, target || twist != 0.0 ? 0.0 : model.AngularVelocity(body.chest).z());
  tasks.orientations.push_back(
      {.link = body.head,
       .goal = goal,
       .acceleration = AccelerationTo(context, body.head, context.gains.gaze_rate, goal, spin),
       .weights = Vec3::Constant(context.gains.gaze_weight * context.poise())});

  // The neck's own preference only settles which of its joints does the work.
  for (std::size_t i = 0; i < body.regions.size(); ++i) {
    if (body.regions[i] == body::Region::kNeck)
      tasks.joints[i].weight = 0.02 * context.gains.gaze_weight;
  }
}

}  // namespace thew::control
