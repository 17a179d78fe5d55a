#include <deque>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings/shared.h"
#include "io/commands.h"
#include "io/migration.h"
#include "io/parts.h"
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

void Apply(Simulation& simulation, const Value& command, const Reader& reader) {
  simulation.Apply(io::ReadCommand(command, simulation.world(), reader));
}

void Spawn(Simulation& simulation, const std::variant<CharacterDef, PropDef>& newcomer) {
  command::Spawn spawn{.first_id = simulation.next_id()};
  if (const auto* prop = std::get_if<PropDef>(&newcomer)) {
    spawn.things = {*prop};
  } else {
    spawn.characters = {std::make_shared<const CharacterDef>(std::get<CharacterDef>(newcomer))};
  }
  simulation.Apply(spawn);
}

void Wear(Simulation& simulation, int id, const CharacterDef& dressed) {
  simulation.Apply(command::Wear{id, dressed.body, dressed.condition});
}

std::map<std::string, int> Ids(Simulation& simulation) {
  const Scene& scene = simulation.world().scene();
  std::map<std::string, int> ids;
  for (const Character& each : scene.characters) ids[each.name] = each.id;
  for (const Prop& each : scene.props) ids[each.name] = each.id;
  for (const Joint& each : scene.joints) ids[each.name] = each.id;
  return ids;
}

void Advance(Simulation& simulation, int ticks) {
  const GilRelease release;
  simulation.Advance(ticks);
}

/// For each simulation, what made it fail, if anything did.
std::vector<std::optional<std::string>> AdvanceShared(
    const std::vector<std::pair<py::object, int>>& simulations_and_ticks, int threads) {
  std::deque<Lease> leases;
  std::vector<Job> jobs;
  jobs.reserve(simulations_and_ticks.size());
  for (const auto& [object, ticks] : simulations_and_ticks) {
    auto& shared = object.cast<Shared&>();
    leases.emplace_back(shared);
    jobs.push_back({.simulation = &shared.simulation, .ticks = ticks});
  }
  const GilRelease release;
  AdvanceAll(jobs, threads);
  std::vector<std::optional<std::string>> failures;
  failures.reserve(jobs.size());
  for (Job& job : jobs) failures.push_back(std::move(job.failure));
  return failures;
}

/// The names, sizes and values of its state, their hash, and the next id.
auto Save(Simulation& simulation) {
  FlatState flat = simulation.Save().state;
  const std::uint64_t hash = Hash(flat);
  const py::ssize_t count = std::ssize(flat.values);
  return std::tuple(flat.names, flat.sizes, ToArray(std::move(flat.values), {count}), hash,
                    simulation.next_id());
}

void Restore(Simulation& simulation, const std::vector<std::pair<int, CharacterDef>>& characters,
             const std::vector<std::pair<int, ThingDef>>& things, int next_id,
             std::vector<std::string> names, std::vector<int> sizes, const Array& values,
             bool has_memory, const Reader& reader) {
  Snapshot snapshot{
      .state = {std::move(names), std::move(sizes), {values.data(), values.data() + values.size()}},
      .next_id = next_id,
      .has_memory = has_memory};
  if (!has_memory) snapshot.state = io::MigrateState(snapshot.state, reader);
  for (const auto& [id, character] : characters) Enlist(id, character, snapshot.cast);
  for (const auto& [id, thing] : things) Enlist(id, thing, snapshot.cast);
  simulation.Restore(snapshot);
}

