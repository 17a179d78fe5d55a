#include <utility>
#include <vector>

#include "bindings/shared.h"
#include "sim/cost.h"
#include "sim/solves.h"

namespace thew::python {
namespace {

/// The ids of each group's characters and props, and whether it is asleep.
std::vector<std::pair<std::vector<int>, bool>> Groups(sim::Simulation& simulation) {
  const world::World& world = simulation.world();
  std::vector<std::pair<std::vector<int>, bool>> groups;
  for (int i = 0; i < world.engines().count(); ++i) {
    const physics::Members& members = world.engines()[i].members();
    auto& [ids, asleep] = groups.emplace_back();
    for (const int tree : members.trees) ids.push_back(world.scene().characters[tree].id);
    for (const int prop : members.props) ids.push_back(world.scene().props[prop].id);
    asleep =
        world::IsDivisible(world.scene()) && world::IsAsleep(world.scene(), world.state(), members);
  }
  return groups;
}

py::tuple TimeTicks(sim::Simulation& simulation, int ticks, int repeats) {
  const sim::Cost cost =
      sim::MeasureCost(simulation.world(), ticks, repeats, simulation.agents().pool());
  return py::make_tuple(cost.controlled, cost.bare, cost.divergence);
}

py::tuple TimeReducedModel(sim::Simulation& simulation, int id, int repeats) {
  const sim::ReducedModelCost cost =
      sim::MeasureReducedModel(simulation.world(), simulation.IndexOf(id), repeats);
  return py::make_tuple(cost.rollouts, cost.whole, cost.scores);
}

/// Seconds spent in each stage since the last call, which also sets whether they are measured.
std::vector<std::pair<std::string_view, double>> TakeProfile(sim::Simulation& simulation,
                                                             bool measure) {
  const auto seconds = simulation.world().profile().Take(measure);
  std::vector<std::pair<std::string_view, double>> stages;
  stages.reserve(seconds.size());
  for (std::size_t i = 0; i < seconds.size(); ++i)
    stages.emplace_back(Profile::kNames[i], seconds[i]);
  return stages;
}

py::dict TakeEffort(sim::Simulation& simulation) {
  using py::literals::operator""_a;
  const Effort e = simulation.world().profile().TakeEffort();
  return py::dict("steps"_a = e.steps, "contacts"_a = e.contacts, "constraints"_a = e.constraints,
                  "iterations"_a = e.iterations, "solves"_a = e.solves, "pivots"_a = e.pivots,
                  "deepest"_a = e.deepest);
}

py::list TimeSolves(sim::Simulation& simulation, int id, int ticks, int stride, int repeats) {
  py::list listed;
  for (const sim::SolvedQp& s :
       sim::MeasureSolves(simulation.world(), simulation.IndexOf(id), ticks, stride, repeats)) {
    listed.append(py::make_tuple(s.hessian, s.gradient, s.rows, s.bounds, s.guess, s.sides,
                                 s.solution, s.warm, s.cold));
  }
  return listed;
}

}  // namespace

void BindMeasures(py::module_& module, py::class_<Shared>& simulation) {
  module.def("limit_vectors", &search::LimitVectors);
  simulation.def("groups", Method(Groups))
      .def("take_profile", Method(TakeProfile))
      .def("take_effort", Method(TakeEffort))
      .def("measure_reduced_model", Method(TimeReducedModel))
      .def("measure_solves", Method(TimeSolves))
      .def("measure_cost", Method(TimeTicks));
}

}  // namespace thew::python
