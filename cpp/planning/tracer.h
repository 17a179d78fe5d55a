// The quantities of a body, as values whose arithmetic is recorded in a formula.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "planning/formula.h"

namespace thew::planning {

/// A number in each lane, or a plain one that has not met a formula yet.
class Value {
 public:
  Value(double plain = 0.0) : plain_(plain) {}  // NOLINT(google-explicit-constructor)
  Value(Formula& formula, Node node) : formula_(&formula), node_(node) {}

  [[nodiscard]] Node In(Formula& formula) const {
    return formula_ != nullptr ? node_ : formula.Constant(plain_);
  }
  /// @pre One of them is of a formula.
  static Value Of(Operation operation, const Value& first, const Value& second = {},
                  const Value& third = {});

 private:
  Formula* formula_ = nullptr;
  Node node_;
  double plain_ = 0.0;
};

inline Value operator+(const Value& a, const Value& b) { return Value::Of(Operation::kAdd, a, b); }
inline Value operator-(const Value& a, const Value& b) {
  return Value::Of(Operation::kSubtract, a, b);
}
inline Value operator*(const Value& a, const Value& b) {
  return Value::Of(Operation::kMultiply, a, b);
}
inline Value operator/(const Value& a, const Value& b) {
  return Value::Of(Operation::kDivide, a, b);
}
inline Value operator-(const Value& a) { return 0.0 - a; }
inline Value AtMost(const Value& a, const Value& b) { return Value::Of(Operation::kMin, a, b); }
inline Value AtLeast(const Value& a, const Value& b) { return Value::Of(Operation::kMax, a, b); }
inline Value Root(const Value& a) { return Value::Of(Operation::kSqrt, a); }
inline Value Squared(const Value& a) { return a * a; }
/// From 0 at `start` to 1 at `end`.
inline Value Ramp(const Value& a, double start, double end) {
  return AtMost(AtLeast((a - start) * (1.0 / (end - start)), 0.0), 1.0);
}

using Value3 = std::array<Value, 3>;

inline Value3 operator+(const Value3& a, const Value3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Value3 operator-(const Value3& a, const Value3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Value3 operator*(const Value& s, const Value3& a) { return {s * a[0], s * a[1], s * a[2]}; }
inline Value Dot(const Value3& a, const Value3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Value3 Cross(const Value3& a, const Value3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Places and directions are in the frame where the body began: from the ground under its pelvis,
/// with x along its heading and z up. Names are checked when the formula is bound to a body.
class Tracer {
 public:
  explicit Tracer(Formula& formula) : formula_(&formula) {}

  /// Any number of a world. `program.cpp` lists them.
  [[nodiscard]] Value Read(std::string_view quantity, std::string_view part = {},
                           int component = 0) const;
  /// In the axes of the planning model, which are the real world's.
  [[nodiscard]] Value3 ReadVector(std::string_view quantity, std::string_view part = {},
                                  int first = 0) const;

  /// Of a segment's centre of mass.
  [[nodiscard]] Value3 Position(std::string_view segment) const;
  [[nodiscard]] Value3 Velocity(std::string_view segment) const;
  /// Of the joint between a segment and its parent.
  [[nodiscard]] Value3 Pivot(std::string_view segment) const;
  /// @param which 0, 1 or 2, for its own x, y or z.
  [[nodiscard]] Value3 Axis(std::string_view segment, int which) const;
  [[nodiscard]] Value3 Spin(std::string_view segment) const;
  /// Of its centre of mass over the ground under it, m.
  [[nodiscard]] Value Height(std::string_view segment) const;
  /// From the ground, in body weights.
  [[nodiscard]] Value Load(std::string_view segment) const;
  [[nodiscard]] Value3 Com() const;
  [[nodiscard]] Value3 ComVelocity() const;
  /// About the centre of mass, over the body's mass.
  [[nodiscard]] Value3 AngularMomentum() const;
  /// The muscles' net torque on a joint, as a share of their mean strength.
  [[nodiscard]] Value Exertion(std::string_view joint) const;

  /// The point of what a hand wields, or its palm.
  [[nodiscard]] Value3 Tip(int side) const;

  /// From a joint to its segment's centre of mass, in the planning model's axes.
  [[nodiscard]] Value3 Arm(std::string_view segment) const;

 private:
  [[nodiscard]] Value3 Homeward(const Value3& direction) const;
  [[nodiscard]] Value3 FromRoot(const Value3& offset) const;

  Formula* formula_;
};

}  // namespace thew::planning
