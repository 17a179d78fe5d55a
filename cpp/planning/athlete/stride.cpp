#include "planning/athlete/stride.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "planning/athlete/gait.h"
#include "planning/athlete/limits.h"
#include "planning/performer.h"

namespace thew::planning::athlete {
namespace {

// Shares of the hip height.
constexpr double kHighestStep = 0.65;
constexpr double kDeepestStep = 0.7;
constexpr double kReachingDown = 0.16;  ///< From the lower foot, to ground that is not there.

constexpr float kNeckBracing = 0.14F;
constexpr float kNeckDamping = 2.0F;  ///< Of the reflex's usual.

constexpr double kTread = 0.4;  ///< m between the levels by which it tells stairs from a wall.
constexpr double kMostTreads = 10.0;
constexpr double kSunkShare = 0.25;  ///< Of soft ground's sink: where a sole first bears a load.

/// It has practised with no wall and no chasm, so it is shown level ground in their place.
struct Ground {
  static float Level(const void* context, float x, float y) {
    const auto& ground = *static_cast<const Ground*>(context);
    const Vec2 away(x, y);
    std::optional<double> level = ground.StepTo(away, ground.footing);
    if (!level) {
      level = ground.footing;
      const int count = static_cast<int>(std::fmin(away.norm() / kTread, kMostTreads)) + 1;
      for (int i = 1; i <= count; ++i) {
        const std::optional<double> next = ground.StepTo(away * i / count, *level);
        if (!next) break;
        level = next;
      }
    }
    return static_cast<float>(*level - ground.percept.model.origin().z());
  }

  /// The level at a place that is given from the pelvis, if one step from another could reach it.
  [[nodiscard]] std::optional<double> StepTo(const Vec2& away, double from) const {
    const Vec2 place = percept.model.origin().head<2>() + away;
    const physics::Spot spot =
        percept.terrain.Floor({place.x(), place.y(), from + kHighestStep * leg});
    const double level =
        spot.plane.LevelAt(place) + unseen - kSunkShare * percept.terrain.Sink(spot.surface);
    if (level - from > kHighestStep * leg || from - level > kDeepestStep * leg) return {};
    return level;
  }

