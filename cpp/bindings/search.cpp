#include <algorithm>
#include <vector>

#include "bindings/shared.h"
#include "io/commands.h"
#include "sim/channels.h"

namespace thew::python {
namespace {

constexpr int kScorerStride = 4;

/// Until its last tick, `frame` holds the sums.
void Observe(const world::World& world, int ticks, bool ends, std::span<double> frame) {
  thread_local std::shared_ptr<const body::Body> body;
  thread_local sim::Sampling sampling;
  thread_local std::vector<double> tick;
  if (body != world.scene().characters[0].body) {
    body = world.scene().characters[0].body;
    sampling = sim::SamplingOf(*body);
    tick.resize(sampling.size());
  }
  sim::WriteFrame(sim::View(world, 0), tick, ends);
  if (ticks > 0) sampling.Fold(tick, 1.0, ticks - 1, frame);
  if (!ends) return;
  if (ticks > 0) sampling.Finish(frame, ticks, tick);
  std::ranges::copy(tick, frame.begin());
}

search::Observer ObserverOf(const body::Body& body, int stride) {
  return {
      .write = Observe, .size_for = sim::FrameSize, .size = sim::FrameSize(body), .stride = stride};
}

/// The frames by candidate, and the terms.
py::tuple RollOut(sim::Simulation& simulation, int id, const std::vector<Value>& given, int ticks,
                  int stride) {
  Require(ticks >= 0 && stride >= 1, "time cannot run backwards");
  const int index = simulation.IndexOf(id);
  std::vector<control::Intents> candidates;
  for (const Value& tables : given) {
    std::vector<control::Intent> intents;
    for (Value table : tables)
      intents.push_back(io::ReadIntent(table, &simulation.world().scene()));
    candidates.emplace_back(simulation.world().state().characters[index].intents).Hold(intents);
  }
  const search::Observer observer = ObserverOf(simulation.world().BodyOf(index), stride);
  const py::ssize_t count = std::ssize(candidates);
  Array frames({count, py::ssize_t{observer.FrameCount(ticks)}, py::ssize_t{observer.size}});
  const std::span<double> room = SpanOf(frames);
  std::vector<world::Terms> terms(count);
  {
    const GilRelease release;
    simulation.agents().RollOut(simulation.world(), index, candidates, ticks, observer, room,
                                terms);
  }
  Matrix table(count, world::Terms::kCount);
  for (int i = 0; i < count; ++i) table.row(i) = terms[i].Packed();
  return py::make_tuple(frames, table);
}

/// The first tick, the stride, the frames, the terms and the dodges of a search that has been
/// concluded on this very tick. Otherwise None.
py::object Concluded(sim::Simulation& simulation, int id) {
  const int index = simulation.IndexOf(id);
  const world::Choice& choice = simulation.world().state().characters[index].choice;
  const search::Search* search = simulation.agents().SearchOf(id);
  if (search == nullptr || choice.count == 0 || choice.tick != simulation.world().state().tick ||
      search->Frames(0).empty()) {
    return py::none();
  }
  const py::ssize_t size = sim::FrameSize(simulation.world().BodyOf(index));
  const py::ssize_t room = std::ssize(search->Frames(0));
  Array frames({py::ssize_t{choice.count}, room / size, size});
  for (int i = 0; i < choice.count; ++i)
    std::ranges::copy(search->Frames(i), frames.mutable_data(i));
  return py::make_tuple(search->start_tick(), kScorerStride, frames,
                        Matrix(choice.terms.topRows(choice.count)),
                        Matrix(choice.dodges.topRows(choice.count)));
}

void KeepRollouts(sim::Simulation& simulation, int id, bool keep) {
  const body::Body& body = simulation.world().BodyOf(simulation.IndexOf(id));
  simulation.agents().Observe(id, keep ? ObserverOf(body, kScorerStride) : search::Observer{});
}

}  // namespace

void BindSearch(py::module_& module, py::class_<Shared>& simulation) {
  module.attr("TERMS") = world::Terms::kNames;
  simulation.def("roll_out", Method(RollOut))
      .def("concluded", Method(Concluded))
      .def("keep_rollouts", Method(KeepRollouts))
      .def("threads", Method(+[](sim::Simulation& s) { return s.agents().pool().threads(); }))
      .def("set_threads",
           Method(+[](sim::Simulation& s, int threads) { s.agents().pool().Resize(threads); }));
}

}  // namespace thew::python
