#include "equipment/weapons/hand.h"

#include <algorithm>
#include <limits>

namespace thew::equipment {
namespace {

// What tears a hilt out of the human's fresh fist. Both scale with the wrist's flexor.
constexpr double kHumanWrist = 39.0;      ///< N·m.
constexpr double kTearingForce = 900.0;   ///< N.
constexpr double kTearingTorque = 55.0;   ///< N·m.
constexpr double kTwistingTorque = 20.0;  ///< N·m that would do so about a hilt's own length.

constexpr double kRestingSqueeze = 0.08;
constexpr double kSafetyMargin = 1.4;  ///< How much harder it grips than its load needs.
/// For how long an overload of the whole fresh strength has to last, s. Shorter jolts are taken up
/// by the flesh of the palm.
constexpr double kTearingTime = 0.03;
constexpr double kRegripTime = 0.3;  ///< s to take back a hilt that was nearly lost.

constexpr double kSettlingSpeed = 0.5;  ///< m/s.
constexpr double kSettlingSpin = 4.0;   ///< rad/s.
constexpr double kSettlingLoad = 0.3;

const body::MuscleSpec& FlexorOf(const body::Body& body, int side) {
  return body.muscles[body::RaisingMuscle(body.skeleton.links[body.arms[side].hand].first_axis)];
}

double GripScale(const body::Body& body, int side) {
  return std::max(FlexorOf(body, side).max_torque / kHumanWrist, 1e-6);
}

}  // namespace

Vec3 TearingLoads(const body::Body& body, int side) {
  return GripScale(body, side) * Vec3(kTearingForce, kTearingTorque, kTwistingTorque);
}

void Hand::Visit(Archive& archive) {
  archive.Choice("role", role, Role::kHelps);
  archive.Integer("prop", prop, kNothing, std::numeric_limits<int>::max());
  archive.Field("anchor", anchor);
  archive.Field("turn", turn.coeffs());
  archive.Field("helps", helps);
  archive.Field("called_away", called_away);
  archive.Field("activation", activation);
  archive.Field("fatigue", fatigue);
  archive.Field("load", load);
  archive.Field("slip", slip);
}

void StrainGrip(const body::Body& body, int side, const Vec6& wrench, double vigour, double squeeze,
                double dt, Hand& hand) {
  if (!hand.closed() && hand.activation == 0.0 && hand.fatigue == 0.0) return;
  const body::MuscleSpec& flexor = FlexorOf(body, side);
  const Vec3 torque = wrench.head<3>();
  hand.load = Eigen::Vector4d(wrench.tail<3>().norm() / kTearingForce, torque.x() / kTwistingTorque,
                              torque.y() / kTearingTorque, torque.z() / kTearingTorque)
                  .norm() /
              GripScale(body, side);
  const double needed = kRestingSqueeze + kSafetyMargin * hand.load / std::max(vigour, 0.01);
  const double excitation = hand.closed() && vigour > 0.0 ? std::clamp(needed, squeeze, 1.0) : 0.0;
  body::AdvanceMuscle(flexor, body::Lag(flexor, dt), dt, excitation, hand.activation, hand.fatigue);

  const double overload = hand.load - vigour * hand.activation;
  hand.slip += dt * (overload > 0.0 ? overload / kTearingTime : -1.0 / kRegripTime);
  hand.slip = hand.closed() ? std::max(hand.slip, 0.0) : 0.0;
}

void SettleGrip(const Vec3& seat, const Quat& turn, double dt, Hand& hand) {
  if (hand.load > kSettlingLoad) return;
  const Vec3 way = seat - hand.anchor;
  const double step = kSettlingSpeed * dt;
  hand.anchor = way.norm() <= step ? seat : Vec3(hand.anchor + step * way.normalized());
  const double angle = hand.turn.angularDistance(turn);
  const double most = kSettlingSpin * dt;
  hand.turn = angle <= most ? turn : hand.turn.slerp(most / angle, turn).normalized();
}

Quat NearestSeating(const Hilt& hilt, int side, const Quat& turn) {
  const Quat usual = hilt.InHand(side);
  const Quat reversed = usual * Quat(0.0, 1.0, 0.0, 0.0);
  const bool nearer = std::abs(turn.dot(reversed)) > std::abs(turn.dot(usual));
  return nearer && !hilt.is_shield() ? reversed : usual;
}

Held HeldBy(const body::Body& body, int side, const Hand& hand, const physics::Rigid* rigid,
            const Hilt* hilt) {
  Held held{.role = hand.role, .helps = hand.helps && !hand.called_away};
  if (!hand.closed()) return held;
  held.hilt = hilt;
  held.strain = hand.load;
  held.anchor = hand.anchor;
  held.load.link = BearingLink(body, side, hilt);
  if (!held.leads()) return held;
  const Mat3 turn = hand.turn.normalized().toRotationMatrix();
  held.frame = {body.skeleton.links[held.load.link].com - turn * hand.anchor, turn};
  held.load.mass = rigid->mass;
  held.load.com = held.frame * rigid->com;
  held.load.inertia = turn * rigid->inertia * turn.transpose();
  return held;
}

void CarryAll(const Holdings& held, body::Dynamics& model) {
  for (const Held& each : held) {
    if (each.leads()) model.Carry(each.load);
  }
}

}  // namespace thew::equipment