  const sense::Percept& percept;
  double leg;
  double footing;
  double unseen;
};

/// That of the lower foot that bears a load. In the air it only sinks, ahead of the feet.
double FootingOf(const Performer& performer, double last) {
  const sense::Percept& percept = performer.percept;
  double lowest = std::numeric_limits<double>::infinity();
  double borne = lowest;
  for (const body::Leg& leg : performer.body.legs) {
    for (const int link : {leg.foot, leg.toes}) {
      const Vec3 centre = percept.model.Centre(link);
      lowest = std::min(lowest, centre.z());
      if (!percept.sensors.ground_force.row(link).isZero(0.0)) borne = std::min(borne, centre.z());
    }
  }
  return std::isfinite(borne) ? borne
                              : std::min(last, lowest - kReachingDown * performer.body.hip_height);
}

/// A flat foot that bears a load in what seems to be the air is on something that was not seen.
void FeelForUnseenGround(const Performer& performer, const Situation<float>& now, double& unseen) {
  constexpr float kDoubt = 0.015F;  // m.
  const auto& [left, right] = now.feet;
  const int side = left.sole < right.sole ? kLeft : kRight;
  const Situation<float>::Foot& lower = now.feet[side];
  const bool is_borne =
      !performer.percept.sensors.ground_force.row(performer.body.legs[side].foot).isZero(0.0);
  const bool is_flat = std::abs(lower.heel - lower.toe) < kDoubt;
  if (lower.sole < -kDoubt || (lower.sole > kDoubt && is_borne && is_flat))
    unseen = std::max(unseen + lower.sole, 0.0);
}

void Decide(const Performer& performer, const Orders& orders, const Pack& pack, Stride& stride) {
  const Kernel& kernel = Kernels().front();
  auto& world = *reinterpret_cast<World<float>*>(pack.numbers);
  const double origin = performer.percept.model.origin().z();
  const double lifted = kPeriod * orders.haul.velocity.z();
  stride.footing = FootingOf(performer, stride.has_acted() ? stride.footing + lifted : origin);
  stride.memory.take_off += static_cast<float>(stride.origin + lifted - origin);
  stride.origin = origin;
  world.athlete = {*orders.command, stride.memory};
  world.state.actions = stride.actions;
  world.state.velocity = ToTriple(ToVec3(world.state.velocity) - orders.haul.velocity);
  world.around.haul = ToTriple(orders.haul.acceleration);
  world.around.gravity =
      static_cast<float>(std::clamp(performer.percept.gravity, kGravities[0], kGravities[1]));

  const Ground ground{performer.percept, performer.body.hip_height, stride.footing, stride.unseen};
  const SeenGround seen{&Ground::Level, &ground};
  kernel.advance(pack, {}, 0);
  kernel.athlete.remember(pack, seen, kPeriod);
  Network::Case actions{};
  kernel.athlete.observe(pack, seen, {actions[0].data(), actions[1].data()});
  Network::Case values = actions;
  ShippedGait().policy.Forward(actions);
  ShippedGait().critic.Forward(values);
  kernel.athlete.act(pack, {actions[0].data(), actions[1].data()});

  FeelForUnseenGround(performer, world.athlete.now, stride.unseen);
  stride.actions = world.state.actions;
  stride.memory = world.athlete.memory;
  stride.still = world.athlete.now.still;
  stride.fall_chance = 1.0 / (1.0 + std::exp(-double{values[0][1]}));
}

/// A struct of floats, as one field.
template <class Floats>
void VisitFloats(Archive& archive, std::string_view name, Floats& floats) {
  constexpr std::size_t kSize = sizeof(Floats) / sizeof(float);
  auto narrow = std::bit_cast<std::array<float, kSize>>(floats);
  std::array<double, kSize> wide{};
  std::ranges::copy(narrow, wide.begin());
  archive.Field(name, wide);
  std::ranges::transform(wide, narrow.begin(), [](double x) { return static_cast<float>(x); });
  floats = std::bit_cast<Floats>(narrow);
}

}  // namespace

void Stride::Visit(Archive& archive) {
  archive.Integer("ticks", ticks, 0, kPeriodTicks);
  archive.Field("targets", targets);
  archive.Field("aims", aims);
  VisitFloats(archive, "actions", actions);
  VisitFloats(archive, "memory", memory);
  archive.Field("origin", origin);
  archive.Field("footing", footing);
  archive.Field("unseen", unseen);
  archive.Field("fall_chance", fall_chance);
  archive.Field("still", still);
}

void Brace(const Topology& topology, double co_contraction, BodyParams<float>& params) {
  params.co_contraction = static_cast<float>(co_contraction);
  for (int axis = 0; axis < topology.axis_count; ++axis) {
    BodyParams<float>::Axis& joint = params.axes[axis];
    const bool of_neck = axis >= kNeck && axis < kArms[kLeft];
    const float weaker = std::min(params.muscles[body::RaisingMuscle(axis)].max_torque,
                                  params.muscles[body::LoweringMuscle(axis)].max_torque);
    const float share = std::max(params.co_contraction, of_neck ? kNeckBracing : 0.0F);
    joint.bracing = std::max(joint.bracing, share * weaker);
    if (of_neck) joint.reflex_damping *= kNeckDamping;
  }
}

std::array<float, kMostMuscles> Perform(const Performer& performer, const Orders& orders, int ticks,
                                        Stride& stride) {
  World<float> world{};
  ImagineBody(performer, performer.model.params, performer.percept.model.origin(), world);
  Brace(performer.model.topology, orders.co_contraction, world.body);
  Eigen::VectorXf::Map(world.state.aims.data(), kMostAxes) = stride.aims.cast<float>();
  const HeightMap* no_map = nullptr;
  const Pack pack{&performer.model.topology, reinterpret_cast<float*>(&world), &no_map};
  if (orders.command != nullptr && stride.ticks < ticks) Decide(performer, orders, pack, stride);
  for (const int side : {kLeft, kRight}) {
    // A lent arm is taken back from where it is.
    if (orders.command != nullptr && orders.command->lent[side] > 0.0F)
      std::copy_n(&world.state.angles[kArms[side]], kArmAxes, &world.state.aims[kArms[side]]);
  }
  stride.ticks = (stride.ticks + ticks) % kPeriodTicks;
  return FollowReflex(pack, ticks, stride.targets, stride.aims);
}

}  // namespace thew::planning::athlete
