#include "sim/sampling.h"

#include <algorithm>
#include <cmath>

#include "base/math.h"

namespace thew::sim {
namespace {

Eigen::Map<Matrix> Of(const Sampling::Part& part, std::span<double> frame) {
  return {frame.data() + part.offset, part.rows, part.columns};
}

Eigen::Map<const Matrix> Of(const Sampling::Part& part, std::span<const double> frame) {
  return {frame.data() + part.offset, part.rows, part.columns};
}

double Folded(Sample sample, double sum, double value, double share) {
  if (sample == Sample::kMean) return sum + share * value;
  if (sample == Sample::kWorst) return std::max(sum, value);
  return std::isnan(sum) || (value != 0.0 && !std::isnan(value)) ? value : sum;
}

}  // namespace

void Sampling::Add(Part part) {
  part.offset = size_;
  size_ += part.rows * part.columns;
  parts_.push_back(part);
}

void Sampling::Fold(std::span<const double> tick, double share, double ticks,
                    std::span<double> sums) const {
  // Points come first, while the sums of their forces are of the earlier ticks alone.
  for (const Part& part : parts_) {
    for (int row = 0; part.sample == Sample::kPoint && row < part.rows; ++row) {
      const auto size_of = [&](const auto& forces) {
        return forces.rows() == part.rows ? forces.row(row).norm() : forces.norm();
      };
      auto mean = Of(part, sums).row(row);
      const auto point = Of(part, tick).row(row);
      if (ticks == 0.0 || mean.hasNaN()) {
        mean = point;
      } else if (const double weight = share * size_of(Of(parts_[part.force], tick));
                 weight > 0.0 && !point.hasNaN()) {
        mean += weight / (weight + size_of(Of(parts_[part.force], sums))) * (point - mean);
      }
    }
  }
  for (const Part& part : parts_) {
    if (!IsOfInterval(part.sample) || part.sample == Sample::kPoint) continue;
    const double first = part.sample == Sample::kMean ? share : 1.0;
    for (int i = part.offset; i < part.offset + part.rows * part.columns; ++i)
      sums[i] = ticks == 0.0 ? first * tick[i] : Folded(part.sample, sums[i], tick[i], share);
  }
}

void Sampling::Interpolate(std::span<const double> before, double share,
                           std::span<double> frame) const {
  Align(before, frame);
  for (const Part& part : parts_) {
    if (part.sample > Sample::kTurn) continue;
    for (int i = part.offset; i < part.offset + part.rows * part.columns; ++i) {
      if (!std::isnan(before[i])) frame[i] = before[i] + share * (frame[i] - before[i]);
    }
    for (int row = 0; part.sample == Sample::kTurn && row < part.rows; ++row)
      Of(part, frame).row(row).tail<4>().normalize();
  }
}

void Sampling::Finish(std::span<const double> sums, double ticks, std::span<double> frame) const {
  for (const Part& part : parts_) {
    if (IsOfInterval(part.sample))
      Of(part, frame) = Of(part, sums) / (part.sample == Sample::kMean ? ticks : 1.0);
  }
}

void Sampling::Align(std::span<const double> before, std::span<double> frame) const {
  for (const Part& part : parts_) {
    for (int row = 0; part.sample == Sample::kTurn && row < part.rows; ++row) {
      auto turn = Of(part, frame).row(row).tail<4>();
      if (turn.dot(Of(part, before).row(row).tail<4>()) < 0.0) turn = -turn;
    }
  }
}

}  // namespace thew::sim
