#include <array>
#include <vector>

#include "bindings/bindings.h"
#include "control/solve/tree_qp.h"
#include "io/commands.h"

namespace thew::python {
namespace {

/// Solves one problem from cold, so that the solver can be checked against others.
Vector SolveQp(const std::vector<int>& parents, const Matrix& hessian, const Vector& gradient,
               const Matrix& rows, const Matrix& lower_upper_compliance) {
  const auto size = static_cast<int>(parents.size());
  const auto row_count = static_cast<int>(rows.rows());
  Require(hessian.rows() == size && hessian.cols() == size && gradient.size() == size &&
              rows.cols() == size && lower_upper_compliance.rows() == row_count &&
              lower_upper_compliance.cols() == 3,
          "the shapes do not agree");
  for (int i = 0; i < size; ++i) Require(parents[i] < i, "a parent must come before its child");
  control::TreeQp qp(parents, row_count);
  qp.gradient() = gradient;
  for (int i = 0; i < size; ++i) {
    for (std::size_t k = 0; k < qp.Lineage(i).size(); ++k)
      qp.Hessian(i)[k] = hessian(i, qp.Lineage(i)[k]);
  }
  for (int i = 0; i < row_count; ++i) {
    const Vec3 bounds = lower_upper_compliance.row(i);
    qp.SetRow(i, {.count = size, .lower = bounds[0], .upper = bounds[1], .compliance = bounds[2]}) =
        rows.row(i);
  }
  Vector sides = Vector::Zero(row_count);
  Require(qp.Solve(size, sides), "the solver ran out of iterations");
  return qp.solution();
}

/// For each kind its help, and for each field its name, type, unit, whether it is required, and its
/// default.
Value DescribeIntents() {
  static constexpr auto kTypes = std::to_array(
      {"number", "maybe_number", "flag", "hand", "foot", "side", "direction", "direction", "place",
       "target", "prop", "character", "maybe_target", "skill", "cost"});
  Value kinds;
  for (const control::IntentKind* kind : control::IntentKinds()) {
    Value fields = Value::array();
    for (const control::IntentField& field : sim::GivenFields(*kind)) {
      fields.push_back({field.name, kTypes.at(static_cast<int>(field.type)), field.unit,
                        field.is_required, io::ValueOf(sim::DefaultOf(*kind, field))});
    }
    kinds[kind->name] = Value::array({kind->help, fields});
  }
  return kinds;
}

py::object CheckedIntent(Value intent) {
  io::ReadIntent(intent, nullptr);
  return ToPython(intent, true);
}

}  // namespace

void BindControl(py::module_& module) {
  module.def("solve_qp", &SolveQp)
      .def("intent_kinds", &DescribeIntents)
      .def("checked_intent", &CheckedIntent);
}

}  // namespace thew::python
