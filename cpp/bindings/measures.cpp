#include <utility>
#include <vector>

#include "bindings/shared.h"
#include "planning/performer.h"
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

/// Where the planning model has each segment after these excitations, a row for each tick.
/// @param worlds How many copies it steps, on the simulation's threads.
Matrix Imagined(sim::Simulation& simulation, int id, const Matrix& excitations, int passes,
                int worlds) {
  using planning::FieldOf;
  using planning::kLayout;
  const world::World& world = simulation.world();
  const int index = simulation.IndexOf(id);
  const body::Body& body = world.BodyOf(index);
  Require(excitations.cols() == body.muscle_count() && passes > 0 && worlds > 0 && worlds <= 4096,
          "the shapes do not agree");
  const auto model = planning::ModelOf(world.scene().characters[index].body);
  const sense::Percept percept = world.Perceive(index);
  const Vec3 origin = percept.model.origin();
  planning::World<float> start{};
  planning::Imagine({body, *model, percept, {}, planning::kPractisedLag}, model->params, {}, origin,
                    start);
  ThreadPool& pool = simulation.agents().pool();
  const int width = planning::Kernels().back().width;
  std::vector<planning::Batch> batches(pool.threads(), {model->topology, width});
  planning::World<float> last;
  pool.Run((worlds + width - 1) / width, [&](int pack, int worker) {
    planning::Batch& batch = batches[worker];
    batch.Fill(0, start);
    float* lanes = batch.PackAt(0).numbers +
                   std::ptrdiff_t{FieldOf(kLayout.state.excitation).first} * batch.width();
    // Ticks with the same excitations are one advance, as those of one action are.
    for (int tick = 0, end = 0; tick < excitations.rows(); tick = end) {
      while (end < excitations.rows() &&
             (end == tick || excitations.row(end) == excitations.row(tick)))
        ++end;
      Eigen::MatrixXf::Map(lanes, batch.width(), excitations.cols()).rowwise() =
          excitations.row(tick).cast<float>();
      batch.Advance(0, {.passes = passes, .reflex = false}, end - tick);
    }
    if (pack == 0) last = batch.Get(0, FieldOf(kLayout));
  });
  Matrix places(body.skeleton.link_count(), 3);
  for (int segment = 0; segment < places.rows(); ++segment) {
    const auto& link = last.readings.links[model->topology.link_of[segment]];
    const Vec3 centre = planning::ToVec3(last.body.segment_centres[segment]);
    Vec3 place = origin + planning::ToVec3(last.state.place) + planning::ToVec3(link.origin);
    for (int k = 0; k < 3; ++k) place += centre[k] * planning::ToVec3(link.axes[k]);
    places.row(segment) = place;
  }
  return places;
}

}  // namespace

void BindMeasures(py::module_& module, py::class_<Shared>& simulation) {
  simulation.def("imagined", Method(Imagined));
  module.def("limit_vectors", &search::LimitVectors);
  simulation.def("groups", Method(Groups))
      .def("take_profile", Method(TakeProfile))
      .def("take_effort", Method(TakeEffort))
      .def("measure_reduced_model", Method(TimeReducedModel))
      .def("measure_solves", Method(TimeSolves))
      .def("measure_cost", Method(TimeTicks));
}

}  // namespace thew::python
