#include "control/solve/tree_qp.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace thew::control {
namespace {

constexpr int kMostIterations = 200;
constexpr double kTolerance = 1e-7;
/// Relative softness that keeps the active set solvable when its rows are dependent.
constexpr double kRegularisation = 1e-11;

}  // namespace

TreeQp::TreeQp(std::span<const int> parents, int row_count)
    : starts_{0}, rows_(row_count), is_active_(row_count) {
  const auto size = static_cast<int>(parents.size());
  for (int i = 0; i < size; ++i) {
    const int parent = parents[i];
    for (int k = 0; parent >= 0 && k <= Depth(parent); ++k) {
      const int ancestor = lineages_[starts_[parent] + k];
      lineages_.push_back(ancestor);
    }
    lineages_.push_back(i);
    starts_.push_back(static_cast<int>(lineages_.size()));
  }
  hessian_.resize(lineages_.size());
  gradient_.setZero(size);
  solution_.setZero(size);
  coefficients_.setZero(row_count, size);

  const int most_active = std::min(row_count, 2 * size);
  active_.resize(most_active);
  whitened_.setZero(most_active, size);
  gram_.setZero(most_active, most_active);
  cholesky_.setZero(most_active, most_active);
  trial_.setZero(most_active);
}

void TreeQp::ClearRows() {
  for (Row& row : rows_) row.count = 0;
}

bool TreeQp::Solve(int size, Vector& sides) {
  size_ = size;
  Factor();
  Whiten(gradient_.data(), size_);

  active_count_ = 0;
  factored_ = 0;
  std::ranges::fill(is_active_, 0);
  const auto row_count = static_cast<int>(rows_.size());
  for (int i = 0; i < row_count; ++i) {
    if (rows_[i].count > 0 && rows_[i].lower == rows_[i].upper) Activate(i, 0.0);
  }
  for (int i = 0; i < row_count; ++i) {
    if (sides[i] == 0.0 || rows_[i].count == 0 || is_active_[i] != 0) continue;
    const double side = sides[i] > 0.0 ? 1.0 : -1.0;
    if (std::isfinite(side > 0.0 ? rows_[i].upper : rows_[i].lower)) Activate(i, side);
  }

  bool converged = false;
  solution_.setZero();
  for (iterations_ = 0; iterations_ < kMostIterations && !converged; ++iterations_) {
    SolveMultipliers();
    if (!StepMultipliers()) continue;
    solution_.head(size_) = gradient_.head(size_);
    for (int slot = 0; slot < active_count_; ++slot) {
      solution_.head(size_) -=
          active_[slot].multiplier * whitened_.row(slot).head(size_).transpose();
    }
    Colour(solution_);
    converged = !ActivateWorstRow();
  }
  sides.setZero();
  for (const Active& active : std::span(active_).first(active_count_))
    sides[active.row] = active.side;
  return converged;
}

double TreeQp::Dot(int row, const Vector& x) const {
  const Row& r = rows_[row];
  return coefficients_.row(row).segment(r.first, r.count).dot(x.segment(r.first, r.count));
}

// An ancestor's lineage is a prefix of its descendant's, so each update runs over adjacent numbers.
void TreeQp::Factor() {
  for (int k = size_ - 1; k >= 0; --k) {
    double* row = &hessian_[starts_[k]];
    const int* lineage = &lineages_[starts_[k]];
    const int depth = Depth(k);
    const double inverse = 1.0 / row[depth];
    for (int j = depth - 1; j >= 0; --j) {
      const double ratio = row[j] * inverse;
      double* __restrict ancestor = &hessian_[starts_[lineage[j]]];
      for (int i = 0; i <= j; ++i) ancestor[i] -= ratio * row[i];
      row[j] = ratio;
    }
    row[depth] = std::sqrt(inverse);
  }
}

/// v becomes D^-1/2 L^-T v. It is zero from `end` on.
void TreeQp::Whiten(double* v, int end) const {
  for (int k = end - 1; k >= 0; --k) {
    const double value = v[k];
    if (value == 0.0) continue;
    const int last = starts_[k + 1] - 1;
    for (int i = starts_[k]; i < last; ++i) v[lineages_[i]] -= hessian_[i] * value;
    v[k] = value * hessian_[last];
  }
}