/// As a run holds them.
Value Listed(Simulation& simulation, std::span<const Event> events) {
  Value listed = Value::array();
  for (const Event& event : events) {
    Value figures;
    const EventFigures own = simulation.FiguresOf(event);
    for (const auto& [name, value] : own.all()) {
      if (const auto* number = std::get_if<double>(&value)) figures[name] = *number;
      if (const auto* vector = std::get_if<Vec3>(&value)) figures[name] = io::ToValue(*vector);
      if (const auto* words = std::get_if<BodyName>(&value)) figures[name] = words->text();
    }
    const auto [owner, part] = NameOf(simulation.world().scene(), event.character, event.link);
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
  for (std::size_t i = 0; i < Event::kKindCount; ++i) {
    const Event event{static_cast<Event::Kind>(i)};
    kinds[event.name()] = FigureNames(event.kind);
  }
  return kinds;
}

Array ThingFrame(Simulation& simulation, int id) {
  std::vector<double> frame;
  ReadThing(simulation.world(), id, frame);
  const py::ssize_t count = std::ssize(frame);
  return ToArray(std::move(frame), {count});
}

std::vector<std::string> NamesToIgnore(const Value& given) {
  std::vector<std::string> names;
  for (const Value& name : given) names.push_back(io::Name(name, "name to ignore"));
  return names;
}

/// Its name, point, normal, distance and plate.
auto Raycast(Simulation& simulation, const Value& origin, const Value& towards, double distance,
             const Value& ignore) {
  const auto hit = CastRay(simulation.world(), io::Triple(origin, "origin"),
                           io::Direction(towards, "towards"), distance, NamesToIgnore(ignore));
  return hit ? std::optional(
                   std::tuple(hit->name, hit->point, hit->normal, hit->distance, hit->plate))
             : std::nullopt;
}

std::vector<std::string> OverlapSphere(Simulation& simulation, const Value& centre,
                                       const Value& radius, const Value& ignore) {
  return NamesInSphere(simulation.world(), io::Triple(centre, "centre"),
                       io::Positive(radius, "radius"), NamesToIgnore(ignore));
}

/// @pre The cast has not changed since the last call.
py::tuple TakeFrames(Simulation& simulation, bool stop) {
  Frames frames = simulation.TakeFrames(stop);
  py::list tracks;
  for (auto& [id, track] : frames.tracks) {
    const py::ssize_t rows = std::ssize(track.values) / track.frame_size;
    tracks.append(py::make_tuple(id, ToArray(std::move(track.values), {rows, track.frame_size})));
  }
  const py::ssize_t count = std::ssize(frames.times);
  return py::make_tuple(ToArray(std::move(frames.times), {count}), tracks,
                        Listed(simulation, frames.events));
}

py::tuple Export(Simulation& simulation) {
  const std::shared_ptr<const Engine> engine = simulation.world().Whole();
  std::vector<double> torques;
  for (const CharacterState& character : simulation.world().state().characters) {
    torques.insert(torques.end(), character.sensors.torque.begin(), character.sensors.torque.end());
  }
  return py::make_tuple(py::bytes(engine->SaveModel()), engine->SaveMotion(), torques);
}

}  // namespace

void BindSim(py::module_& module) {
  module.attr("QUALITIES") = kQualityNames;
  module.attr("FINGERPRINT") = Fingerprint();
  py::class_<Shared> type(module, "Simulation");
  type.def(py::init<const SceneDef&>())
      .def("apply", Method(Apply))
      .def("spawn", Method(Spawn))
      .def("wear", Method(Wear))
      .def("ids", Method(Ids))
      .def("advance", Method(Advance))
      .def("tick", Method(+[](Simulation& s) { return s.world().state().tick; }))
      .def("save", Method(Save))
      .def("restore", Method(Restore))
      .def("hash", Method(+[](Simulation& s) { return Hash(s.Save().state); }))
      .def("start_recording", Method(+[](Simulation& s, double rate) { s.StartRecording(rate); }))
      .def("take_frames", Method(TakeFrames))
      .def("events", Method(+[](Simulation& s) { return Listed(s, s.world().events()); }))
      .def("read_thing", Method(ThingFrame))
      .def("raycast", Method(Raycast))
      .def("overlap_sphere", Method(OverlapSphere))
      .def("mjcf", Method(+[](Simulation& s) { return s.world().Mjcf(); }))
      .def("quality", Method(+[](Simulation& s) {
             return kQualityNames[static_cast<int>(s.world().state().quality)];
           }))
      .def("positions", Method(+[](Simulation& s) { return s.world().Whole()->SaveMotion()[0]; }))
      .def("export", Method(Export));
  BindCharacter(module, type);
  BindSearch(module, type);
  BindMeasures(module, type);
  module.def("event_kinds", &EventKinds).def("advance_all", &AdvanceShared);
}

}  // namespace thew::python
