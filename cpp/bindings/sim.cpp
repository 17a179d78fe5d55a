#include <deque>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "bindings/shared.h"
#include "sim/batch.h"
#include "sim/cost.h"
#include "sim/fingerprint.h"
#include "sim/solves.h"

namespace thew {
namespace {

/// An array that takes over `values`.
Array ToArray(std::vector<double> values, const std::vector<py::ssize_t>& shape) {
  auto* owner = new std::vector<double>(std::move(values));
  const py::capsule base(owner, [](void* p) { delete static_cast<std::vector<double>*>(p); });
  return Array(shape, owner->data(), base);
}

std::unique_ptr<Shared> Create(const Fields& scene, const Vec3& wind,
                               std::shared_ptr<Terrain> terrain, std::uint64_t seed) {
  auto environment = FromFields<Environment>(scene, "scene");
  environment.wind = wind;
  environment.seed = seed;
  environment.terrain = std::move(terrain);
  return std::make_unique<Shared>(environment);
}

using Newcomer = std::tuple<Character, Start, std::array<std::optional<Prop>, 2>>;

void Add(Simulation& simulation, const std::vector<Newcomer>& newcomers,
         const std::vector<std::tuple<Prop, Vec3, Vec3>>& props, const std::vector<Joint>& joints) {
  std::vector<Entrance> entrances;
  entrances.reserve(newcomers.size());
  for (const auto& [character, start, equipment] : newcomers)
    entrances.push_back({character, start, equipment});
  std::vector<Arrival> arrivals;
  arrivals.reserve(props.size());
  for (const auto& [prop, velocity, spin] : props) arrivals.push_back({prop, velocity, spin});
  simulation.Add(entrances, arrivals, joints);
}

void Advance(Simulation& simulation, int ticks) {
  const GilRelease release;
  simulation.Advance(ticks);
}

/// For each simulation, what made it fail, if anything did.
std::vector<std::optional<std::string>> AdvanceShared(
    const std::vector<std::pair<py::object, int>>& simulations_and_ticks, int threads) {
  std::deque<Lease> leases;
  std::vector<Errand> errands;
  errands.reserve(simulations_and_ticks.size());
  for (const auto& [object, ticks] : simulations_and_ticks) {
    auto& shared = object.cast<Shared&>();
    leases.emplace_back(shared);
    errands.push_back({.simulation = &shared.simulation, .ticks = ticks});
  }
  const GilRelease release;
  AdvanceAll(errands, threads);
  std::vector<std::optional<std::string>> failures;
  failures.reserve(errands.size());
  for (Errand& errand : errands) failures.push_back(std::move(errand.failure));
  return failures;
}

py::tuple Save(Simulation& simulation) {
  FlatState flat = simulation.Save();
  const std::uint64_t hash = Hash(flat);
  const py::ssize_t count = std::ssize(flat.values);
  return py::make_tuple(flat.names, flat.sizes, ToArray(std::move(flat.values), {count}), hash);
}

void Restore(Simulation& simulation, std::vector<Character> characters, std::vector<Prop> props,
             std::vector<Joint> joints, std::vector<std::string> names, std::vector<int> sizes,
             const Array& values, bool with_memory) {
  const FlatState flat{.names = std::move(names),
                       .sizes = std::move(sizes),
                       .values = {values.data(), values.data() + values.size()}};
  simulation.Restore(std::move(characters), flat, with_memory, std::move(props), std::move(joints));
}

py::list Listed(std::span<const Event> events) {
  const auto party = [](const Party& p) { return py::make_tuple(p.id, p.link, p.part); };
  py::list listed;
  for (const Event& event : events) {
    const Vec3& v = event.vector;
    listed.append(py::make_tuple(event.name(), event.time, event.character, event.link,
                                 py::make_tuple(v.x(), v.y(), v.z()), event.figures,
                                 py::make_tuple(party(event.parties[0]), party(event.parties[1]))));
  }
  return listed;
}

py::tuple TakeFrames(Simulation& simulation, bool stop) {
  Frames frames = simulation.TakeFrames(stop);
  py::list tracks;
  for (auto& [id, track] : frames.tracks) {
    const py::ssize_t rows = std::ssize(track.values) / track.frame_size;
    tracks.append(py::make_tuple(id, ToArray(std::move(track.values), {rows, track.frame_size})));
  }
  const py::ssize_t count = std::ssize(frames.times);
  return py::make_tuple(ToArray(std::move(frames.times), {count}), tracks, Listed(frames.events));
}

py::tuple Export(Simulation& simulation) {
  const std::shared_ptr<const Engine> engine = simulation.world().Whole();
  std::vector<double> torques;
  for (const CharacterState& character : simulation.world().state().characters) {
    torques.insert(torques.end(), character.feeling.torque.begin(), character.feeling.torque.end());
  }
  return py::make_tuple(py::bytes(engine->SaveModel()), engine->SaveMotion(), torques);
}

void SetQuality(Simulation& simulation, int tier) {
  Require(tier >= 0 && tier < std::ssize(kQualityNames), "there is no quality ", tier);
  simulation.world().SetQuality(static_cast<Quality>(tier));
}

/// The ids of each group's characters and props, and whether it is asleep.
std::vector<std::pair<std::vector<int>, bool>> Groups(Simulation& simulation) {
  const World& world = simulation.world();
  std::vector<std::pair<std::vector<int>, bool>> groups;
  for (int i = 0; i < world.engines().count(); ++i) {
    const Members& members = world.engines()[i].members();
    auto& [ids, asleep] = groups.emplace_back();
    for (const int tree : members.trees) ids.push_back(world.scene().characters[tree].id);
    for (const int prop : members.props) ids.push_back(world.scene().props[prop].id);
    asleep = IsDivisible(world.scene()) && IsAsleep(world.scene(), world.state(), members);
  }
  return groups;
}

py::tuple TimeTicks(Simulation& simulation, int ticks, int repeats) {
  const Cost cost = MeasureCost(simulation.world(), ticks, repeats, simulation.minds().crew());
  return py::make_tuple(cost.controlled, cost.bare, cost.divergence);
}

py::tuple TimeSketch(Simulation& simulation, int id, int repeats) {
  const SketchCost cost = MeasureSketch(simulation.world(), simulation.IndexOf(id), repeats);
  return py::make_tuple(cost.rollouts, cost.whole, cost.scores);
}

/// Seconds spent in each stage since the last call, which also sets whether they are measured.
std::vector<std::pair<std::string_view, double>> TakeProfile(Simulation& simulation, bool measure) {
  const auto seconds = simulation.world().profile().Take(measure);
  std::vector<std::pair<std::string_view, double>> stages;
  stages.reserve(seconds.size());
  for (std::size_t i = 0; i < seconds.size(); ++i)
    stages.emplace_back(Profile::kNames[i], seconds[i]);
  return stages;
}

py::dict TakeEffort(Simulation& simulation) {
  using py::literals::operator""_a;
  const Effort e = simulation.world().profile().TakeEffort();
  return py::dict("steps"_a = e.steps, "contacts"_a = e.contacts, "constraints"_a = e.constraints,
                  "iterations"_a = e.iterations, "solves"_a = e.solves, "pivots"_a = e.pivots,
                  "deepest"_a = e.deepest);
}

py::list TimeSolves(Simulation& simulation, int id, int ticks, int stride, int repeats) {
  py::list listed;
  for (const SolvedQp& s :
       MeasureSolves(simulation.world(), simulation.IndexOf(id), ticks, stride, repeats)) {
    listed.append(py::make_tuple(s.hessian, s.gradient, s.rows, s.bounds, s.guess, s.sides,
                                 s.solution, s.warm, s.cold));
  }
  return listed;
}

}  // namespace

void BindSim(py::module_& module) {
  module.attr("QUALITIES") = kQualityNames;
  module.attr("FINGERPRINT") = Fingerprint();
  py::class_<Shared> type(module, "Simulation");
  type.def(py::init(&Create))
      .def("add", Method(Add))
      .def("remove", Method(+[](Simulation& s, const std::vector<int>& ids) { s.Remove(ids); }))
      .def("redress", Method(+[](Simulation& s, int id, std::shared_ptr<Body> body) {
             s.Redress(id, std::move(body));
           }))
      .def("advance", Method(Advance))
      .def("tick", Method(+[](Simulation& s) { return s.world().state().tick; }))
      .def("save", Method(Save))
      .def("restore", Method(Restore))
      .def("hash", Method(+[](Simulation& s) { return Hash(s.Save()); }))
      .def("start_recording", Method(+[](Simulation& s, double rate) { s.StartRecording(rate); }))
      .def("take_frames", Method(TakeFrames))
      .def("events", Method(+[](Simulation& s) { return Listed(s.world().events()); }))
      .def("mjcf", Method(+[](Simulation& s) { return s.world().Mjcf(); }))
      .def("quality",
           Method(+[](Simulation& s) { return static_cast<int>(s.world().state().quality); }))
      .def("set_quality", Method(SetQuality))
      .def("groups", Method(Groups))
      .def("take_profile", Method(TakeProfile))
      .def("take_effort", Method(TakeEffort))
      .def("measure_sketch", Method(TimeSketch))
      .def("measure_solves", Method(TimeSolves))
      .def("positions", Method(+[](Simulation& s) { return s.world().Whole()->SaveMotion()[0]; }))
      .def("export", Method(Export))
      .def("measure_cost", Method(TimeTicks));
  BindCharacter(module, type);
  BindProps(module, type);
  BindSearch(module, type);
  module.def("limit_vectors", &LimitVectors);
  module.def("advance_all", &AdvanceShared);
}

}  // namespace thew
