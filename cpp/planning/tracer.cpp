#include "planning/tracer.h"

#include "base/errors.h"
#include "base/math.h"

namespace thew::planning {

Value Value::Of(Operation operation, const Value& first, const Value& second, const Value& third) {
  Formula* formula = first.formula_;
  for (const Value* other : {&second, &third}) {
    Require(formula == nullptr || other->formula_ == nullptr || formula == other->formula_,
            "a value of another cost cannot be used in this one");
    if (formula == nullptr) formula = other->formula_;
  }
  Require(formula != nullptr, NameOf(operation), " needs a value of a cost");
  // They are named one by one, because the order in which arguments are evaluated is not fixed.
  const Node a = first.In(*formula);
  const Node b = second.In(*formula);
  const Node c = third.In(*formula);
  return {*formula, formula->Apply(operation, a, b, c)};
}

Value Tracer::Read(std::string_view quantity, std::string_view part, int component) const {
  return {*formula_, formula_->Load(Text(quantity, "/", part, "/", component))};
}

Value3 Tracer::ReadVector(std::string_view quantity, std::string_view part, int first) const {
  return {Read(quantity, part, first), Read(quantity, part, first + 1),
          Read(quantity, part, first + 2)};
}

Value3 Tracer::Homeward(const Value3& v) const {
  const Value cosine = Read("home_heading", {}, 0);
  const Value sine = Read("home_heading", {}, 1);
  return {cosine * v[0] + sine * v[1], cosine * v[1] - sine * v[0], v[2]};
}

Value3 Tracer::FromRoot(const Value3& offset) const {
  return Homeward(ReadVector("place") - ReadVector("home") + offset);
}

Value3 Tracer::Arm(std::string_view segment) const {
  const Value3 local = ReadVector("centre", segment);
  return local[0] * ReadVector("axes", segment, 0) + local[1] * ReadVector("axes", segment, 3) +
         local[2] * ReadVector("axes", segment, 6);
}

Value3 Tracer::Position(std::string_view segment) const {
  return FromRoot(ReadVector("origin", segment) + Arm(segment));
}
Value3 Tracer::Velocity(std::string_view segment) const {
  return Homeward(ReadVector("velocity", segment) +
                  Cross(ReadVector("spin", segment), Arm(segment)));
}
Value3 Tracer::Pivot(std::string_view segment) const {
  return FromRoot(ReadVector("origin", segment));
}
Value3 Tracer::Axis(std::string_view segment, int which) const {
  return Homeward(ReadVector("axes", segment, 3 * which));
}
Value3 Tracer::Spin(std::string_view segment) const {
  return Homeward(ReadVector("spin", segment));
}
Value Tracer::Height(std::string_view segment) const {
  return Read("clearance", segment) + Arm(segment)[2];
}
Value Tracer::Load(std::string_view segment) const {
  return Read("load", segment) / (kEarthGravity * Read("mass"));
}
Value3 Tracer::Com() const { return FromRoot(ReadVector("com")); }
Value3 Tracer::ComVelocity() const { return Homeward(ReadVector("com_velocity")); }
Value3 Tracer::AngularMomentum() const {
  return Homeward(1.0 / Read("mass") * ReadVector("momentum"));
}

Value Tracer::Exertion(std::string_view joint) const {
  return 2.0 * Read("torque", joint) /
         AtLeast(Read("max_torque", joint, 0) + Read("max_torque", joint, 1), 1e-3);
}

Value3 Tracer::Tip(int side) const {
  const std::string_view hand = side == kLeft ? "hand_l" : "hand_r";
  const Value3 local = ReadVector("tips", {}, 3 * side);
  return Pivot(hand) + local[0] * Axis(hand, 0) + local[1] * Axis(hand, 1) +
         local[2] * Axis(hand, 2);
}

}  // namespace thew::planning
