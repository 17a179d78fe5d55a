#include "planning/network.h"

namespace thew::planning {
namespace {

void MultiplyStrided(const Rows& left, bool transposed, const Rows& right, Rows& result) {
  const auto width = static_cast<int>(left.cols());
  result.resize(transposed ? left.cols() : left.rows(), right.cols());
  Kernels().back().multiply({.left = left.data(), .row_stride = transposed ? 1 : width, .column_stride = transposed ? width : 1,
                             .right = right.data(), .result = result.data(), .rows = static_cast<int>(result.rows()),
                             .inner = static_cast<int>(right.rows()), .columns = static_cast<int>(right.cols())});
}

}  // namespace

void Multiply(const Rows& left, const Rows& right, Rows& result) { MultiplyStrided(left, false, right, result); }
void MultiplyTransposed(const Rows& left, const Rows& right, Rows& result) { MultiplyStrided(left, true, right, result); }

void Rectify(const Halves& gate, Halves& values) {
  const float* gate_even = gate[0].data();
  const float* gate_odd = gate[1].data();
  float* even = values[0].data();
  float* odd = values[1].data();
  const Eigen::Index size = values[0].size();
#pragma GCC ivdep
  for (Eigen::Index i = 0; i < size; ++i) {
    const float left = (even[i] + odd[i]) * (gate_even[i] + gate_odd[i] > 0.0F ? 0.5F : 0.0F);
    const float right = (even[i] - odd[i]) * (gate_even[i] - gate_odd[i] > 0.0F ? 0.5F : 0.0F);
    even[i] = left + right;
    odd[i] = left - right;
  }
}

void Network::Forward(std::vector<Halves>& values) const {
  for (std::size_t i = 0; i < layers.size(); ++i) {
    Halves& outputs = values[i + 1];
    for (const int half : {0, 1}) Multiply(values[i][half], layers[i].weights[half], outputs[half]);
    outputs[0].rowwise() += layers[i].bias;
    if (i + 1 < layers.size()) Rectify(outputs, outputs);
  }
}

std::vector<Halves> Network::MakeValues(int cases) const {
  std::vector<Halves> values{{Rows::Zero(cases, layers[0].weights[0].rows()), Rows::Zero(cases, layers[0].weights[1].rows())}};
  for (const Layer& layer : layers) values.push_back({Rows::Zero(cases, layer.bias.size()), Rows::Zero(cases, layer.bias.size())});
  return values;
}

}  // namespace thew::planning
