#include "sim/prop_channels.h"

#include <algorithm>
#include <limits>

#include "world/tick_context.h"

namespace thew::sim {
namespace {

constexpr int kFixedPropColumns = 27;

}  // namespace

std::array<Column, 13> PropColumns(const physics::Rigid& rigid) {
  return {{
      {"position", {3}, "m", "Centre of mass; of an attached model, its first body's."},
      {"orientation", {4}, "", "Quaternion: w, x, y, z.", Sample::kTurn},
      {"velocity", {3}, "m/s", "Of the centre of mass."},
      {"spin", {3}, "rad/s", "Angular velocity."},
      {"origin", {3}, "m", "Of its own frame. A weapon's is where its first hand goes."},
      {"tip", {3}, "m", "A weapon's point; NaN for anything else."},
      {"tip_velocity", {3}, "m/s", "Its velocity."},
      {"contact_force", {3}, "N", "From all that touches it but the hands.", Sample::kMean},
      {"kinetic_energy", {}, "J", "NaN for an attached model, and 0 for what is not dynamic."},
      {"held", {}, "", "Whether a hand holds it.", Sample::kLatest},
      {"positions", {rigid.body_count(), 3}, "m", "The centre of mass of each of its bodies."},
      {"qpos", {rigid.position_count}, "", "Its part of MuJoCo's qpos."},
      {"qvel", {rigid.dof_count}, "", "Likewise of qvel."},
  }};
}

std::array<Column, 4> JointColumns() {
  return {{{"force", {}, "N", "The size of the force that it bears.", Sample::kMean},
           {"stretch", {}, "m", "How much further apart its ends are than at rest."},
           {"broken", {}, "", "Whether it has broken.", Sample::kLatest},
           {"ends", {2, 3}, "m", "Where its two ends are."}}};
}

Sampling SamplingOf(std::span<const Column> columns) {
  Sampling sampling;
  for (const Column& column : columns) {
    sampling.Add({.sample = column.sample, .columns = column.size()});
  }
  return sampling;
}

int PropFrameSize(const physics::Rigid& rigid) {
  return kFixedPropColumns + 3 * rigid.body_count() + rigid.position_count + rigid.dof_count;
}

void WritePropFrame(const world::World& world, int index, std::span<double> frame) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  const physics::Engines& engines = world.engines();
  const world::Prop& prop = world.scene().props[index];
  const physics::Rigid& rigid = *prop.rigid;
  const world::PropState& state = world.state().props[index];
  const physics::LinkId id{.prop = index};
  const Frame own = world::FrameOfProp(world.scene(), engines, index);
  const bool is_free = !rigid.attachment && rigid.dof_count > 0;
  const Quat quat = Nearer(Quat(own.rotation), is_free ? state.motion.QuatAt(3) : rigid.rotation);
  const Vec3 velocity = engines.Velocity(id, engines.Centre(id));
  const Vec3 spin = own.rotation.transpose() * engines.Spin(id);
  const Vec3 tip = prop.hilt && !prop.hilt->is_shield() ? own * (prop.hilt->tip * Vec3::UnitX())
                                                        : Vec3::Constant(kNone);
  double energy = rigid.mobility == physics::Rigid::Mobility::kAttached ? kNone : 0.0;
  if (rigid.mobility == physics::Rigid::Mobility::kDynamic) {
    energy = 0.5 * (rigid.mass * velocity.squaredNorm() + spin.dot(rigid.inertia * spin));
  }

  auto out = frame.begin();
  const auto put = [&](const auto&... parts) { ((out = std::ranges::copy(parts, out).out), ...); };
  put(engines.Centre(id), Eigen::Vector4d(quat.w(), quat.x(), quat.y(), quat.z()), velocity,
      engines.Spin(id), own.origin, tip, engines.Velocity(id, tip), state.force,
      Vec2(energy, world::HolderOf(world.state(), prop.id) ? 1.0 : 0.0));
  for (int body = 0; body < rigid.body_count(); ++body)
    put(engines.Centre({.link = body, .prop = index}));
  put(state.motion.position, state.motion.velocity);
}

void WriteJointFrame(const world::World& world, int index, std::span<double> frame) {
  const world::TieState& state = world.state().ties[index];
  const auto [first, second] = world.engines().TieEnds(index);
  const double stretch = (second - first).norm() - world.scene().joints[index].tie.length;
  Vector::Map(frame.data(), kJointFrameSize) << state.force, stretch, state.broken ? 1.0 : 0.0,
      first, second;
}

void ReadThing(const world::World& world, int id, std::vector<double>& frame) {
  const int prop = world.scene().FindProp(id);
  const int joint = world.scene().FindJoint(id);
  Require(prop >= 0 || joint >= 0, "this is no longer in the simulation");
  frame.resize(prop >= 0 ? PropFrameSize(*world.scene().props[prop].rigid) : kJointFrameSize);
  (prop >= 0 ? WritePropFrame : WriteJointFrame)(world, std::max(prop, joint), frame);
}

}  // namespace thew::sim
