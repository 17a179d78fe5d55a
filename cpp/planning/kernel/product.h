// The arithmetic of a network. Each sum is taken in order, so every width gives the same bits.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "planning/kernel.h"
#include "planning/kernel/lanes.h"

namespace thew::planning::THEW_WIDTH {

inline constexpr int kInnerStep = 128;  ///< So that a part of `right` stays in the nearest cache.

/// The part of `right` that a tile needs.
struct Panel {
  const float* corner;
  std::ptrdiff_t row_stride;
};

/// Some rows and some steps of columns, over a part of the inner dimension. They stay in registers.
template <bool kIsFused, int kRows, int kSteps>
THEW_INLINE void MultiplyTile(const Product& product, Panel panel, std::ptrdiff_t row, int column,
                              std::ptrdiff_t first, int last) {
  constexpr int kVectors = kSteps * Product::kColumnStep / kWidth;
  const std::ptrdiff_t columns = product.columns;
  float* const corner = product.result + row * columns + column;
  const auto result = [=](int r, int v) {
    return corner + r * columns + std::ptrdiff_t{v} * kWidth;
  };
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a template drops the vector's size.
  Floats sums[kRows][kVectors];
#pragma GCC unroll 32
  for (int i = 0; i < kRows * kVectors; ++i) {
    const int r = i / kVectors;
    const int v = i % kVectors;
    sums[r][v] = first > 0 || product.adds ? Load(result(r, v)) : Floats{};
  }
  const float* left = product.left + row * product.row_stride + first * product.column_stride;
  const float* right = panel.corner;
  for (auto k = first; k < last; ++k, left += product.column_stride, right += panel.row_stride) {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) {
      const Floats factor = Load(right + std::ptrdiff_t{v} * kWidth);
#pragma GCC unroll 4
      for (int r = 0; r < kRows; ++r) {
        const Floats weight = left[std::ptrdiff_t{r} * product.row_stride] - Floats{};
        sums[r][v] = kIsFused ? Fused(weight, factor, sums[r][v]) : sums[r][v] + weight * factor;
      }
    }
  }
#pragma GCC unroll 32
  for (int i = 0; i < kRows * kVectors; ++i)
    Store(sums[i / kVectors][i % kVectors], result(i / kVectors, i % kVectors));
}

/// As many columns from this one as make whole tiles. @returns the next.
template <bool kIsFused, int kSteps>
THEW_INLINE int MultiplyColumns(const Product& product, int column, int first, int last) {
  constexpr int kRows = 4;
  constexpr int kColumns = kSteps * Product::kColumnStep;
  // Fused arithmetic would wait for loads that straddle two lines of the cache.
  alignas(64) std::array<float, kIsFused ? kInnerStep * kColumns : 1> aligned;
  for (; column + kColumns <= product.columns; column += kColumns) {
    const std::ptrdiff_t stride = product.columns;
    Panel panel{product.right + first * stride + column, stride};
    if constexpr (kIsFused) {
      for (std::ptrdiff_t k = 0; k < last - first; ++k) {
        for (std::ptrdiff_t c = 0; c < kColumns; c += kWidth)
          Store(Load(panel.corner + k * stride + c), &aligned[k * kColumns + c]);
      }
      panel = {aligned.data(), kColumns};
    }
    int row = 0;
    for (; row + kRows <= product.rows; row += kRows)
      MultiplyTile<kIsFused, kRows, kSteps>(product, panel, row, column, first, last);
    for (; row < product.rows; ++row)
      MultiplyTile<kIsFused, 1, kSteps>(product, panel, row, column, first, last);
  }
  return column;
}

template <bool kIsFused>
void MultiplyInParts(const Product& product) {
  constexpr int kWideTile = kWidth == 16 ? 5 : 1;  // Only that width has the registers.
  for (int first = 0; first < product.inner; first += kInnerStep) {
    const int last = std::min(first + kInnerStep, product.inner);
    int column = MultiplyColumns<kIsFused, kWideTile>(product, 0, first, last);
    if constexpr (kWidth == 16) column = MultiplyColumns<kIsFused, 2>(product, column, first, last);
    MultiplyColumns<kIsFused, 1>(product, column, first, last);
  }
}

inline void Multiply(const Product& product) {
  product.is_fused ? MultiplyInParts<true>(product) : MultiplyInParts<false>(product);
}

inline void Rectify(const Gating& gating) {
  for (std::ptrdiff_t i = 0; i < gating.size; i += kWidth) {
    const auto load = [i](const float* numbers) { return Real(Load(numbers + i)); };
    const Real gate_even = load(gating.gate[0]);
    const Real gate_odd = load(gating.gate[1]);
    const Real even = load(gating.values[0]);
    const Real odd = load(gating.values[1]);
    const Real left = Select(gate_even + gate_odd > 0.0, 0.5 * (even + odd), 0.0);
    const Real right = Select(gate_even - gate_odd > 0.0, 0.5 * (even - odd), 0.0);
    Store((left + right).lanes, gating.values[0] + i);
    Store((left - right).lanes, gating.values[1] + i);
  }
}

}  // namespace thew::planning::THEW_WIDTH
