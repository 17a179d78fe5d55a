#include "world/arming.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>
#include <vector>

#include "control/locomotion/legs.h"
#include "control/posture/handling.h"
#include "equipment/armour/dummy.h"

namespace thew::world {
namespace {

/// Of the hip height: how far bent knees, the arms and a weapon bring the centre of mass forward.
constexpr double kArmsAhead = 0.035;

constexpr int kPasses = 40;
constexpr double kAngleWeight = 0.15;  ///< m for each radian.
constexpr double kSeedWeight = 0.012;  ///< Likewise, for a joint's distance from its first guess.
constexpr double kRangeMargin = 0.05;  ///< rad.
constexpr double kElbowRoom = 0.004;   ///< m.
constexpr double kWingRoom = 0.04;
constexpr double kMoreRoom = 0.006;
constexpr int kRoomsTried = 11;

/// Where the controller holds one hand's weapon or shield at rest, for a body at the origin.
Frame RestingFrame(const body::Body& body, const control::Gains& gains,
                   const equipment::Holdings& held, int side, const Vec3& com, int detour) {
  const control::Chest chest{
      .origin = {com.x() + gains.chest_ahead, SideSign(side) * gains.chest_aside,
                 body.arms[side].shoulder.z() - gains.chest_drop},
      .mirror = -SideSign(side)};
  if (held[side].shields()) return chest.InWorld(control::RestingShield(gains, *held[side].hilt));
  constexpr auto kTurns = std::to_array({0.0, 0.4, -0.4, -0.8});
  static_assert(kTurns.size() * kTurns.size() == Start::kDetours);
  control::WeaponPose pose = control::ReadyPose(gains, held[1 - side].leads());
  pose[control::kPlaneYaw] += kTurns[detour % kTurns.size()];
  pose[control::kBladeLag] += kTurns[detour / kTurns.size()];
  Frame frame = chest.InWorld(control::PoseOf(pose));
  frame.origin -= frame.rotation * held[side].anchor;
  return frame;
}

/// How far an arm and its weapon are inside the trunk, a wing or the other arm, or nearly so, m.
Eigen::Vector4d Crowding(const body::Body& body, const body::Dynamics& model,
                         const equipment::Holdings& holdings, int side, double room) {
  const equipment::Held& held = holdings[side];
  const bool alone = holdings[1 - side].role != equipment::Hand::Role::kHelps;
  const std::vector<physics::Link>& links = body.skeleton.links;
  const auto shapes = [&](int link, const auto& visit) {
    const Frame frame{model.Pivot(link), model.Rotation(link)};
    for (const physics::Shape& shape : links[link].shapes)
      visit(frame * Capsule{shape.from, shape.to, shape.radius + body.BulkOf(link)});
  };
  const auto depth = [&](const Capsule& own, bool of_arms) {
    double sum = 0.0;
    const auto add = [&](const Capsule& other) {
      sum += std::max(room - GapBetween(own, other), 0.0);
    };
    for (const int link :
         {body.chest, links[body.chest].parent, links[body.legs[side].thigh].parent})
      shapes(link, add);
    if (of_arms) shapes(links[body.arms[1 - side].hand].parent, add);
    return sum;
  };
  Eigen::Vector4d depths = Eigen::Vector4d::Zero();
  for (int k = 0; k < 3; ++k) {
    shapes(body.arms[side].upper_arm + k, [&](Capsule own) {
      // In armour the shoulder is always that near the chest, and only the elbow can move away.
      if (k == 0 && body.armour) own.from = 0.4 * own.from + 0.6 * own.to;
      depths[k] += depth(own, k > 0);
      // Folded wings fill the room behind their roots.
      if (body.wings.empty()) return;
      const double back = model.Pivot(body.wings[side].panels[0].link).x() + kWingRoom;
      depths[k] += std::max(back + own.radius + room - std::min(own.from.x(), own.to.x()), 0.0);
    });
  }
  // A breastplate holds the elbows apart, which turns two hands on one hilt into each other.
  if (body.armour) {
    shapes(body.arms[side].hand, [&](const Capsule& own) {
      shapes(body.arms[1 - side].hand, [&](const Capsule& other) {
        depths[2] += 0.3 * std::max(-0.006 - GapBetween(own, other), 0.0);
      });
    });
  }
  if (held.wields()) {
    const Capsule butt =
        held.Placed(model) * Capsule{{held.hilt->butt, 0.0, 0.0}, Vec3::Zero(), 0.025};
    depths[3] = depth(butt, true);
    // A pole in one hand hangs down behind it.
    if (!alone) return depths;
    shapes(body.legs[side].thigh, [&](const Capsule& thigh) {
      depths[3] += std::max(room - GapBetween(butt, thigh), 0.0);
    });
  }
  return depths;
}

// Damped least squares, from a guess with bent elbows.
void PoseArms(const body::Body& body, const equipment::Holdings& held, const Start& start,
              double room, Vector& angles) {
  const control::GainSet fitted =
      control::GainScale(body).Apply(start.gains, control::WithHands({}, held));
  const control::Gains& gains = fitted.shared();
  std::vector<int> free;
  for (const int side : {kLeft, kRight}) {
    if (held[side].role == equipment::Hand::Role::kOpen) continue;
    const body::Arm& arm = body.arms[side];
    const int first = body.skeleton.links[arm.upper_arm].first_axis;
    Eigen::Vector4d guess;
    guess << body::BallAngles(body, arm.upper_arm,
                              Turn(-0.4, Vec3::UnitY()) *
                                  Turn(SideSign(side) * 0.35, Vec3::UnitX()) *
                                  Turn(-SideSign(side) * 0.6, Vec3::UnitZ()) * arm.hanging),
        1.4;
    for (int axis = first; axis < arm.first_axis + arm.axis_count; ++axis) {
      if (start.pose.contains(axis)) continue;
      if (axis - first < guess.size()) angles[axis] = guess[axis - first];
      free.push_back(axis);
    }
  }
  const int twist = body.skeleton.links[body.chest].first_axis + 2;
  if (!start.pose.contains(twist) && held[kLeft].wields() != held[kRight].wields()) {
    angles[twist] = std::clamp((held[kRight].wields() ? 1.0 : -1.0) * gains.carry_twist,
                               body.joints[twist].min_angle, body.joints[twist].max_angle);
  }

  const Vector seed = angles(free);
  body::Dynamics model(body.skeleton);
  const auto errors = [&](const Vector& at) {
    model.Move(body::MotionAt(body, at));
    constexpr double kMustClear = 4.0;
    Vector error(20 + seed.size());
    error << Vector::Zero(12), kMustClear * Crowding(body, model, held, kLeft, room),
        kMustClear * Crowding(body, model, held, kRight, room), kSeedWeight * (seed - at(free));
    for (const int side : {kLeft, kRight}) {
      auto own = error.segment<6>(Eigen::Index{6} * side);
      if (held[side].leads()) {
        const Frame goal = RestingFrame(body, gains, held, side, model.com(), start.detour);
        const Frame actual = held[side].Placed(model);
        own = Spatial(kAngleWeight * RotationError(goal.rotation, actual.rotation),
                      goal.origin - actual.origin);
      } else if (held[side].role == equipment::Hand::Role::kHelps) {
        constexpr double kMustMeet = 5.0;
        own.tail<3>() = kMustMeet * (held[1 - side].Placed(model) * held[side].anchor -
                                     model.Centre(body.arms[side].hand));
      }
    }
    return error;
  };
  for (int pass = 0; pass < kPasses; ++pass) {
    constexpr double kNudge = 1e-6;
    const Vector error = errors(angles);
    Eigen::MatrixXd slopes(error.size(), free.size());
    for (int k = 0; k < slopes.cols(); ++k) {
      slopes.col(k) =
          (error - errors(angles + kNudge * Vector::Unit(angles.size(), free[k]))) / kNudge;
    }
    Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
    normal.diagonal().array() += 0.003;
    angles(free) += ClampLength(Vector(normal.llt().solve(slopes.transpose() * error)),
                                0.3 * (kPasses - pass) / kPasses);
    for (const int axis : free) {
      const body::JointSpec& joint = body.joints[axis];
      const double margin = std::min(kRangeMargin, 0.25 * (joint.max_angle - joint.min_angle));
      angles[axis] = std::clamp(angles[axis], joint.min_angle + margin, joint.max_angle - margin);
    }
  }
}

}  // namespace

std::array<equipment::Hand, 2> ArmedHands(const body::Body& body, const Equipment& equipment) {
  constexpr double kFirm = 0.3;
  std::array<equipment::Hand, 2> hands;
  for (const int side : {kLeft, kRight}) {
    const Prop* prop = equipment[side];
    if (prop == nullptr) continue;
    const bool helped = prop->hilt->two_handed() && equipment[1 - side] == nullptr;
    hands[side] = {.role = equipment::Hand::Role::kLeads,
                   .prop = prop->id,
                   .anchor = prop->hilt->Seat(body, side, helped),
                   .turn = prop->hilt->InHand(side),
                   .activation = kFirm};
    if (!helped) continue;
    hands[1 - side] = {.role = equipment::Hand::Role::kHelps,
                       .prop = prop->id,
                       .anchor = prop->hilt->second_hand * Vec3::UnitX(),
                       .helps = true,
                       .activation = kFirm};
  }
  return hands;
}

equipment::Holdings HoldingsOf(const body::Body& body, const Equipment& equipment,
                               const std::array<equipment::Hand, 2>& hands) {
  equipment::Holdings held;
  for (const int side : {kLeft, kRight}) {
    const Prop* prop = equipment[side] != nullptr ? equipment[side] : equipment[1 - side];
    if (prop != nullptr)
      held[side] = equipment::HeldBy(body, side, hands[side], prop->rigid.get(), prop->hilt.get());
  }
  return held;
}

void TakeStance(const body::Body& body, const equipment::Holdings& held,
                const control::GainSet& gains, double rise_ahead, Vector& angles) {
  const double stance = control::StanceFor(held);
  if (stance == 0.0) return;
  const control::Gains fitted = control::GainScale(body).Apply(gains).shared();
  for (const int side : {kLeft, kRight}) {
    const body::Leg& leg = body.legs[side];
    const double ahead =
        0.5 * stance * SideSign(side) * fitted.fencing_stagger + kArmsAhead * body.hip_height;
    const double out = 0.5 * fitted.fencing_spread;
    const double down = leg.Length(control::Crouched(angles[leg.knee], fitted.fencing_crouch)) -
                        Square(ahead) / body.hip_height - rise_ahead * ahead;
    const double bend = leg.Bend(Vec3(ahead, out, down).norm()) - angles[leg.knee];
    angles[leg.knee] += bend;
    angles[leg.hip_flex] += 0.5 * bend + std::atan2(ahead, down);
    angles[leg.ankle] += 0.5 * bend - std::atan2(ahead, down);
    angles[leg.hip_flex + 1] += std::atan2(out, down);
    angles[leg.ankle_roll] += std::atan2(out, down);
  }
  for (int axis = 0; axis < angles.size(); ++axis) {
    angles[axis] =
        std::clamp(angles[axis], body.joints[axis].min_angle, body.joints[axis].max_angle);
  }
}

void ReadyArms(const body::Body& body, const equipment::Holdings& held, const Start& start,
               Vector& angles) {
  if (!held[kLeft].leads() && !held[kRight].leads()) return;
  if (body.plate_count() == 0) {
    PoseArms(body, held, start, kElbowRoom, angles);
    return;
  }
  // A link's bulk is only a mean, so other rooms are tried until no plate is in the way.
  equipment::Dummy dummy(body, body.armour->plating);
  Vector tried = angles;
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < kRoomsTried && least > 0.0; ++i) {
    const int rooms = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
    PoseArms(body, held, start, kElbowRoom + rooms * kMoreRoom, tried);
    dummy.Pose(tried);
    double overlap = 0.0;
    for (const physics::PartPair& pair : dummy.pairs()) {
      // How deep two plates overlap is not known.
      if (const std::optional<equipment::Dummy::Touch> touch = dummy.Nearest(pair, 1e-4))
        overlap += pair[0] < dummy.link_count() ? Square(touch->gap) : Square(kElbowRoom);
    }
    if (overlap >= least) continue;
    least = overlap;
    angles = tried;
  }
}

physics::Motion MotionInHand(const body::Dynamics& model, const equipment::Held& held) {
  const Mat3 axes = held.Placed(model).rotation;
  const Vec3 centre = model.PointOn(held.load.link, held.load.com);
  physics::Motion motion{
      .position = Vector(physics::kRootPositions),
      .velocity = Spatial(model.Velocity(held.load.link, centre),
                          axes.transpose() * model.AngularVelocity(held.load.link)),
      .warm_start = Vector::Zero(physics::kRootDofs)};
  motion.position.head<3>() = centre;
  motion.SetQuatAt(3, Quat(axes));
  return motion;
}

}  // namespace thew::world
