#include "bindings/shared.h"
#include "planning/cost_builder.h"
#include "search/practice/practice.h"

namespace thew::python {
namespace {

using planning::CostBuilder;
using planning::Node;

/// pybind11 has no holder of a constant.
struct HeldSkill {
  std::shared_ptr<const planning::Skill> skill;

  [[nodiscard]] const planning::Technique& technique() const { return skill->technique(); }
};

std::vector<Node> NodesAt(const std::vector<int>& indices) {
  std::vector<Node> nodes;
  nodes.reserve(indices.size());
  for (const int index : indices) nodes.push_back({index});
  return nodes;
}

std::vector<int> IndicesOf(const std::vector<Node>& nodes) {
  std::vector<int> indices;
  indices.reserve(nodes.size());
  for (const Node node : nodes) indices.push_back(node.index);
  return indices;
}

py::bytes BytesOf(planning::Tensors tensors, const std::string& notes) {
  if (!notes.empty()) tensors.texts["notes"] = notes;
  return planning::Packed(tensors);
}

/// With its notes.
std::pair<HeldSkill, std::string> OpenSkill(const py::bytes& bytes) {
  planning::Tensors tensors = planning::Unpacked(std::string_view(bytes));
  return {{planning::Skill::Of(planning::TechniqueIn(tensors))}, tensors.texts["notes"]};
}

void BindSkill(py::module_& module) {
  py::class_<HeldSkill>(module, "Skill")
      .def_property_readonly("id", [](const HeldSkill& held) { return held.skill->id_text(); })
      .def_property_readonly("name", [](const HeldSkill& held) { return held.technique().name; })
      .def_property_readonly("is_practised",
                             [](const HeldSkill& held) { return held.technique().is_practised; })
      .def_property_readonly(
          "has_aim", [](const HeldSkill& held) { return held.technique().cost.done.has_value(); })
      .def_property_readonly("inputs",
                             [](const HeldSkill& held) { return held.technique().cost.inputs; })
      .def_property_readonly("terms",
                             [](const HeldSkill& held) {
                               std::vector<std::pair<std::string, bool>> terms;
                               for (const planning::Cost::Term& term : held.technique().cost.terms)
                                 terms.emplace_back(term.name, term.is_manner);
                               return terms;
                             })
      .def("to_bytes", [](const HeldSkill& held, const std::string& notes) {
        return BytesOf(planning::TensorsOf(held.technique()), notes);
      });
  module.def("open_skill", &OpenSkill)
      .def("skill_with_id",
           [](const std::string& id) { return HeldSkill{planning::Skill::WithId(id)}; })
      .def("floor_skill", [] { return HeldSkill{planning::Shipped().floor}; });
}

void BindCostBuilder(py::module_& module) {
  py::class_<CostBuilder>(module, "CostBuilder")
      .def(py::init())
      .def("constant", [](CostBuilder& cost, double value) { return cost.Constant(value).index; })
      .def("apply",
           [](CostBuilder& cost, const std::string& operation, const std::vector<int>& operands) {
             return cost.Apply(operation, NodesAt(operands)).index;
           })
      .def("read",
           [](CostBuilder& cost, const std::string& quantity, const Value& part) {
             return IndicesOf(cost.Read(quantity, io::Name(part, "part")));
           })
      .def("inputs",
           [](CostBuilder& cost, int first, const std::vector<planning::Cost::Range>& ranges) {
             return IndicesOf(cost.Inputs(first, ranges));
           })
      .def("most", [](CostBuilder& cost, int value) { return cost.Most({value}).index; })
      .def("total", [](CostBuilder& cost, int rate) { return cost.Total({rate}).index; })
      .def("want",
           [](CostBuilder& cost, const Value& name, double weight, const std::vector<int>& values,
              bool is_manner) {
             cost.Want(io::Name(name, "a term's name"), weight, NodesAt(values), is_manner);
           })
      .def("stand", [](CostBuilder& cost, int share) { cost.Stand({share}); })
      .def("done", [](CostBuilder& cost, int condition) { cost.Done({condition}); })
      .def("failed", [](CostBuilder& cost, int condition) { cost.Failed({condition}); })
      .def("cue", [](CostBuilder& cost, int value, bool is_sided) { cost.Cue({value}, is_sided); })
      .def("finish", [](CostBuilder& cost, const Value& name, bool has_manners, bool is_symmetric) {
        return HeldSkill{cost.Finish(io::Name(name, "name"), has_manners, is_symmetric)};
      });
}

/// A practice with its threads.
struct Session {
  Session(search::Pupil pupil, const std::vector<search::Trainee>& trainees,
          const search::Drill& drill, std::uint64_t seed, int threads)
      : pool(threads), practice(std::move(pupil), trainees, drill, seed, pool) {}

