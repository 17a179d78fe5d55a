#include <array>
#include <optional>
#include <vector>

#include "bindings/bindings.h"
#include "control/gains.h"
#include "control/intents.h"
#include "control/objectives.h"
#include "control/solve/tree_qp.h"

namespace thew {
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
  TreeQp qp(parents, row_count);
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

/// @param vectors Its point, target, velocity, acceleration and weights.
Goal MakeGoal(int kind, int part, const std::array<std::array<double, 3>, 5>& vectors,
              double frequency) {
  Require(kind >= 0 && kind <= static_cast<int>(Goal::Kind::kJoint), "there is no such objective");
  const auto vector = [&](int i) { return Vec3(vectors[i].data()); };
  return {.kind = static_cast<Goal::Kind>(kind),
          .subject = static_cast<Goal::Subject>(std::max(-part, 0)),
          .part = std::max(part, 0),
          .point = vector(0),
          .target = vector(1),
          .velocity = vector(2),
          .acceleration = vector(3),
          .weights = vector(4),
          .frequency = frequency};
}

}  // namespace

void SetGainFields(const Fields& fields, GainSet& gains) {
  for (const auto& [name, value] : fields) {
    Require(GainSet::IndexOf(name) >= 0, name);
    gains[GainSet::IndexOf(name)] = value;
  }
  gains.Check("controller");
}

void BindControl(py::module_& module) {
  py::list rows;
  for (const GainInfo& g : GainSet::Table())
    rows.append(py::make_tuple(g.name, g.value, g.unit, g.lowest, g.highest, g.help));
  module.attr("PARAMETERS")["controller"] = rows;
  module.def("solve_qp", &SolveQp);

  py::class_<Goal>(module, "Goal").def(py::init(&MakeGoal));
  py::class_<Target>(module, "Target")
      .def(py::init([](const Vec3& point) { return Target{.point = point}; }))
      .def(py::init(
          [](int character, int link) { return Target{.character = character, .link = link}; }));
  const auto kind_of = [](const std::string& name) {
    return *std::ranges::find(IntentKinds(), name, &IntentKind::name);
  };
  py::class_<Intents>(module, "Intents")
      .def("release", [=](Intents& all, const std::string& name,
                          int hand) { all.Release(*kind_of(name), hand); })
      .def("hold", [=](Intents& all, const py::list& given) {
        std::vector<Intent> intents;
        for (const auto each : given) {
          const auto table = each.cast<py::dict>();
          Intent& x = intents.emplace_back(kind_of(table["kind"].cast<std::string>())->blank);
          for (const IntentField& f : x.kind().fields) {
            if (f.is_hidden) continue;
            const py::object v = table[py::str(f.name)];
            using T = IntentField::Type;
            switch (f.type) {
              case T::kNumber:
              case T::kSide:
                x.At<double>(f.offset) = v.cast<double>();
                break;
              case T::kMaybeNumber:
                x.At<std::optional<double>>(f.offset) = v.cast<std::optional<double>>();
                break;
              case T::kFlag:
                x.At<bool>(f.offset) = v.cast<bool>();
                break;
              case T::kHand:
              case T::kFoot:
              case T::kCharacter:
                x.At<int>(f.offset) = v.cast<int>();
                break;
              case T::kDirection:
              case T::kLevelDirection:
                x.At<Vec3>(f.offset) = v.cast<Vec3>();
                break;
              case T::kPlace:
                x.At<Vec2>(f.offset) = v.cast<Vec2>();
                break;
              case T::kTarget:
              case T::kProp:
                x.At<Target>(f.offset) = v.cast<Target>();
                break;
            }
          }
        }
        all.Hold(intents);
      });
}

}  // namespace thew
