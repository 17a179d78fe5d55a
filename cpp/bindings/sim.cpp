#include <pybind11/numpy.h>

#include <atomic>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bindings/bindings.h"
#include "sim/channels.h"
#include "sim/cost.h"
#include "sim/fingerprint.h"
#include "sim/simulation.h"

namespace thew {
namespace {

using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;

/// Ticks run with the GIL released, so another thread could otherwise come in halfway.
struct Shared {
  explicit Shared(const Environment& environment) : simulation(environment) {}

  Simulation simulation;
  std::atomic_flag busy;
};

/// Sole use of a simulation for as long as this lives.
class Lease {
 public:
  explicit Lease(Shared& shared) : shared_(shared) {
    if (shared.busy.test_and_set()) {
      throw std::runtime_error("this simulation is being used by another thread");
    }
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { shared_.busy.clear(); }

 private:
  Shared& shared_;
};

/// Makes a method of a function on the simulation.
template <class Result, class... Arguments>
auto Method(Result (*function)(Simulation&, Arguments...)) {
  return [function](Shared& shared, Arguments... arguments) {
    const Lease lease(shared);
    return function(shared.simulation, std::forward<Arguments>(arguments)...);
  };
}

/// Makes a method, whose first argument is a character's id, of a function on that character.
template <class Result, class... Arguments>
auto CharacterMethod(Result (*function)(World&, int, Arguments...)) {
  return [function](Shared& shared, int id, Arguments... arguments) {
    const Lease lease(shared);
    return function(shared.simulation.world(), shared.simulation.IndexOf(id),
                    std::forward<Arguments>(arguments)...);
  };
}

/// An array that takes over `values`.
Array ToArray(std::vector<double> values, const std::vector<py::ssize_t>& shape) {
  auto* owner = new std::vector<double>(std::move(values));
  const py::capsule base(owner, [](void* p) { delete static_cast<std::vector<double>*>(p); });
  return Array(shape, owner->data(), base);
}

std::unique_ptr<Shared> Create(const Fields& scene, const Fields& surface) {
  auto environment = FromFields<Environment>(scene, "scene");
  environment.surface = FromFields<Surface>(surface, "surface");
  return std::make_unique<Shared>(environment);
}

void Add(Simulation& simulation, const std::vector<std::pair<Character, Start>>& newcomers) {
  std::vector<Entrance> entrances;
  entrances.reserve(newcomers.size());
  for (const auto& [character, start] : newcomers) entrances.push_back({character, start});
  simulation.Add(entrances);
}

void Advance(Simulation& simulation, int ticks) {
  const py::gil_scoped_release release;
  simulation.Advance(ticks);
}

FlatState Flat(Simulation& simulation) {
  return Flatten(simulation.world().scene(), simulation.world().state());
}

py::tuple Save(Simulation& simulation) {
  FlatState flat = Flat(simulation);
  const std::uint64_t hash = Hash(flat);
  const py::ssize_t count = std::ssize(flat.values);
  return py::make_tuple(flat.names, flat.sizes, ToArray(std::move(flat.values), {count}), hash);
}

void Restore(Simulation& simulation, std::vector<Character> characters,
             std::vector<std::string> names, std::vector<int> sizes, const Array& values,
             bool with_memory) {
  const FlatState flat{.names = std::move(names),
                       .sizes = std::move(sizes),
                       .values = {values.data(), values.data() + values.size()}};
  simulation.Restore(std::move(characters), flat, with_memory);
}

py::tuple TakeFrames(Simulation& simulation, bool stop) {
  Frames frames = simulation.TakeFrames(stop);
  py::list tracks;
  for (auto& [id, track] : frames.tracks) {
    const py::ssize_t rows = std::ssize(track.values) / track.frame_size;
    tracks.append(py::make_tuple(id, ToArray(std::move(track.values), {rows, track.frame_size})));
  }
  static constexpr auto kKinds = std::to_array({"step", "fall", "push"});
  py::list events;
  for (const Event& event : frames.events) {
    const Vec3& v = event.vector;
    events.append(py::make_tuple(kKinds[static_cast<int>(event.kind)], event.time, event.character,
                                 event.link, py::make_tuple(v.x(), v.y(), v.z()), event.figure));
  }
  const py::ssize_t count = std::ssize(frames.times);
  return py::make_tuple(ToArray(std::move(frames.times), {count}), tracks, events);
}

py::tuple Export(Simulation& simulation) {
  const Engine& engine = simulation.world().engine();
  std::vector<double> torques;
  for (const CharacterState& character : simulation.world().state().characters) {
    torques.insert(torques.end(), character.feeling.torque.begin(), character.feeling.torque.end());
  }
  return py::make_tuple(py::bytes(engine.SaveModel()), engine.SaveMotion(), torques);
}

py::tuple TimeTicks(Simulation& simulation, int ticks, int repeats) {
  const Cost cost = MeasureCost(simulation.world(), ticks, repeats);
  return py::make_tuple(cost.controlled, cost.bare, cost.divergence);
}

Array Read(World& world, int index, std::size_t channel_index) {
  Require(channel_index < Channels().size(), "there is no channel ", channel_index);
  const Channel& channel = Channels()[channel_index];
  const View view(world, index);
  Array values(channel.Shape(view.body));
  channel.Read(view, {values.mutable_data(), static_cast<std::size_t>(values.size())});
  return values;
}

Array ReadFrame(World& world, int index) {
  const View view(world, index);
  Array values(FrameSize(view.body));
  WriteFrame(view, {values.mutable_data(), static_cast<std::size_t>(values.size())});
  return values;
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

void SetGains(World& world, int index, const Fields& fields) {
  Gains gains = world.state().characters[index].gains;
  SetParameters(fields, "controller", gains);
  world.SetGains(index, gains);
}

py::list DescribeChannels(const Body& body) {
  py::list rows;
  for (const Channel& channel : Channels()) {
    rows.append(py::make_tuple(channel.name, channel.Shape(body), channel.unit, channel.help,
                               channel.fleeting));
  }
  return rows;
}

void BindCharacterMethods(py::class_<Shared>& type) {
  type.def("read", CharacterMethod(Read))
      .def("read_frame", CharacterMethod(ReadFrame))
      .def("jacobian",
           CharacterMethod(+[](World& w, int i, int link) { return Jacobian(View(w, i), link); }))
      .def("intents",
           CharacterMethod(+[](World& w, int i) { return w.state().characters[i].intents; }))
      .def("set_intents",
           CharacterMethod(+[](World& w, int i, const Intents& x) { w.SetIntents(i, x); }))
      .def("gains", CharacterMethod(
                        +[](World& w, int i) { return FieldsOf(w.state().characters[i].gains); }))
      .def("set_gains", CharacterMethod(SetGains))
      .def("set_strength", CharacterMethod(+[](World& w, int i, int muscle, double strength) {
             w.SetStrength(i, muscle, strength);
           }))
      .def("set_excitation", CharacterMethod(+[](World& w, int i, const std::optional<Vector>& x) {
             w.SetExcitation(i, x ? &*x : nullptr);
           }))
      .def("push", CharacterMethod(+[](World& w, int i, int link, const Vec3& force,
                                       const Vec3& point, double start, double duration) {
             w.AddPush(i, {.link = link,
                           .force = force,
                           .point = point,
                           .start = start,
                           .duration = duration});
           }))
      .def("inject_hidden_wrench",
           CharacterMethod(+[](World& w, int i, const Vec6& x) { w.InjectHiddenWrench(i, x); }));
}

}  // namespace

void BindSim(py::module_& module) {
  module.attr("FINGERPRINT") = Fingerprint();
  module.def("channels", &DescribeChannels);
  py::class_<Shared> type(module, "Simulation");
  type.def(py::init(&Create))
      .def("add", Method(Add))
      .def("remove", Method(+[](Simulation& s, int id) { s.Remove(id); }))
      .def("advance", Method(Advance))
      .def("tick", Method(+[](Simulation& s) { return s.world().state().tick; }))
      .def("save", Method(Save))
      .def("restore", Method(Restore))
      .def("hash", Method(+[](Simulation& s) { return Hash(Flat(s)); }))
      .def("start_recording", Method(+[](Simulation& s, double rate) { s.StartRecording(rate); }))
      .def("take_frames", Method(TakeFrames))
      .def("mjcf", Method(+[](Simulation& s) { return s.world().engine().mjcf(); }))
      .def("take_profile", Method(TakeProfile))
      .def("export", Method(Export))
      .def("measure_cost", Method(TimeTicks));
  BindCharacterMethods(type);
}

}  // namespace thew
