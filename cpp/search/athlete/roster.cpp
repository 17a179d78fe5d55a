#include "search/athlete/roster.h"

#include <algorithm>

#include "planning/body_params.h"

namespace thew::search {
namespace {

using namespace planning::athlete;

// Shares of the hip height by which parts are kept further apart than their shapes are. Real feet
// catch on each other. Their margin is soft, or the policy would lean on it.
constexpr float kFeetMargin = 0.036F;
constexpr float kBellyMargin = 0.02F;
constexpr float kFeetStiffness = 30.0F;  ///< N/m for each kg of the body.
constexpr float kFeetDamping = 0.15F;    ///< Of the usual.

constexpr float kSuitMass = 5.0F;  ///< kg of armour beyond which it has plates that catch.

}  // namespace

void Roster::Simplify(const planning::Topology& whole, planning::BodyParams<float>& params) {
  topology_ = whole;
  topology_.pair_count = topology_.flesh_count = 0;
  const int legs = whole.link_count - 2 * kLegLinks;
  for (int i = 0; i < whole.link_count; ++i) {
    if (i < legs || (i - legs) % kLegLinks == kThigh) topology_.links[i].sphere_count = 0;
  }
  for (const int foot : {legs + kFoot, legs + kLegLinks + kFoot}) {
    // Two spheres of the instep go to the middle of the sole, for the edge of a stair.
    auto* spheres = &params.spheres[whole.links[foot].first_sphere];
    for (std::ptrdiff_t k = 0; k < 2; ++k) {
      spheres[5 + k] = spheres[2 * k];
      spheres[5 + k].centre.x = 0.03F;
      spheres[5 + k].centre.z += 0.003F;
    }
  }
  for (auto& weapon : params.weapons) weapon.shape.radius = 0.0F;

  const auto pairs = params.pairs;
  const auto add = [&](int first, int second, const planning::BodyParams<float>::Pair& pair) {
    params.pairs[topology_.pair_count] = pair;
    topology_.pairs[topology_.pair_count++] = {first, second};
  };
  for (int i = 0; i < whole.pair_count; ++i) {
    const auto [first, second] = whole.pairs[i];
    const bool of_belly = first <= whole.chest;
    const bool of_wing = first > whole.hands[kRight] && first < legs;
    const bool of_legs = first >= legs && first < legs + kLegLinks && second >= legs + kLegLinks;
    if (second < legs || !(of_belly || of_wing || of_legs)) continue;
    auto pair = pairs[i];
    const int lowness = first + second - 2 * legs - kLegLinks;
    if (of_belly) pair.distance += kBellyMargin * params.hip_height;
    if (of_legs && lowness > kShin) {
      pair.distance += kFeetMargin * params.hip_height;
      pair.stiffness = std::min(pair.stiffness, kFeetStiffness * params.mass);
      pair.damping *= kFeetDamping;
    }
    add(first, second, pair);
    if (first == legs + kFoot && second == legs + kLegLinks + kToes) add(first + 1, second, pair);
  }
}

void Roster::Add(const BodySample& sample) {
  Require(!sample.start_states.empty() && sample.start_states[0].start == EnvConfig::kStanding,
          "the athlete needs to know how each body stands");
  const body::Body& body = *sample.body;
  const planning::Topology whole = planning::TopologyOf(body);
  Member& member = members_.emplace_back(
      Member{planning::ParamsOf(body, planning::kTick), sample.start_states[0].state});
  planning::Equip(body, whole, body::MuscleState(body), sample.held, member.params);
  Simplify(whole, member.params);
  for (const auto& [start, state, means] : sample.start_states) {
    if (start != EnvConfig::kStanding) {
      member.stumbles.push_back(state);
      continue;
    }
    ArmPose& pose = member.poses.emplace_back();
    for (const int side : {kLeft, kRight})
      std::copy_n(&state.angles[kArms[side]], kArmAxes, pose[side].begin());
  }
}

void Roster::Vary(double variety, Rng& rng, planning::World<float>& world) const {
  planning::BodyParams<float>& body = world.body;
  const auto between = [&](double low, double high) {
    return static_cast<float>(rng.Between(low, high));
  };
  const auto factor = [&](double low, double high) {
    return static_cast<float>(std::lerp(1.0, rng.Between(low, high), variety));
  };
  const float strength = factor(0.9, 1.05);
  const float fatigue = rng.Chance(0.3 * variety) ? 0.55F * between(0, 1) * between(0.4, 1) : 0.0F;
  for (int i = 0; i < 2 * topology_.axis_count; ++i) {
    body.muscles[i].power = strength;
    world.state.fatigue[i] = fatigue * between(0.5, 1);
  }
  body.aim_lag = 0.02F * factor(0.85, 1.35);
  body.mass = 0.0F;
  for (int i = 0; i < topology_.link_count; ++i)
    body.mass += body.links[i].mass *= factor(0.93, 1.07);
  for (int i = 0; i < topology_.axis_count; ++i) body.axes[i].damping *= factor(0.8, 1.3);
  body.links[topology_.chest].com.x += factor(0.99, 1.01) - 1.0F;
  body.links[topology_.chest].com.y += factor(0.99, 1.01) - 1.0F;
  if (body.armour_mass < kSuitMass || !rng.Chance(0.8 * variety)) return;

  // Real plates catch well inside the ranges.
  const auto narrow = [&](int axis, double least_lower, double least_upper) {
    body.axes[axis].lower *= between(least_lower, 1);
    body.axes[axis].upper *= between(least_upper, 1);
  };
  for (int axis = kLumbar; axis <= kChest; ++axis) narrow(axis, 0.2, 0.3);
  for (const int leg : {topology_.axis_count - 2 * kLegAxes, topology_.axis_count - kLegAxes}) {
    narrow(leg + kHip, 1.0, 0.6);
    narrow(leg + kAbduct, 0.3, 0.35);
    narrow(leg + kHipTwist, 0.3, 0.35);
    narrow(leg + kToe, 1.0, 0.3);
  }
}

}  // namespace thew::search
