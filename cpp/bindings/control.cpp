#include <array>
#include <optional>
#include <vector>

#include "bindings/bindings.h"
#include "control/gains.h"
#include "control/goals.h"
#include "control/intents.h"
#include "control/tree_qp.h"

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
          .part = part,
          .point = vector(0),
          .target = vector(1),
          .velocity = vector(2),
          .acceleration = vector(3),
          .weights = vector(4),
          .frequency = frequency};
}

}  // namespace

void BindControl(py::module_& module) {
  BindParameters<Gains>(module, "controller");
  module.def("solve_qp", &SolveQp);

  py::class_<Goal>(module, "Goal").def(py::init(&MakeGoal));
  py::class_<Target>(module, "Target")
      .def(py::init([](const Vec3& point) { return Target{.point = point}; }))
      .def(py::init(
          [](int character, int link) { return Target{.character = character, .link = link}; }));
  const auto reach = [](int side) {
    return [side](Intents& intents, const std::optional<Target>& target) {
      intents.reach[side] = target;
    };
  };
  py::class_<Intents>(module, "Intents")
      .def("set_move", [](Intents& intents, double forward, double left,
                          double turn) { intents.move = {forward, left, turn}; })
      .def("set_posture", [](Intents& intents, double crouch, double forward, double left,
                             double twist) { intents.posture = {crouch, forward, left, twist}; })
      .def("set_face", [](Intents& intents, const std::optional<Target>& t) { intents.face = t; })
      .def("set_look", [](Intents& intents, const std::optional<Target>& t) { intents.look = t; })
      .def("set_reach_left", reach(kLeft))
      .def("set_reach_right", reach(kRight))
      .def("set_jump",
           [](Intents& intents, std::optional<double> effort) {
             intents.jump = effort ? std::optional(Jump{*effort}) : std::nullopt;
           })
      .def("set_attack",
           [](Intents& intents, int kind, const Target& target, double side, double effort) {
             Require(kind >= 0 && kind <= static_cast<int>(Attack::Kind::kThrow),
                     "there is no such attack");
             intents.attack = {static_cast<Attack::Kind>(kind), target, side, effort};
           })
      .def("release_attack",
           [](Intents& intents, int kind) {
             if (intents.attack && static_cast<int>(intents.attack->kind) == kind)
               intents.attack.reset();
           })
      .def("set_guard",
           [](Intents& intents, std::optional<double> line) {
             intents.guard = line ? std::optional(Guard{*line}) : std::nullopt;
           })
      .def("set_press",
           [](Intents& intents, std::optional<double> effort) {
             intents.press = effort ? std::optional(Press{*effort}) : std::nullopt;
           })
      .def("set_grab",
           [](Intents& intents, bool right, const std::optional<Target>& t) {
             intents.grab[right ? kRight : kLeft] = t;
           })
      .def("set_drop", [](Intents& intents, bool right,
                          bool drop) { intents.drop[right ? kRight : kLeft] = drop; })
      .def("set_evade",
           [](Intents& intents, const std::optional<Vec3>& direction) {
             intents.evade = direction ? std::optional(Evade{*direction}) : std::nullopt;
           })
      .def("set_roll",
           [](Intents& intents, const std::optional<Vec2>& direction) {
             intents.roll = direction ? std::optional(Roll{*direction}) : std::nullopt;
           })
      .def("set_fight",
           [](Intents& intents, std::optional<int> opponent) {
             if (intents.fight && !opponent) intents.attack.reset();
             intents.fight = opponent ? std::optional(Fight{*opponent}) : std::nullopt;
           })
      .def("set_assist",
           [](Intents& intents, const std::optional<std::array<bool, 6>>& x) {
             intents.assist = x ? std::optional(std::make_from_tuple<Assist>(*x)) : std::nullopt;
           })
      .def("set_fly",
           [](Intents& intents, const std::optional<std::array<double, 3>>& x) {
             intents.fly = x ? std::optional(std::make_from_tuple<Fly>(*x)) : std::nullopt;
           })
      .def("set_limp", [](Intents& intents, bool limp) { intents.limp = limp; });
}

}  // namespace thew
