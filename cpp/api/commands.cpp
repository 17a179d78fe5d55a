// What a game tells its characters, and does to them.
#include "io/commands.h"

#include "api/core.h"

namespace thew::game {
namespace {

const control::IntentKind& KindOf(Intent intent) {
  Require(static_cast<std::size_t>(intent) < control::IntentKinds().size(),
          "there is no such intent");
  return *control::IntentKinds()[static_cast<int>(intent)];
}

sim::Argument ArgumentOf(const detail::Argument& argument) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, Vec2> || std::is_same_v<Held, Vec3>) {
          return sim::Argument(Eigen::Vector<double, std::tuple_size_v<Held>>(held.data()));
        } else {
          return sim::Argument(held);
        }
      },
      argument);
}

control::Objective ObjectiveOf(const PointObjective& given, const world::World& world, int index) {
  control::Objective objective{.point = Inward(given.point),
                               .target = Inward(given.target),
                               .velocity = Inward(given.velocity),
                               .acceleration = Inward(given.acceleration),
                               .weights = Inward(given.weight),
                               .frequency = given.frequency};
  sim::SetSubject(world, index, given.segment, objective);
  return objective;
}

control::Objective ObjectiveOf(const TurnObjective& given, const world::World& world, int index) {
  const Eigen::Vector4d turn(given.orientation.data());
  Require(std::isnormal(turn.norm()), "orientation must be finite, and cannot be all zeros");
  control::Objective objective{.kind = control::Objective::Kind::kTurn,
                               .target = RotationVector(turn),
                               .velocity = Inward(given.velocity),
                               .acceleration = Inward(given.acceleration),
                               .weights = Inward(given.weight),
                               .frequency = given.frequency};
  sim::SetSubject(world, index, given.segment, objective);
  return objective;
}

control::Objective ObjectiveOf(const JointObjective& given, const world::World& world, int index) {
  return {
      .kind = control::Objective::Kind::kJoint,
      .part = Choose(given.joint, world.BodyOf(index).skeleton.axes, "joint", &physics::Axis::name),
      .target = {given.angle, 0.0, 0.0},
      .velocity = {given.velocity, 0.0, 0.0},
      .acceleration = {given.acceleration, 0.0, 0.0},
      .weights = {given.weight, 0.0, 0.0},
      .frequency = given.frequency};
}

const sim::command::Excite& Filled(sim::command::Excite& excite, int id,
                                   std::span<const double> values, bool is_correction) {
  excite.character = id;
  excite.is_correction = is_correction;
  excite.ends = values.empty();
  if (!excite.ends) excite.values = Vector::Map(values.data(), std::ssize(values));
  return excite;
}

}  // namespace

void Simulation::BeginIntents(int id) {
  core_->intend.character = id;
  core_->intend.intents.clear();
}

void Simulation::AddIntent(Intent kind, std::span<const detail::Argument> arguments) {
  core_->arguments.clear();
  for (const detail::Argument& argument : arguments)
    core_->arguments.push_back(ArgumentOf(argument));
  core_->intend.intents.push_back(
      sim::MakeIntent(KindOf(kind), core_->arguments, &core_->simulation.world().scene()));
}

void Simulation::EndIntents() { core_->simulation.Apply(core_->intend); }

void Simulation::Release(int id, Intent intent, std::string_view hand) {
  const control::IntentKind& kind = KindOf(intent);
  Require(hand.empty() || kind.slot_count > 1, "no hand holds a ", kind.name);
  sim::command::Release release{id};
  for (int side = 0; side < kind.slot_count; ++side)
    release.slots[kind.first_slot + side] = hand.empty() || sim::HandNamed(hand) == side;
  core_->simulation.Apply(release);
}

void Simulation::ReleaseAll(int id) {
  sim::command::Release release{id};
  release.slots.set();
  core_->simulation.Apply(release);
}

void Simulation::SetObjectives(int id, std::span<const Objective> objectives) {
  const int index = core_->simulation.IndexOf(id);
  core_->objectives.character = id;
  core_->objectives.objectives.clear();
  for (const Objective& objective : objectives) {
    core_->objectives.objectives.push_back(std::visit(
        [&](const auto& held) { return ObjectiveOf(held, core_->simulation.world(), index); },
        objective));
  }
  core_->simulation.Apply(core_->objectives);
}

void Simulation::Excite(int id, std::span<const double> excitations) {
  core_->simulation.Apply(Filled(core_->excite, id, excitations, false));
}

void Simulation::Correct(int id, std::span<const double> corrections) {
  core_->simulation.Apply(Filled(core_->excite, id, corrections, true));
}

void Simulation::SetGains(int id, const Preset& controller) {
  io::Value gains = TableOf(controller);
  if (gains.is_null()) return;
  if (!controller.name.empty()) gains = io::ReadPreset("controller", gains, GameReader()).values;
  core_->simulation.Apply(io::ReadGains(id, gains, GameReader()));
}

void Simulation::Push(int id, std::string_view segment, const Vec3& force, double duration,
                      const Vec3& point, std::optional<double> at) {
  core_->simulation.Apply(
      sim::command::AddPush{id,
                            {sim::SegmentNamed(core_->BodyOf(id), segment), Inward(force),
                             Inward(point), at.value_or(time()), duration}});
}

void Simulation::SetStrength(int id, std::string_view muscle_or_joint, double strength) {
  core_->simulation.Apply(sim::command::SetStrength{
      id, sim::MusclesNamed(core_->BodyOf(id), muscle_or_joint), strength});
}

void Simulation::Injure(int id, std::string_view segment, double severity) {
  core_->simulation.Apply(
      sim::command::SetInjury{id, sim::SegmentNamed(core_->BodyOf(id), segment), severity});
}

void Simulation::Suppress(int id, bool suppressed) {
  core_->simulation.Apply(sim::command::Suppress{id, suppressed});
}

void Simulation::Wear(int id, const Preset& armour) {
  core_->simulation.Apply(io::ReadWear(id, TableOf(armour), core_->BodyOf(id), GameReader()));
  core_->FollowCast();
}

void Simulation::Repair(int id, const std::vector<std::string>& plates) {
  core_->simulation.Apply(
      sim::command::Repair(core_->simulation.world(), core_->simulation.IndexOf(id), plates));
}

void Simulation::Drive(int id, const Vec3& velocity, const Vec3& spin) {
  core_->simulation.Apply(sim::command::Drive{id, Inward(velocity), Inward(spin)});
}

}  // namespace thew::game