/// v becomes L^-1 D^-1/2 v.
void TreeQp::Colour(Vector& v) const {
  for (int k = 0; k < size_; ++k) {
    const int last = starts_[k + 1] - 1;
    double value = v[k] * hessian_[last];
    for (int i = starts_[k]; i < last; ++i) value -= hessian_[i] * v[lineages_[i]];
    v[k] = value;
  }
}

void TreeQp::Activate(int row, double side) {
  const int slot = active_count_;
  if (slot == whitened_.rows()) return;
  const Row& r = rows_[row];
  auto whitened = whitened_.row(slot).head(size_);
  whitened.setZero();
  whitened.segment(r.first, r.count) = coefficients_.row(row).segment(r.first, r.count);
  Whiten(whitened.data(), r.first + r.count);
  for (int other = 0; other <= slot; ++other) {
    gram_(slot, other) = gram_(other, slot) = whitened.dot(whitened_.row(other).head(size_));
  }
  gram_(slot, slot) += r.compliance + kRegularisation * gram_(slot, slot);
  const double bound = side > 0.0 ? r.upper : r.lower;
  active_[active_count_++] = {
      .row = row, .side = side, .excess = whitened.dot(gradient_.head(size_)) - bound};
  is_active_[row] = 1;
}

void TreeQp::Deactivate(int slot) {
  const int count = active_count_;
  is_active_[active_[slot].row] = 0;
  active_[slot] = active_[--active_count_];
  whitened_.row(slot) = whitened_.row(count - 1);
  gram_.row(slot).head(count) = gram_.row(count - 1).head(count);
  gram_.col(slot).head(count) = gram_.col(count - 1).head(count);
  factored_ = std::min(factored_, slot);
}

/// The multipliers that hold every active row at its bound, whatever their signs, into `trial_`.
void TreeQp::SolveMultipliers() {
  const int count = active_count_;
  for (; factored_ < count; ++factored_) {
    const int i = factored_;
    for (int j = 0; j <= i; ++j) {
      const double rest = gram_(i, j) - cholesky_.row(i).head(j).dot(cholesky_.row(j).head(j));
      cholesky_(i, j) = j < i ? rest * cholesky_(j, j)
                              : 1.0 / std::sqrt(std::max(rest, kRegularisation * gram_(i, i)));
    }
  }
  for (int i = 0; i < count; ++i) {
    trial_[i] =
        (active_[i].excess - cholesky_.row(i).head(i).dot(trial_.head(i))) * cholesky_(i, i);
  }
  for (int i = count - 1; i >= 0; --i) {
    trial_[i] *= cholesky_(i, i);
    trial_.head(i) -= trial_[i] * cholesky_.row(i).head(i).transpose();
  }
}

/// Moves the multipliers towards `trial_`. If one would change sign on the way, stops there,
/// releases its row and returns false.
bool TreeQp::StepMultipliers() {
  double share = 1.0;
  int blocking = -1;
  for (int slot = 0; slot < active_count_; ++slot) {
    const Active& active = active_[slot];
    if (active.side * trial_[slot] >= 0.0) continue;
    const double reached = active.multiplier / (active.multiplier - trial_[slot]);
    if (reached <= share) {
      share = reached;
      blocking = slot;
    }
  }
  for (int slot = 0; slot < active_count_; ++slot) {
    active_[slot].multiplier += share * (trial_[slot] - active_[slot].multiplier);
  }
  if (blocking >= 0) Deactivate(blocking);
  return blocking < 0;
}

/// @returns whether any row was violated.
bool TreeQp::ActivateWorstRow() {
  double worst = kTolerance;
  int worst_row = -1;
  double worst_side = 0.0;
  for (int i = 0; i < std::ssize(rows_); ++i) {
    if (rows_[i].count == 0 || is_active_[i] != 0) continue;
    const double value = Dot(i, solution_);
    const double over = value - rows_[i].upper;
    const double under = rows_[i].lower - value;
    if (std::max(over, under) > worst) {
      worst = std::max(over, under);
      worst_row = i;
      worst_side = over > under ? 1.0 : -1.0;
    }
  }
  if (worst_row >= 0) Activate(worst_row, worst_side);
  return worst_row >= 0;
}

}  // namespace thew::control
