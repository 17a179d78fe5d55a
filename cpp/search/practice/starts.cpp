#include "search/practice/starts.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "planning/body_params.h"
#include "planning/capture.h"
#include "planning/felt.h"

namespace thew::search {
namespace {

using planning::FieldOf;
using planning::kLayout;
using planning::ToTriple;
using planning::ToVec3;

constexpr int kLyingStarts = 96;
constexpr int kSettlingTicks = 320;
constexpr float kSettlingPower = 0.03F;
constexpr double kMostStubbing = 5.0;  ///< About twice MuJoCo's.

float Single(double x) { return static_cast<float>(x); }

void Orient(const Quat& turn, planning::State<float>& state) {
  state.orientation = {Single(turn.w()), Single(turn.x()), Single(turn.y()), Single(turn.z())};
}

/// So that a few states give many starts.
void Jostle(double share, Rng& rng, planning::State<float>& state) {
  const auto more = [&](const planning::Triple<float>& triple, double size) {
    return ToTriple(ToVec3(triple) +
                    share * size * Vec3{rng.Normal(), rng.Normal(), 0.3 * rng.Normal()});
  };
  state.velocity = more(state.velocity, 0.12);
  state.spin = more(state.spin, 0.2);
}

}  // namespace

StartState StartStateOf(EnvConfig::Start start, const body::Body& body,
                        const sense::Percept& percept) {
  const Vec3& hips = percept.model.origin();
  StartState moment{start, {}, planning::MeansOf(body, planning::TopologyOf(body), percept)};
  planning::State<float>& state = moment.state;
  planning::Capture(body, percept, percept.terrain.Floor(hips).plane.PointAt(hips.head<2>()),
                    state);
  state.home_heading = {Single(std::cos(percept.facing())), Single(std::sin(percept.facing()))};
  state.targets = state.aims = state.angles;
  return moment;
}

Starts::Starts(const std::vector<BodySample>& samples, const planning::Cost& cost,
               const EnvConfig& config, Rng rng)
    : example_(samples.front().body),
      config_(config),
      inputs_(cost.inputs),
      scratch_(planning::TopologyOf(*example_), 1, planning::Kernels().front()) {
  for (const auto& [body, held, start_states] : samples) {
    for (const StartState& seen : start_states)
      start_states_.at(seen.start).emplace_back(bodies_.size(), seen);
    is_plated_.push_back(body->plate_count() > 0);
    bodies_.push_back(planning::ParamsOf(*body, config.stride * planning::kTick));
    planning::Equip(*body, topology(), body::MuscleState(*body), held, bodies_.back());
  }
  for (const EnvConfig::Start start : {EnvConfig::kFalling, EnvConfig::kRunning})
    Require(config_.shares[start] == 0.0 || !start_states_[start].empty(),
            "none of the bodies could start by ",
            start == EnvConfig::kFalling ? "falling" : "running");
  if (config_.shares[EnvConfig::kLying] > 0.0) SettleSome(rng);
}

void Starts::SettleSome(Rng& rng) {
  planning::Batch batch(topology(), kLyingStarts);
  for (int i = 0; i < kLyingStarts; ++i) {
    planning::World<float> world{
        .body = bodies_[i % bodies_.size()],
        .around = {.gravity = Single(kEarthGravity), .friction = 0.9F, .softness = 0.012F}};
    for (planning::BodyParams<float>::Muscle& muscle : world.body.muscles)
      muscle.power = kSettlingPower;
    Pose(EnvConfig::kLying, rng, world);
    world.state.place.z = Grounded(world);
    batch.Set(i, FieldOf(kLayout), world);
  }
  for (int pack = 0; pack < batch.pack_count(); ++pack)
    batch.Advance(pack, {.dt = Single(config_.stride * planning::kTick), .passes = 2},
                  kSettlingTicks / config_.stride);
  for (int i = 0; i < kLyingStarts; ++i)
    lying_.emplace_back(i % bodies_.size(), batch.Get(i, FieldOf(kLayout.state)));
}

void Starts::Vary(Rng& rng, planning::World<float>& world) const {
  const double variety = config_.variety;
  const auto towards = [&](double usual, double low, double high) {
    return Single(std::lerp(usual, rng.Between(low, high), variety));
  };
  world.around = {.gravity = Single(kEarthGravity),
                  .friction = rng.Chance(0.25) ? towards(0.9, 0.35, 0.7) : towards(0.9, 0.7, 1.0),
                  .softness = towards(0.012, 0.01, 0.018),
                  .air_density = 1.2F};
  if (rng.Chance(0.3)) {
    const Vec2 rise = Rotate(rng.Between(-kPi, kPi), {towards(0.0, 0.0, 0.22), 0.0});
    world.around.rise_x = Single(rise.x());
    world.around.rise_y = Single(rise.y());
  }

  world.body.aim_lag = towards(planning::kPractisedLag, 0.03, 0.045);
  const float strength = towards(1.0, 0.85, 1.05);
  const float fatigue = rng.Chance(0.3) ? towards(0.0, 0.0, 0.4) : 0.0F;
  for (int i = 0; i < example_->muscle_count(); ++i) {
    world.body.muscles[i].power = strength;
    world.state.fatigue[i] = fatigue;
  }
  const auto weaken = [&](int first_axis, int count, float share) {
    for (int i = 2 * first_axis; i < 2 * (first_axis + count); ++i)
      world.body.muscles[i].power *= share;
  };
  const body::Arm& arm = example_->arms[rng.Below(2)];
  const body::Leg& leg = example_->legs[rng.Below(2)];
  if (rng.Chance(0.15 * variety))
    weaken(arm.shoulder_axis, arm.first_axis + arm.axis_count - arm.shoulder_axis,
           Single(std::max(rng.Between(-0.4, 0.8), 0.0)));
  if (rng.Chance(0.08 * variety))
    weaken(leg.hip_flex, leg.toe + 1 - leg.hip_flex, Single(rng.Between(0.6, 1.0)));
  if (rng.Chance(0.1 * variety))
    weaken(0, example_->skeleton.links[example_->chest].first_axis + 3,
           Single(rng.Between(0.5, 1.0)));
}

/// One leg kneels or trails, and the other is anywhere from beside it to a stride ahead. The trunk
/// is anywhere from upright to over the hands.
double Starts::Kneel(Rng& rng, planning::World<float>& world) const {
  planning::State<float>& state = world.state;
  const double lean = rng.Between(0.0, 1.3);
  const double risen = std::max(rng.Between(-1.0, 0.9), 0.0);
  const double stride = std::clamp(rng.Between(-0.3, 2.0), risen, 1.0);
  const int leading = rng.Below(2);
  for (const int side : {kLeft, kRight}) {
    const body::Leg& leg = example_->legs[side];
    // From straight down, and forward.
    const double thigh =
        std::min(side == leading ? stride * std::lerp(1.45, 0.5, risen) : -0.2 * risen,
                 world.body.axes[leg.hip_flex].upper - lean);
    const double shin =
        side == leading ? std::lerp(-1.55, -0.25, Square(stride)) : std::lerp(-1.6, -0.5, risen);
    state.angles[leg.hip_flex] = Single(lean + thigh);
    state.angles[leg.knee] = Single(thigh - shin);
    state.angles[leg.ankle] = Single(0.25 + 0.1 * rng.Normal());
  }
  const int waist = example_->skeleton.links[example_->waist].first_axis;
  state.angles[waist] = Single(rng.Between(0.0, 0.5));
  return lean;
}

/// Plates catch on each other, where the model's rods slide past. Above all, an arm that is under a
/// breastplate cannot be drawn back. And their flats and edges do not roll as its spheres do.
void Starts::Snag(Rng& rng, planning::World<float>& world) const {
  const float flatness = Single(rng.Between(1.0, 5.5));
  for (planning::BodyParams<float>::Sphere& sphere : world.body.spheres) sphere.rolling *= flatness;
  if (!rng.Chance(0.7)) return;
  for (const int side : {kLeft, kRight}) {
    const int raise = example_->arms[side].shoulder_axis + 1;
    world.body.muscles[body::LoweringMuscle(raise)].power *= Single(rng.Between(0.0, 0.3));
    world.body.axes[raise].lower = Single(rng.Between(0.0, 0.3));
    world.body.axes[example_->legs[side].hip_flex].upper -= Single(rng.Between(0.0, 0.2));
  }
}

void Starts::Pose(EnvConfig::Start start, Rng& rng, planning::World<float>& world) const {
  const body::Body& body = *example_;
  planning::State<float>& state = world.state;
  const bool kneels = start == EnvConfig::kSprawled && rng.Chance(0.5);
  const double wildness =
      start == EnvConfig::kSprawled ? rng.Between(0.0, kneels ? 0.3 : 1.0) : 0.0;
  const double fold = rng.Between(0.0, std::array{0.05, 1.1, 0.0, 0.5}[start]);
  const double reach = start == EnvConfig::kSprawled ? rng.Between(0.0, 1.2) : 0.0;
  const double looseness = std::array{0.006, 0.17 * wildness, 0.0, 0.2}[start];
  for (int axis = 0; axis < topology().axis_count; ++axis) {
    const planning::BodyParams<float>::Axis& joint = world.body.axes[axis];
    const double share = body.regions[axis] == body::Region::kWing ? 0.4 : 1.0;
    state.angles[axis] =
        Single(joint.rest + share * looseness * (joint.upper - joint.lower) * rng.Normal());
  }
  for (const int side : {kLeft, kRight}) {
    state.angles[body.legs[side].hip_flex] += Single(1.9 * fold);
    state.angles[body.legs[side].knee] += Single(2.1 * fold);
    state.angles[body.legs[side].ankle] += Single(0.45 * fold);
    state.angles[body.arms[side].shoulder_axis] += Single(0.7 * reach);
    state.angles[body.arms[side].shoulder_axis + 1] += Single(1.3 * reach);
  }
  state.angles[body.skeleton.links[body.waist].first_axis] += Single(0.5 * fold);
  const double lean = kneels ? Kneel(rng, world) : 0.0;
  for (int axis = 0; axis < topology().axis_count; ++axis)
    state.angles[axis] =
        std::clamp(state.angles[axis], world.body.axes[axis].lower, world.body.axes[axis].upper);
  state.targets = state.aims = state.angles;

  const body::Leg& leg = body.legs[kLeft];
  const double flat = state.angles[leg.hip_flex] - state.angles[leg.knee] + state.angles[leg.ankle];
  const double upright = kneels ? lean : flat + wildness * rng.Between(-0.3, 2.0);
  const double pitch = start == EnvConfig::kLying ? 1.5 : upright;
  const double roll = start == EnvConfig::kLying ? rng.Between(-kPi, kPi) : 0.0;
  Orient(Turn(pitch, Vec3::UnitY()) * Turn(roll, Vec3::UnitZ()), state);
}

/// It goes across the back, from a shoulder to the other hip or more nearly from side to side.
void Starts::Tumble(Rng& rng, planning::World<float>& world) {
  const body::Body& body = *example_;
  planning::State<float>& state = world.state;
  const auto bend = [&](int axis, double least, double most) {
    const planning::BodyParams<float>::Axis& joint = world.body.axes[axis];
    state.angles[axis] = Single(std::lerp(joint.lower, joint.upper, rng.Between(least, most)));
  };
  Pose(EnvConfig::kStanding, rng, world);
  for (const int side : {kLeft, kRight}) {
    bend(body.legs[side].hip_flex, 0.75, 1.0);
    bend(body.legs[side].knee, 0.6, 1.0);
    bend(body.arms[side].shoulder_axis + 1, 0.25, 0.6);
    bend(body.arms[side].elbow, 0.3, 0.8);
  }
  for (const int segment :
       {body.waist, body.chest, body.skeleton.links[body.head].parent, body.head})
    bend(body.skeleton.links[segment].first_axis, 0.7, 1.0);
  state.targets = state.aims = state.angles;

  const float* target = &state.inputs[planning::Cost::kTarget];
  const double bearing = std::atan2(target[1], target[0]);
  const Vec3 across(-std::sin(bearing), std::cos(bearing), 0.0);
  const double twist = across.y() * std::copysign(rng.Between(0.3, 1.3), across.x());
  const double stoop = 1.1 * std::abs(std::sin(bearing - twist));
  Orient(
      Turn(rng.Between(0.3, 5.8), across) * Turn(twist, Vec3::UnitZ()) * Turn(stoop, Vec3::UnitY()),
      state);
  const double height = Grounded(world);
  const Vec3 spin = rng.Between(2.0, 7.0) * across;
  const Vec3 com = ToVec3(scratch_.Get(0, FieldOf(kLayout.readings.com)));
  state.spin = ToTriple(spin);
  state.velocity = ToTriple(spin.cross(std::min(height + com.z(), 0.35) * Vec3::UnitZ() - com));
}

float Starts::Grounded(const planning::World<float>& world) {
  scratch_.Set(0, FieldOf(kLayout), world);
  scratch_.Advance(0, {}, 0);
  const auto poses = scratch_.Get(0, FieldOf(kLayout.readings.links));
  const Plane plane{.rise = {world.around.rise_x, world.around.rise_y}};
  double lowest = std::numeric_limits<double>::infinity();
  for (int i = 0; i < topology().link_count; ++i) {
    const planning::Topology::Link& link = topology().links[i];
    for (const auto& sphere :
         std::span(world.body.spheres).subspan(link.first_sphere, link.sphere_count)) {
      const Vec3 centre = ToVec3(poses[i].origin) + sphere.centre.x * ToVec3(poses[i].axes[0]) +
                          sphere.centre.y * ToVec3(poses[i].axes[1]) +
                          sphere.centre.z * ToVec3(poses[i].axes[2]);
      if (sphere.present > 0.0F) lowest = std::min(lowest, plane.HeightOf(centre) - sphere.radius);
    }
  }
  return Single(-lowest);
}

EnvConfig::Start Starts::Draw(Rng& rng, planning::World<float>& world) {
  int kind = 0;
  double left = rng.Between(0.0, std::reduce(config_.shares.begin(), config_.shares.end()));
  while (kind + 1 < EnvConfig::kStartCount && (left -= config_.shares[kind]) >= 0.0) ++kind;
  const auto start = static_cast<EnvConfig::Start>(kind);

  const bool was_seen = !start_states_[start].empty();
  int body = rng.Below(static_cast<int>(bodies_.size()));
  world.state = {.home_heading = {1.0F, 0.0F}};
  if (was_seen) {
    const auto& [whose, seen] =
        start_states_[start][rng.Below(static_cast<int>(start_states_[start].size()))];
    body = whose;
    world.state = seen.state;
    world.readings.means = seen.means;
  }
  const auto* settled = start == EnvConfig::kLying ? &lying_[rng.Below(kLyingStarts)] : nullptr;
  if (settled != nullptr) body = settled->first;
  world.body = bodies_[body];
  Vary(rng, world);
  if (is_plated_[body] && start != EnvConfig::kStanding && !was_seen) Snag(rng, world);
  if (start == EnvConfig::kSprawled || start == EnvConfig::kLying || start == EnvConfig::kFalling)
    world.around.stubbing = Single(config_.variety * rng.Between(0.0, kMostStubbing));
  for (int i = 0; i < planning::kMostInputs; ++i)
    world.state.inputs[i] = Single(rng.Between(inputs_[i][0], inputs_[i][1]));
  if (was_seen) {
    Jostle(start == EnvConfig::kStanding ? 0.25 : 1.0, rng, world.state);
  } else if (settled != nullptr) {
    const auto& [w, x, y, z] = settled->second.orientation;
    const Plane plane{.rise = {world.around.rise_x, world.around.rise_y}};
    Orient(Quat(plane.Frame(0.0)) * Quat(w, x, y, z), world.state);
    for (int axis = 0; axis < topology().axis_count; ++axis)
      world.state.angles[axis] = std::clamp(
          settled->second.angles[axis], world.body.axes[axis].lower, world.body.axes[axis].upper);
    world.state.targets = world.state.aims = world.state.angles;
  } else if (start == EnvConfig::kTumbling) {
    Tumble(rng, world);
  } else {
    Pose(start == EnvConfig::kSprawled ? start : EnvConfig::kStanding, rng, world);
  }
  const float touching = Grounded(world);
  world.state.place.z = was_seen ? std::max(world.state.place.z, touching) : touching;
  return start;
}

}  // namespace thew::search
