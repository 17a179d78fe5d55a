// A quadratic program whose Hessian has the sparsity of a mass matrix.
#pragma once

#include <span>
#include <vector>

#include "base/math.h"

namespace thew::control {

/// Minimises  x'Hx/2 - g'x + sum over rows of violation² / (2 compliance).
///
/// H couples a variable only with its ancestors in a forest, so it factors with no fill-in. Every
/// row is at least slightly soft, so there is always a solution. The method is a dual active set:
/// from a warm start it usually takes one or two changes. It allocates only when constructed.
class TreeQp {
 public:
  /// lower <= coefficients · x <= upper, over `count` variables from `first`.
  struct Row {
    int first = 0;
    int count = 0;  ///< Zero switches the row off.
    double lower = 0.0;
    double upper = 0.0;  ///< The same as `lower` for an equality.
    double compliance = 0.0;
  };

  /// @param parents For each variable, an earlier one or -1.
  TreeQp(std::span<const int> parents, int row_count);

  /// The variable's ancestors from the root down, then the variable itself.
  [[nodiscard]] std::span<const int> Lineage(int variable) const {
    return std::span(lineages_).subspan(starts_[variable], Depth(variable) + 1);
  }
  /// H between a variable and each of its `Lineage`. `Solve` overwrites it.
  std::span<double> Hessian(int variable) {
    return std::span(hessian_).subspan(starts_[variable], Depth(variable) + 1);
  }
  Vector& gradient() { return gradient_; }

  /// Declares a row and returns its coefficients, which the caller must fill.
  Eigen::Map<Vector> SetRow(int index, const Row& row) {
    rows_[index] = row;
    return {&coefficients_(index, row.first), row.count};
  }
  void ClearRows();

  /// @param size How many variables are in use. No row may reach beyond them.
  /// @param sides For each row: 1 at its upper bound, -1 at its lower, or 0. A guess on entry.
  /// @returns false if it ran out of iterations; `solution()` is then only near the optimum.
  /// @pre H is positive definite.
  bool Solve(int size, Vector& sides);

  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  /// Those of a row mean something only over its own variables.
  [[nodiscard]] const Matrix& coefficients() const { return coefficients_; }
  /// How many active sets the last solve tried.
  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] const Vector& solution() const { return solution_; }
  /// A row's coefficients times the solution.
  [[nodiscard]] double Value(int row) const { return Dot(row, solution_); }

 private:
  struct Active {
    int row = 0;
    double side = 0.0;    ///< The sign that its multiplier must have, or 0 for an equality.
    double excess = 0.0;  ///< Over its bound, at the unconstrained minimum.
    double multiplier = 0.0;
  };

  [[nodiscard]] int Depth(int variable) const {
    return starts_[variable + 1] - starts_[variable] - 1;
  }
  [[nodiscard]] double Dot(int row, const Vector& x) const;
  void Factor();
  void Whiten(double* v, int end) const;
  void Colour(Vector& v) const;
  void Activate(int row, double side);
  void Deactivate(int slot);
  void SolveMultipliers();
  bool StepMultipliers();
  bool ActivateWorstRow();

  std::vector<int> starts_;
  std::vector<int> lineages_;
  std::vector<double> hessian_;  ///< Then L of H = L'DL, with 1/sqrt(D) on the diagonal.
  Vector gradient_;              ///< Then whitened.
  std::vector<Row> rows_;
  Matrix coefficients_;
  int size_ = 0;
  int iterations_ = 0;

  std::vector<Active> active_;  ///< At its full size, since a copy would lose any spare capacity.
  int active_count_ = 0;
  std::vector<char> is_active_;
  Matrix whitened_;   ///< The active rows, in the space where H is the identity.
  Matrix gram_;       ///< Their inner products, with the compliances on the diagonal.
  Matrix cholesky_;   ///< Of that, with reciprocals on the diagonal.
  int factored_ = 0;  ///< How many of its rows are up to date.
  Vector trial_;
  Vector solution_;
};

/// A program and the arguments of its `Solve`, just before that call.
struct PosedQp {
  TreeQp qp;
  int size;
  Vector sides;
};

}  // namespace thew::control
