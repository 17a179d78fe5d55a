#include "planning/network.h"

namespace thew::planning {
namespace {

void MultiplyStrided(const Rows& left, bool transposed, const Rows& right, Rows& result,
                     bool adds) {
  const auto width = static_cast<int>(left.cols());
  result.resize(transposed ? left.cols() : left.rows(), right.cols());
  Kernels().back().multiply({.left = left.data(),
                             .row_stride = transposed ? 1 : width,
                             .column_stride = transposed ? width : 1,
                             .right = right.data(),
                             .result = result.data(),
                             .rows = static_cast<int>(result.rows()),
                             .inner = static_cast<int>(right.rows()),
                             .columns = static_cast<int>(right.cols()),
                             .is_fused = true,
                             .adds = adds});
}

}  // namespace

void Multiply(const Rows& left, const Rows& right, Rows& result) {
  MultiplyStrided(left, false, right, result, false);
}
void MultiplyTransposed(const Rows& left, const Rows& right, Rows& result, bool adds) {
  MultiplyStrided(left, true, right, result, adds);
}

void Rectify(const Halves& gate, Halves& values) {
  Kernels().back().rectify(
      {{gate[0].data(), gate[1].data()}, {values[0].data(), values[1].data()}, values[0].size()});
}

void Network::Forward(Case& values) const {
  const Kernel& kernel = Kernels().back();
  for (const Layer& layer : layers) {
    const Case inputs = values;
    const auto size = static_cast<int>(layer.bias.size());
    for (const int half : {0, 1}) {
      kernel.multiply({.left = inputs[half].data(),
                       .right = layer.weights[half].data(),
                       .result = values[half].data(),
                       .rows = 1,
                       .inner = static_cast<int>(layer.weights[half].rows()),
                       .columns = size});
    }
    Eigen::RowVectorXf::Map(values[0].data(), size) += layer.bias;
    if (&layer != &layers.back())
      kernel.rectify(
          {{values[0].data(), values[1].data()}, {values[0].data(), values[1].data()}, size});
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
  std::vector<Halves> values{{Rows::Zero(cases, layers[0].weights[0].rows()),
                              Rows::Zero(cases, layers[0].weights[1].rows())}};
  for (const Layer& layer : layers)
    values.push_back({Rows::Zero(cases, layer.bias.size()), Rows::Zero(cases, layer.bias.size())});
  return values;
}

}  // namespace thew::planning
