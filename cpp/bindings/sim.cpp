#include <deque>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings/shared.h"
#include "io/commands.h"
#include "io/migration.h"
#include "io/parts.h"
#include "planning/skill.h"
#include "sim/batch.h"
#include "sim/fingerprint.h"
#include "sim/prop_channels.h"
#include "sim/queries.h"

namespace thew::python {
namespace {

/// An array that takes over `values`.
Array ToArray(std::vector<double> values, const std::vector<py::ssize_t>& shape) {
  auto* owner = new std::vector<double>(std::move(values));
  const py::capsule base(owner, [](void* p) { delete static_cast<std::vector<double>*>(p); });
  return Array(shape, owner->data(), base);
}

/// @param scene A copy, since another thread may add to the original meanwhile.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
std::unique_ptr<Shared> Begin(sim::SceneDef scene) {
  const GilRelease release;
  return std::make_unique<Shared>(scene);
}

void Apply(sim::Simulation& simulation, const Value& command, const Reader& reader) {
  simulation.Apply(io::ReadCommand(command, simulation.world(), reader));
}

void Spawn(sim::Simulation& simulation,
           const std::variant<sim::CharacterDef, sim::PropDef>& newcomer) {
  sim::command::Spawn spawn{.first_id = simulation.next_id()};
  if (const auto* prop = std::get_if<sim::PropDef>(&newcomer)) {
    spawn.things = {*prop};
  } else {
    spawn.characters = {
        std::make_shared<const sim::CharacterDef>(std::get<sim::CharacterDef>(newcomer))};
  }
  simulation.Apply(spawn);
}

void Wear(sim::Simulation& simulation, int id, const sim::CharacterDef& dressed) {
  simulation.Apply(sim::command::Wear{id, dressed.body, dressed.condition});
}

std::map<std::string, int> Ids(sim::Simulation& simulation) {
  const world::Scene& scene = simulation.world().scene();
  std::map<std::string, int> ids;
  for (const world::Character& each : scene.characters) ids[each.name] = each.id;
  for (const world::Prop& each : scene.props) ids[each.name] = each.id;
  for (const world::Joint& each : scene.joints) ids[each.name] = each.id;
  return ids;
}

void Advance(sim::Simulation& simulation, int ticks) {
  const GilRelease release;
  simulation.Advance(ticks);
}

/// For each simulation, what made it fail, if anything did.
std::vector<std::optional<std::string>> AdvanceShared(
    const std::vector<std::pair<py::object, int>>& simulations_and_ticks, int threads) {
  std::deque<Lease> leases;
  std::vector<sim::Job> jobs;
  jobs.reserve(simulations_and_ticks.size());
  for (const auto& [object, ticks] : simulations_and_ticks) {
    auto& shared = object.cast<Shared&>();
    leases.emplace_back(shared);
    jobs.push_back({.simulation = &shared.simulation, .ticks = ticks});
  }
  const GilRelease release;
  sim::AdvanceAll(jobs, threads);
  std::vector<std::optional<std::string>> failures;
  failures.reserve(jobs.size());
  for (sim::Job& job : jobs) failures.push_back(std::move(job.failure));
  return failures;
}

/// The names, sizes and values of its state, their hash, the next id, and the ids of its skills.
auto Save(sim::Simulation& simulation) {
  sim::Snapshot snapshot = simulation.Save();
  world::FlatState& flat = snapshot.state;
  std::set<std::string> skills;
  for (const auto& skill : snapshot.skills) skills.insert(skill->id_text());
  const std::uint64_t hash = world::Hash(flat);
  const py::ssize_t count = std::ssize(flat.values);
  return std::tuple(flat.names, flat.sizes, ToArray(std::move(flat.values), {count}), hash,
                    simulation.next_id(), skills);
}

void Restore(sim::Simulation& simulation,
             const std::vector<std::pair<int, sim::CharacterDef>>& characters,
             const std::vector<std::pair<int, sim::ThingDef>>& things, int next_id,
             std::vector<std::string> names, std::vector<int> sizes, const Array& values,
             bool has_memory, const Reader& reader) {
  sim::Snapshot snapshot{
      .state = {std::move(names), std::move(sizes), {values.data(), values.data() + values.size()}},
      .next_id = next_id,
      .has_memory = has_memory};
  if (!has_memory) snapshot.state = io::MigrateState(snapshot.state, reader);
  for (const auto& [id, character] : characters) sim::Enlist(id, character, snapshot.cast);
  for (const auto& [id, thing] : things) sim::Enlist(id, thing, snapshot.cast);
  simulation.Restore(snapshot);
}

/// As a run holds them.
Value Listed(sim::Simulation& simulation, std::span<const world::Event> events) {
  Value listed = Value::array();
  for (const world::Event& event : events) {
    Value figures;
    const sim::EventFigures own = simulation.FiguresOf(event);
    for (const auto& [name, value] : own.all()) {
      if (const auto* number = std::get_if<double>(&value)) figures[name] = *number;
      if (const auto* vector = std::get_if<Vec3>(&value)) figures[name] = io::ToValue(*vector);
      if (const auto* words = std::get_if<sim::BodyName>(&value)) figures[name] = words->text();
    }
    const auto [owner, part] = sim::NameOf(simulation.world().scene(), event.character, event.link);
    listed.push_back({{"time", event.time},
                      {"kind", event.name()},
                      {"character", owner},
                      {"segment", part.empty() ? Value() : Value(part)},
                      {"figures", figures}});
  }
  return listed;
}

std::map<std::string_view, Names> EventKinds() {
  std::map<std::string_view, Names> kinds;
  for (std::size_t i = 0; i < world::Event::kKindCount; ++i) {
    const world::Event event{static_cast<world::Event::Kind>(i)};
    kinds[event.name()] = sim::FigureNames(event.kind);
  }
  return kinds;
}

Array ThingFrame(sim::Simulation& simulation, int id) {
  std::vector<double> frame;
  sim::ReadThing(simulation.world(), id, frame);
  const py::ssize_t count = std::ssize(frame);
  return ToArray(std::move(frame), {count});
}

std::vector<std::string> NamesToIgnore(const Value& given) {
  std::vector<std::string> names;
  for (const Value& name : given) names.push_back(io::Name(name, "name to ignore"));
  return names;
}

/// Its name, point, normal, distance and plate.
auto Raycast(sim::Simulation& simulation, const Value& origin, const Value& towards,
             double distance, const Value& ignore) {
  const auto hit = sim::CastRay(simulation.world(), io::Triple(origin, "origin"),
                                io::Direction(towards, "towards"), distance, NamesToIgnore(ignore));
  return hit ? std::optional(
                   std::tuple(hit->name, hit->point, hit->normal, hit->distance, hit->plate))
             : std::nullopt;
}

std::vector<std::string> OverlapSphere(sim::Simulation& simulation, const Value& centre,
                                       const Value& radius, const Value& ignore) {
  return sim::NamesInSphere(simulation.world(), io::Triple(centre, "centre"),
                            io::Positive(radius, "radius"), NamesToIgnore(ignore));
}

/// @pre The cast has not changed since the last call.
py::tuple TakeFrames(sim::Simulation& simulation, bool stop) {
  sim::Frames frames = simulation.TakeFrames(stop);
  py::list tracks;
  for (auto& [id, track] : frames.tracks) {
    const py::ssize_t rows = std::ssize(track.values) / track.frame_size;
    tracks.append(py::make_tuple(id, ToArray(std::move(track.values), {rows, track.frame_size})));
  }
  const py::ssize_t count = std::ssize(frames.times);
  return py::make_tuple(ToArray(std::move(frames.times), {count}), tracks,
                        Listed(simulation, frames.events));
}

py::tuple Export(sim::Simulation& simulation) {
  const std::shared_ptr<const physics::Engine> engine = simulation.world().Whole();
  std::vector<double> torques;
  for (const world::CharacterState& character : simulation.world().state().characters) {
    torques.insert(torques.end(), character.sensors.torque.begin(), character.sensors.torque.end());
  }
  return py::make_tuple(py::bytes(engine->SaveModel()), engine->SaveMotion(), torques);
}

}  // namespace

void BindSim(py::module_& module) {
  module.attr("QUALITIES") = world::kQualityNames;
  module.attr("FINGERPRINT") = sim::Fingerprint();
  py::class_<Shared> type(module, "Simulation");
  type.def(py::init(&Begin))
      .def("apply", Method(Apply))
      .def("spawn", Method(Spawn))
      .def("wear", Method(Wear))
      .def("ids", Method(Ids))
      .def("advance", Method(Advance))
      .def("tick", Method(+[](sim::Simulation& s) { return s.world().state().tick; }))
      .def("save", Method(Save))
      .def("restore", Method(Restore))
      .def("hash", Method(+[](sim::Simulation& s) { return world::Hash(s.Save().state); }))
      .def("start_recording",
           Method(+[](sim::Simulation& s, double rate) { s.StartRecording(rate); }))
      .def("take_frames", Method(TakeFrames))
      .def("events", Method(+[](sim::Simulation& s) { return Listed(s, s.world().events()); }))
      .def("read_thing", Method(ThingFrame))
      .def("raycast", Method(Raycast))
      .def("overlap_sphere", Method(OverlapSphere))
      .def("mjcf", Method(+[](sim::Simulation& s) { return s.world().Mjcf(); }))
      .def("quality", Method(+[](sim::Simulation& s) {
             return world::kQualityNames[static_cast<int>(s.world().state().quality)];
           }))
      .def("positions",
           Method(+[](sim::Simulation& s) { return s.world().Whole()->SaveMotion()[0]; }))
      .def("export", Method(Export));
  BindCharacter(module, type);
  BindSearch(module, type);
  BindMeasures(module, type);
  module.def("event_kinds", &EventKinds).def("advance_all", &AdvanceShared);
}

}  // namespace thew::python