  ThreadPool pool;
  search::Practice practice;
  std::atomic_flag busy;
};

const world::World& WorldOfTrainee(Shared* shared) {
  Require(shared != nullptr && !shared->simulation.world().scene().characters.empty(),
          "practice needs a body");
  return shared->simulation.world();
}

search::Moment MomentIn(Shared* shared, int start) {
  const world::World& world = WorldOfTrainee(shared);
  const Lease lease(shared->busy);
  Require(start >= 0 && start < search::Drill::kStartCount, "there is no such start");
  return search::MomentOf(static_cast<search::Drill::Start>(start),
                          *world.scene().characters[0].body, world.Perceive(0));
}

/// @param simulations The first character of each practises.
std::unique_ptr<Session> Resume(
    const py::bytes& pupil,
    const std::vector<std::pair<Shared*, std::vector<search::Moment>>>& simulations,
    const search::Drill& drill, std::uint64_t seed, int threads) {
  std::vector<search::Trainee> trainees;
  for (const auto& [shared, moments] : simulations) {
    const world::World& world = WorldOfTrainee(shared);
    const Lease lease(shared->busy);
    trainees.push_back({world.scene().characters[0].body, world.Perceive(0).held, moments});
  }
  search::Pupil resumed = search::Pupil::In(planning::Unpacked(std::string_view(pupil)));
  const GilRelease release;
  return std::make_unique<Session>(std::move(resumed), trainees, drill, seed, threads);
}

void BindPractice(py::module_& module) {
  using Shares = std::array<double, search::Drill::kStartCount>;
  py::class_<search::Drill>(module, "Drill")
      .def(py::init([](const Shares& shares, const Shares& seconds, double harness, double variety,
                       double softness, int stride) {
        return search::Drill{shares, seconds, harness, variety, softness, stride};
      }));
  py::class_<search::Moment>(module, "Moment").def(py::init(&MomentIn));
  py::class_<Session>(module, "Practice")
      .def(py::init(&Resume))
      .def("learn",
           [](Session& session, double done) {
             const Lease lease(session.busy);
             const GilRelease release;
             const search::Lesson lesson =
                 session.practice.Learn(std::clamp(done, 0.0, 1.0), session.pool);
             return std::tuple(lesson.success, lesson.harness, lesson.terms);
           })
      .def("pupil", [](Session& session, const std::string& notes) {
        const Lease lease(session.busy);
        return BytesOf(session.practice.pupil().ToTensors(), notes);
      });
  module.def("new_pupil", [](const HeldSkill& task, const std::optional<HeldSkill>& base,
                             const search::Drill& drill, std::uint64_t seed) {
    return BytesOf(
        search::Pupil::For(task.technique(), base ? &base->technique() : nullptr, drill, seed)
            .ToTensors(),
        "");
  });
}

}  // namespace

void BindSkills(py::module_& module) {
  BindSkill(module);
  BindCostBuilder(module);
  BindPractice(module);
}

}  // namespace thew::python
