#include "planning/performer.h"

#include <algorithm>
#include <limits>

#include "base/noise.h"

namespace thew::planning {
namespace {

constexpr double kNewKnot = 0.7;  ///< Of the one before it.
/// The count of ticks goes back by this before it overflows. It is a multiple of each usual period.
constexpr int kLongWhile = 240 << 20;

template <std::size_t kSize>
auto Mapped(std::array<float, kSize>& numbers) {
  return Eigen::Matrix<float, kSize, 1>::Map(numbers.data());
}

template <std::size_t kSize, class Kept>
void Keep(std::array<float, kSize>& numbers, Kept& kept) {
  kept = Mapped(numbers).unaryExpr([](float x) { return std::isfinite(x) ? double{x} : 0.0; });
}

/// Practice always has some noise, which shakes a policy out of a dead end. So one that lies still,
/// and is far from what it wants, is given some too.
void Stir(const World<float>& world, float wanted, double dt, Performance& performance,
          Network::Case& actions) {
  constexpr float kContent = 1.5F;  ///< A cost.
  constexpr double kStill = 0.15;   ///< m/s.
  constexpr int kHeldTicks = 80;
  const bool is_stuck = wanted > kContent &&
                        world.readings.links[0].clearance < 0.6F * world.body.hip_height &&
                        ToVec3(world.readings.com_velocity).norm() < kStill;
  performance.stuck_for = std::clamp(performance.stuck_for + (is_stuck ? dt : -dt), 0.0, 1.0);
  const double size = 2.5 * SmoothStep(performance.stuck_for, 0.35, 0.8);
  const Noise noise = Noise(0).Branch(performance.ticks / kHeldTicks);
  for (int i = 0; i < kActionCount; ++i)
    actions[i / kHalfActions][i % kHalfActions] += static_cast<float>(size * noise.At(i));
}

World<float>& WorldOf(const Pack& pack) { return *reinterpret_cast<World<float>*>(pack.numbers); }

/// What a skill's program makes of one world.
struct Outputs {
  BoundSkill::Verdict verdict;
  std::array<float, Cost::kMostTerms> terms{};
  Network::Case observations{};
};

/// Its registers are large, so they have a frame of their own, beside that of an advance.
[[gnu::noinline]] Outputs Run(const BoundSkill& bound, const Pack& pack) {
  std::array<float, Formula::kMostInstructions + 1> registers;
  Kernels().front().run(pack, bound.program().instructions(), registers.data());
  const LaneResults results{registers.data()};
  Outputs outputs{bound.Judge(results)};
  for (int i = 0; i < bound.term_count(); ++i) outputs.terms[i] = bound.Term(results, i);
  bound.Observe(results, {outputs.observations[0].data(), outputs.observations[1].data()});
  return outputs;
}

Outputs Evaluate(const BoundSkill& bound, const Pack& pack) {
  Kernels().front().advance(pack, {}, 0);
  return Run(bound, pack);
}

void Judge(const SkillSpec& spec, const Outputs& outputs, Performance& performance) {
  performance.done_for = outputs.verdict.is_done ? performance.done_for + spec.period * kTick : 0.0;
  performance.has_failed = outputs.verdict.has_failed;
  performance.term_count = 0;
  for (std::size_t i = 0; i < spec.cost.terms.size(); ++i) {
    if (spec.cost.terms[i].is_manner) continue;
    performance.terms[performance.term_count++] =
        std::isfinite(outputs.terms[i]) ? outputs.terms[i] : std::numeric_limits<float>::max();
  }
}

void Act(const SkillSpec& spec, const BoundSkill& bound, Outputs& outputs, const Pack& pack,
         Performance& performance) {
  const float wanted = outputs.verdict.is_done ? 0.0F : outputs.verdict.wanted;
  Network::Case& values = outputs.observations;
  spec.policy.Forward(values);
  Stir(WorldOf(pack), wanted, spec.period * kTick, performance, values);
  if (performance.detour) {
    const Detour::Actions more =
        Detour::At(*performance.detour, performance.ticks % Detour::kKnotTicks);
    for (int i = 0; i < kActionCount; ++i)
      values[i / kHalfActions][i % kHalfActions] += static_cast<float>(more[i]);
  }
  bound.Act({values[0].data(), values[1].data()}, pack, 1);
}

/// Makes a world the one on the Earth that is dynamically similar: it moves the same way, faster by
/// `1 / tempo`, and its forces are larger by the square of that.
void BringToEarth(float tempo, World<float>& world) {
  const auto quicken = [&](Triple<float>& rate) { rate = ToTriple(ToVec3(rate) / double{tempo}); };
  State<float>& state = world.state;
  quicken(state.velocity);
  quicken(state.spin);
  Mapped(state.speeds) /= tempo;
  Mapped(world.readings.means.impacts) /= tempo;
  Mapped(world.readings.means.torques) /= tempo * tempo;
  state.time *= tempo;
  world.body.aim_lag /= tempo;
}

/// Gives a world the frame of the ground under the body.
void RideTheGround(const physics::Spot& ground, World<float>& world) {
  world.state.velocity = ToTriple(ToVec3(world.state.velocity) - ground.velocity);
  world.around.wind = ToTriple(ToVec3(world.around.wind) - ground.velocity);
  world.around.haul = ToTriple(ground.acceleration);
}

void CaptureProgress(const Performance& performance, const Vec3& origin, State<float>& state) {
  state.time = static_cast<float>(performance.ticks * kTick);
  state.home = ToTriple(performance.home - origin);
  state.home_heading = {static_cast<float>(std::cos(performance.home_heading)),
                        static_cast<float>(std::sin(performance.home_heading))};
  Mapped(state.targets) = performance.targets.cast<float>();
  Mapped(state.aims) = performance.aims.cast<float>();
  Mapped(state.actions) = performance.actions.cast<float>();
  Mapped(state.memory) = performance.memory.cast<float>();
  Mapped(state.inputs) =
      Eigen::Matrix<double, kMostInputs, 1>::Map(performance.inputs.data()).cast<float>();
}

void PassTime(int ticks, Performance& performance) {
  performance.ticks += ticks - (performance.ticks > 2 * kLongWhile ? kLongWhile : 0);
  if (!performance.detour || performance.ticks % Detour::kKnotTicks >= ticks) return;
  Detour::Knots& knots = *performance.detour;
  for (int i = 0; i + 1 < Detour::kKnots; ++i) knots.row(i) = knots.row(i + 1);
  knots.row(Detour::kKnots - 1) *= kNewKnot;
}

}  // namespace

Detour::Actions Detour::At(const Knots& knots, int ticks) {
  const int knot = std::min(ticks / kKnotTicks, kKnots - 2);
  const double share = std::min(static_cast<double>(ticks) / kKnotTicks - knot, 1.0);
  return (1.0 - share) * knots.row(knot) + share * knots.row(knot + 1);
}

double TempoIn(double gravity) {
  constexpr double kWeakest = 0.15;  // Of the Earth's. Below it, the joints' own stiffness rules.
  return std::sqrt(std::clamp(gravity / kEarthGravity, kWeakest, 1.0));
}

Performance Performance::Of(const Skill& skill, const sense::Percept& percept,
                            const AxisValues& targets) {
  const Vec3& origin = percept.model.origin();
  Performance performance{.skill = skill.id(),
                          .home = percept.terrain.Floor(origin).plane.PointAt(origin.head<2>()),
                          .home_heading = percept.facing(),
                          .targets = targets};
  std::ranges::transform(skill.spec().cost.inputs, performance.inputs.begin(),
                         [](const Cost::Range& range) { return 0.5 * (range[0] + range[1]); });
  return performance;
}

Vec3 Performance::FromHome(const Vec3& place) const {
  return Turn(-home_heading, Vec3::UnitZ()) * (place - home);
}

bool Performance::is_done() const { return done_for >= Cost::kDoneFor; }

void Performance::Visit(Archive& archive) {
  archive.Integer("skill", skill, std::uint64_t{0}, Skill::kLargestId);
  archive.Integer("ticks", ticks, 0, 3 * kLongWhile);
  archive.Field("is_released", is_released);
  archive.Field("home", home);
  archive.Field("home_heading", home_heading);
  archive.Field("targets", targets);
  archive.Field("aims", aims);
  archive.Field("actions", actions);
  archive.Field("memory", memory);
  archive.Field("inputs", inputs);
  archive.Field("detour", detour);
  archive.Group("felt", felt);
  archive.Field("terms", terms);
  archive.Integer("term_count", term_count, 0, kMostWants);
  archive.Field("done_for", done_for);
  archive.Field("has_failed", has_failed);
  archive.Field("stuck_for", stuck_for);
}

void ImagineBody(const Performer& performer, const BodyParams<float>& params, const Vec3& origin,
                 World<float>& world) {
  const auto& [body, model, percept, grip, lag] = performer;
  world.body = params;
  world.body.aim_lag = static_cast<float>(lag);
  Equip(body, model.topology, percept.muscles, percept.held, world.body);
  world.around = SurroundingsOf(percept, grip, origin);
  Capture(body, percept, origin, world.state);
}

void Imagine(const Performer& performer, const BodyParams<float>& params,
             const Performance& performance, const Vec3& origin, World<float>& world) {
  ImagineBody(performer, params, origin, world);
  RideTheGround(performer.percept.terrain.Floor(performer.percept.model.origin()), world);
  CaptureProgress(performance, origin, world.state);
}

std::array<float, kMostMuscles> FollowReflex(const Pack& pack, int ticks,
                                             Performance::AxisValues& targets,
                                             Performance::AxisValues& aims) {
  State<float>& state = WorldOf(pack).state;
  Mapped(state.targets) = targets.cast<float>();
  Kernels().front().excite(pack, static_cast<float>(ticks * kTick));
  Keep(state.targets, targets);
  Keep(state.aims, aims);
  return state.excitation;
}

std::array<float, kMostMuscles> Perform(const Performer& performer, const Skill* skill, int ticks,
                                        Performance& performance) {
  const auto& [body, model, percept, grip, lag] = performer;
  World<float> world{};
  Imagine(performer, model.params, performance, percept.model.origin(), world);
  const HeightMap* no_map = nullptr;
  const Pack pack{&model.topology, reinterpret_cast<float*>(&world), &no_map};
  // A search knows the true gravity.
  const auto tempo = static_cast<float>(performance.detour ? 1.0 : TempoIn(percept.gravity));
  if (skill != nullptr) performance.felt.Add(body, model.topology, percept);
  if (skill != nullptr && performance.ticks % skill->spec().period < ticks) {
    const BoundSkill& bound = skill->For(body);
    world.readings.means = performance.felt.Take();
    const auto remembered = world.state.memory;
    Outputs outputs = Evaluate(bound, pack);
    Judge(skill->spec(), outputs, performance);
    Keep(world.state.memory, performance.memory);
    if (tempo < 1.0F) {
      world.state.memory = remembered;
      BringToEarth(tempo, world);
      outputs.observations = Evaluate(bound, pack).observations;
    }
    Act(skill->spec(), bound, outputs, pack, performance);
    Keep(world.state.actions, performance.actions);
  } else if (tempo < 1.0F) {
    BringToEarth(tempo, world);
  }
  PassTime(ticks, performance);
  performance.home += ticks * kTick * percept.terrain.Floor(percept.model.origin()).velocity;
  auto excitations = FollowReflex(pack, ticks, performance.targets, performance.aims);
  Mapped(excitations) *= tempo * tempo;
  return excitations;
}

}  // namespace thew::planning
