#include "search/ppo/optimizer.h"

#include <cmath>

namespace thew::search {
namespace {

using planning::Halves;
using planning::Network;
using planning::Rows;

constexpr float kDamping = 0.1F;  ///< Of the mean variance, which is added to each.

/// The inverse of the Cholesky factor, row by row.
Rows InverseRoot(const Rows& matrix) {
  const Eigen::Index size = matrix.rows();
  Rows rest = matrix;
  Rows inverse = Rows::Identity(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    const float scale = 1.0F / std::sqrt(rest(i, i));
    rest.row(i) *= scale;
    inverse.row(i) *= scale;
    for (Eigen::Index below = i + 1; below < size; ++below) {
      const float share = rest(i, below);
      rest.row(below) -= share * rest.row(i);
      inverse.row(below) -= share * inverse.row(i);
    }
  }
  return inverse;
}

}  // namespace

Network RandomNetwork(std::span<const int> sizes, double last, Rng& rng) {
  Network network;
  for (std::size_t i = 0; i + 1 < sizes.size(); ++i) {
    Network::Layer& layer =
        network.layers.emplace_back(Network::Layer{.bias = Eigen::RowVectorXf::Zero(sizes[i + 1])});
    const double scale = (i + 2 == sizes.size() ? last : 1.0) / std::sqrt(sizes[i]);
    for (Rows& weights : layer.weights) {
      weights.resize(sizes[i], sizes[i + 1]);
      for (float& weight : std::span(weights.data(), weights.size()))
        weight = static_cast<float>(scale * rng.Normal());
    }
  }
  return network;
}

void Adam::Normalise(Rows& gradient) {
  if (mean.size() == 0) {
    mean = Rows::Zero(gradient.rows(), gradient.cols());
    square = gradient.cwiseAbs2();
  }
  // Eigen's own square root is approximate, and differs between processors.
  for (Eigen::Index i = 0; i < gradient.size(); ++i) {
    float& value = gradient.data()[i];
    mean.data()[i] += 0.1F * (value - mean.data()[i]);
    square.data()[i] += 0.01F * (value * value + 1e-20F - square.data()[i]);
    value = mean.data()[i] / (std::sqrt(square.data()[i]) + 1e-8F);
  }
}

void Transpose(const Network& network, Transposed& transposed) {
  transposed.resize(network.layers.size());
  for (std::size_t i = 1; i < transposed.size(); ++i) {
    for (const int half : {0, 1}) transposed[i][half] = network.layers[i].weights[half].transpose();
  }
}

void Gradient::Find(const Transposed& transposed, const std::vector<Halves>& values,
                    const Halves& by_outputs, bool adds) {
  layers.resize(transposed.size());
  by_inputs_.resize(layers.size());
  for (std::size_t i = layers.size(); i-- > 0;) {
    const Halves& after = i + 1 == layers.size() ? by_outputs : by_inputs_[i + 1];
    if (!adds) layers[i].bias.setZero(after[0].cols());
    for (const auto& row : after[0].rowwise()) layers[i].bias += row;
    for (const int half : {0, 1}) {
      planning::MultiplyTransposed(values[i][half], after[half], layers[i].weights[half], adds);
      if (i > 0) planning::Multiply(after[half], transposed[i][half], by_inputs_[i][half]);
    }
    if (i > 0) planning::Rectify(values[i], by_inputs_[i]);
  }
}

void Optimizer::Whiten(int layer, const Halves& inputs) {
  Layer& own = layers_[layer];
  const float share = 1.0F / static_cast<float>(inputs[0].rows());
  own.mean.setZero(inputs[0].cols());
  for (const auto& row : inputs[0].rowwise()) own.mean += share * row;
  for (const int half : {0, 1}) {
    Rows centred = inputs[half];
    if (half == 0) centred.rowwise() -= own.mean;
    Rows now;
    planning::MultiplyTransposed(centred, centred, now);
    now *= share;
    Rows& covariance = own.covariances[half];
    covariance = covariance.size() == 0 ? now : Rows(0.7F * covariance + 0.3F * now);
    now = covariance;
    now.diagonal().array() += kDamping * covariance.diagonal().mean() + 1e-6F;
    own.whiteners[half] = InverseRoot(now);
  }
}

void Optimizer::Descend(int layer, std::span<const Gradient> parts, float rate, Network& network) {
  Layer& own = layers_[layer];
  Network::Layer sum = parts.front().layers[layer];
  for (const Gradient& part : parts.subspan(1)) {
    sum.bias += part.layers[layer].bias;
    for (const int half : {0, 1}) sum.weights[half] += part.layers[layer].weights[half];
  }
  for (Eigen::Index i = 0; i < own.mean.size(); ++i)
    sum.weights[0].row(i) -= own.mean[i] * sum.bias;

  Network::Layer& changed = network.layers[layer];
  Rows white;
  for (const int half : {0, 1}) {
    planning::Multiply(own.whiteners[half], sum.weights[half], white);
    own.weights[half].Normalise(white);
    planning::MultiplyTransposed(own.whiteners[half], white, sum.weights[half]);
    changed.weights[half] -= rate * sum.weights[half];
  }
  Rows bias = sum.bias;
  own.bias.Normalise(bias);
  for (Eigen::Index i = 0; i < own.mean.size(); ++i) bias -= own.mean[i] * sum.weights[0].row(i);
  changed.bias -= rate * bias;
}

}  // namespace thew::search
