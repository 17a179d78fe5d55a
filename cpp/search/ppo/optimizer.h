// Gradient descent on a network: Adam, on inputs that are whitened layer by layer.
#pragma once

#include <span>
#include <vector>

#include "planning/network.h"
#include "search/rng.h"

namespace thew::search {

/// @param sizes Of each half of the inputs, and of each layer. @param last Scales the last weights.
planning::Network RandomNetwork(std::span<const int> sizes, double last, Rng& rng);

/// The running means of Kingma and Ba's Adam.
struct Adam {
  /// Turns a gradient into a step of about unit size.
  void Normalise(planning::Rows& gradient);

  planning::Rows mean;
  planning::Rows square;
};

/// A network's weights, as the backward pass needs them.
using Transposed = std::vector<planning::Halves>;
void Transpose(const planning::Network& network, Transposed& transposed);

/// That of a loss by each layer's weights and bias, over some cases.
struct Gradient {
  /// @param values As `Forward` left them. @param by_outputs The loss' gradient.
  /// @param adds To that of earlier cases.
  void Find(const Transposed& transposed, const std::vector<planning::Halves>& values,
            const planning::Halves& by_outputs, bool adds);

  std::vector<planning::Network::Layer> layers;

 private:
  std::vector<planning::Halves> by_inputs_;
};

/// The observations are much correlated, and plain descent would crawl along the valleys of that.
class Optimizer {
 public:
  explicit Optimizer(const planning::Network& network) : layers_(network.layers.size()) {}

  /// Has later steps treat a layer's inputs as centred and uncorrelated.
  void Whiten(int layer, const planning::Halves& inputs);
  /// One step of one layer, down the sum of these.
  void Descend(int layer, std::span<const Gradient> parts, float rate, planning::Network& network);

 private:
  struct Layer {
    Eigen::RowVectorXf mean;
    planning::Halves covariances;
    planning::Halves whiteners;
    std::array<Adam, 2> weights;
    Adam bias;
  };

  std::vector<Layer> layers_;
};

}  // namespace thew::search
