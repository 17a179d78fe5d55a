// A `game::Simulation`: its cast, its time and its past.
#include <algorithm>
#include <utility>

#include "api/core.h"

namespace thew::game {
namespace {

static_assert(kTick == world::kTick);
static_assert(std::tuple_size_v<decltype(Event::figures)> == sim::EventFigures::kMost);

constexpr std::size_t kUsualEventsPerCharacter = 8;

void Overwrite(const sim::Figure& from, Figure& figure) {
  figure.name = from.name;
  const auto* number = std::get_if<double>(&from.value);
  const auto* vector = std::get_if<thew::Vec3>(&from.value);
  const auto* name = std::get_if<sim::BodyName>(&from.value);
  figure.number = number != nullptr ? *number : 0.0;
  figure.vector = vector != nullptr ? Outward(*vector) : Vec3{};
  (name != nullptr ? *name : sim::BodyName{}).WriteTo(figure.text);
}

}  // namespace

const Figure& Event::operator[](std::string_view figure) const {
  const std::span own(figures.begin(), std::ranges::find(figures, "", &Figure::name));
  return own[Choose(figure, own, "figure", &Figure::name)];
}

struct __attribute__((visibility("hidden"))) Command::Data {
  sim::command::Logged logged;
};

Command::Command(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

std::int64_t Command::tick() const {
  Require(data_ != nullptr, "this command has been moved from");
  return data_->logged.tick;
}

struct __attribute__((visibility("hidden"))) Snapshot::Data {
  std::shared_ptr<const ReadScene> setting;
  sim::Savepoint savepoint;
};

Snapshot::Snapshot(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Simulation::Core::Core(std::shared_ptr<const ReadScene> given)
    : setting(std::move(given)), simulation(setting->scene) {
  FollowCast();
}

void Simulation::Core::FollowCast() {
  event_count = 0;
  const std::size_t characters = simulation.world().scene().characters.size();
  events.resize(std::max(events.size(), kUsualEventsPerCharacter * characters));
  intend.intents.reserve(control::Intents::kMostSlots);
  arguments.reserve(control::Intents::kMostSlots);
}

int Simulation::Core::Spawn(sim::command::Spawn spawn) {
  spawn.first_id = simulation.next_id();
  simulation.Apply(spawn);
  FollowCast();
  return spawn.first_id;
}

Simulation::Simulation(const Setting& setting)
    : core_(std::make_unique<Core>(std::make_shared<const ReadScene>(DefinitionOf(setting)))) {}

Simulation::Simulation(const Snapshot& snapshot) {
  Require(snapshot.data_ != nullptr, "this snapshot has been moved from");
  core_ = std::make_unique<Core>(snapshot.data_->setting);
  Restore(snapshot);
}

Simulation::~Simulation() = default;

int Simulation::Add(const CharacterDef& character) {
  return core_->Spawn(
      {.characters = {std::make_shared<const sim::CharacterDef>(DefinitionOf(character))}});
}

int Simulation::AddProp(const PropDef& prop) {
  return core_->Spawn(
      {.things = {DefinitionOf(prop, *core_->setting->scene.environment().terrain)}});
}

void Simulation::Remove(int id) {
  core_->simulation.Apply(sim::command::Remove{id});
  core_->FollowCast();
}

int Simulation::Find(std::string_view name) const {
  return sim::IdNamed(core_->simulation.world().scene(), name);
}

void Simulation::SetQuality(Quality quality) {
  core_->simulation.Apply(sim::command::SetQuality{static_cast<world::Quality>(quality)});
}

void Simulation::SetThreads(int threads) { core_->simulation.agents().pool().Resize(threads); }

void Simulation::SetThreads(int threads, ParallelFor parallel_for) {
  core_->simulation.agents().pool().Borrow(threads, std::move(parallel_for));
}

void Simulation::Step() {
  core_->event_count = 0;
  core_->simulation.Advance(1);
  for (const world::Event& from : core_->simulation.world().events()) {
    if (core_->event_count == core_->events.size()) core_->events.emplace_back();
    Event& event = core_->events[core_->event_count++];
    event.kind = from.name();
    event.time = from.time;
    event.character = from.character;
    event.segment = from.link;
    const sim::EventFigures figures = core_->simulation.FiguresOf(from);
    for (std::size_t i = 0; i < event.figures.size(); ++i)
      Overwrite(i < figures.all().size() ? figures.all()[i] : sim::Figure{}, event.figures[i]);
  }
}

double Simulation::time() const { return core_->simulation.world().state().time(); }

std::int64_t Simulation::tick() const { return core_->simulation.world().state().tick; }

std::span<const Event> Simulation::events() const {
  return std::span(core_->events).first(core_->event_count);
}

Snapshot Simulation::Save() const {
  return Snapshot(std::make_shared<const Snapshot::Data>(
      Snapshot::Data{core_->setting, core_->simulation.Mark()}));
}

void Simulation::Restore(const Snapshot& snapshot) {
  Require(snapshot.data_ != nullptr, "this snapshot has been moved from");
  Require(snapshot.data_->setting->key == core_->setting->key,
          "this snapshot is of another setting");
  core_->simulation.Restore(snapshot.data_->savepoint);
  core_->FollowCast();
}

std::uint64_t Simulation::Hash() const { return world::Hash(core_->simulation.Save().state); }

void Simulation::StartLog() { core_->simulation.StartLog(); }

std::vector<Command> Simulation::TakeLog() {
  std::vector<Command> log;
  for (sim::command::Logged& logged : core_->simulation.TakeLog())
    log.push_back(Command(std::make_shared<const Command::Data>(Command::Data{std::move(logged)})));
  return log;
}

void Simulation::Apply(const Command& command) {
  Require(command.data_ != nullptr, "this command has been moved from");
  core_->simulation.Repeat(command.data_->logged);
  core_->FollowCast();
}

void Simulation::Replay(std::span<const Command> log, std::int64_t until) {
  Require(std::ranges::is_sorted(log, {}, &Command::tick),
          "a log must be in the order of its ticks");
  auto next = std::ranges::lower_bound(log, tick(), {}, &Command::tick);
  while (tick() < until) {
    for (; next != log.end() && next->tick() == tick(); ++next) {
      core_->simulation.Replay(next->data_->logged);
      core_->FollowCast();
    }
    Step();
  }
}

}  // namespace thew::game
