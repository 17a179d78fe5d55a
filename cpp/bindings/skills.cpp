#include "bindings/skills.h"

#include "planning/cost_builder.h"

namespace thew::python {
namespace {

using planning::CostBuilder;
using planning::Node;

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

/// With its notes.
std::pair<HeldSkill, std::string> OpenSkill(const py::bytes& bytes) {
  planning::Tensors tensors = planning::Unpacked(std::string_view(bytes));
  return {{planning::Skill::Of(planning::SpecIn(tensors))}, tensors.texts["notes"]};
}

void BindSkill(py::module_& module) {
  py::class_<HeldSkill>(module, "Skill")
      .def_property_readonly("id", [](const HeldSkill& held) { return held.skill->id_text(); })
      .def_property_readonly("name", [](const HeldSkill& held) { return held.spec().name; })
      .def_property_readonly("is_practised",
                             [](const HeldSkill& held) { return held.spec().is_practised; })
      .def_property_readonly(
          "has_aim", [](const HeldSkill& held) { return held.spec().cost.done.has_value(); })
      .def_property_readonly("inputs",
                             [](const HeldSkill& held) { return held.spec().cost.inputs; })
      .def_property_readonly("terms",
                             [](const HeldSkill& held) {
                               std::vector<std::pair<std::string, bool>> terms;
                               for (const planning::Cost::Term& term : held.spec().cost.terms)
                                 terms.emplace_back(term.name, term.is_manner);
                               return terms;
                             })
      .def("to_bytes", [](const HeldSkill& held, const std::string& notes) {
        return BytesOf(planning::TensorsOf(held.spec()), notes);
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

}  // namespace

void BindSkills(py::module_& module) {
  BindSkill(module);
  BindCostBuilder(module);
}

}  // namespace thew::python
