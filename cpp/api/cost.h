// Writing a cost in C++, for `Pursue`. `docs/skills.md` is the manual, and the names are Python's.
#pragma once

#include "thew/thew.h"

#pragma GCC visibility push(default)

namespace thew::game {

class Body;

/// A number in a cost. Arithmetic on it is recorded, to be run later. A condition is 1 or 0.
class Quantity {
 public:
  Quantity(double plain = 0.0) : plain_(plain) {}  // NOLINT(google-explicit-constructor)

  /// @param operation "add", "subtract", "multiply", "divide", "min", "max", "less", "select",
  ///   "sqrt", "sin", "cos", "atan2", "exp" or "log". One of its operands must be of a body.
  static Quantity Of(std::string_view operation, std::initializer_list<Quantity> operands);

  friend Quantity operator+(const Quantity& a, const Quantity& b) { return Of("add", {a, b}); }
  friend Quantity operator-(const Quantity& a, const Quantity& b) { return Of("subtract", {a, b}); }
  friend Quantity operator*(const Quantity& a, const Quantity& b) { return Of("multiply", {a, b}); }
  friend Quantity operator/(const Quantity& a, const Quantity& b) { return Of("divide", {a, b}); }
  friend Quantity operator<(const Quantity& a, const Quantity& b) { return Of("less", {a, b}); }
  friend Quantity operator>(const Quantity& a, const Quantity& b) { return Of("less", {b, a}); }
  friend Quantity operator&(const Quantity& a, const Quantity& b) { return Of("min", {a, b}); }
  friend Quantity operator|(const Quantity& a, const Quantity& b) { return Of("max", {a, b}); }
  friend Quantity operator-(const Quantity& a) { return 0.0 - a; }

 private:
  friend class Body;
  std::shared_ptr<void> builder_;
  int node_ = 0;
  double plain_ = 0.0;
};

inline Quantity Minimum(const Quantity& a, const Quantity& b) {
  return Quantity::Of("min", {a, b});
}
inline Quantity Maximum(const Quantity& a, const Quantity& b) {
  return Quantity::Of("max", {a, b});
}
/// From 0 at `start` to 1 at `end`.
inline Quantity Ramped(const Quantity& a, double start, double end) {
  return Minimum(Maximum((a - start) / (end - start), 0.0), 1.0);
}

using Quantities = std::vector<Quantity>;

/// The body that a cost is about. Places are from the ground under the pelvis as the move begins,
/// with x along its heading and z up.
class Body {
 public:
  Body();

  /// One to three numbers, such as `Read("position", "hand_r")` or `Read("time")`. An axis is "x",
  /// "y" or "z".
  [[nodiscard]] Quantities Read(std::string_view quantity, std::string_view part = {}) const;
  [[nodiscard]] Quantities Target(const Vec3& low, const Vec3& high) const;
  [[nodiscard]] Quantity Amount(double low, double high) const;
  [[nodiscard]] Quantity Most(const Quantity& value) const;
  [[nodiscard]] Quantity Total(const Quantity& rate) const;

  /// Adds `weight` times the sum of the squares to the term of this name.
  void Want(std::string_view name, const Quantities& values, double weight = 1.0);
  void Stand(const Quantity& share = 1.0);
  void Done(const Quantity& condition);
  void Failed(const Quantity& condition);

  /// All that has been said of it.
  [[nodiscard]] Skill Cost(const std::string& name, bool manners = true) const;

 private:
  friend class Quantity;
  static int NodeOf(const std::shared_ptr<void>& builder, const Quantity& quantity);
  static Quantity At(const std::shared_ptr<void>& builder, int node);

  std::shared_ptr<void> builder_;
};

}  // namespace thew::game

#pragma GCC visibility pop
