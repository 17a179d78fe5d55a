// A small neural network that a mirror cannot change.
//
// Each layer has a half of its units that a mirror keeps and a half that it negates, which halves
// the weights. The sum and the difference of two such units are a left and a right one, and it is
// those that are rectified.
#pragma once

#include <array>
#include <vector>

#include "base/math.h"
#include "planning/kernel.h"

namespace thew::planning {

using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Halves = std::array<Rows, 2>;

/// Rounded up to what `Multiply` needs of a width.
constexpr int Padded(int size) {
  return (size + Product::kColumnStep - 1) / Product::kColumnStep * Product::kColumnStep;
}

// With the same bits on every processor. Each sizes its result, and so allocates only at first.
void Multiply(const Rows& left, const Rows& right, Rows& result);
/// leftᵀ · right. @param adds To what the result holds.
void MultiplyTransposed(const Rows& left, const Rows& right, Rows& result, bool adds = false);

struct Network {
  static constexpr int kWidest = 512;
  /// The halves of one case.
  using Case = std::array<std::array<float, kWidest>, 2>;

  struct Layer {
    Halves weights;
    Eigen::RowVectorXf bias;  ///< Only the half that a mirror keeps has one.
  };

  /// @param values Its first holds the inputs, with a row for each case. Each layer's outputs
  ///   follow.
  void Forward(std::vector<Halves>& values) const;
  /// The same in place, for one case, with no allocation. It is not fused, so that a tick is quick
  /// on any processor.
  void Forward(Case& values) const;
  /// Room for `Forward`, with inputs of zero.
  [[nodiscard]] std::vector<Halves> MakeValues(int cases) const;

  std::vector<Layer> layers;
};

/// Rectifies where `gate` is a layer's output. With the values as their own gate that is the
/// forward pass, and with gradients it is the backward one.
void Rectify(const Halves& gate, Halves& values);

}  // namespace thew::planning
