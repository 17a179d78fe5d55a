// Gradient descent on a network: Adam, on inputs that are whitened layer by layer.
#pragma once

#include <span>
#include <vector>

#include "planning/network.h"
#include "search/dice.h"

namespace thew::search {

/// @param sizes Of each half of the inputs, and of each layer. @param last Scales the last weights.
planning::Network RandomNetwork(std::span<const int> sizes, double last, Dice& dice);

/// The running means of Kingma and Ba's Adam.
struct Moments {
  /// Turns a slope into a step of about unit size.
  void Normalise(planning::Rows& slope);

  planning::Rows mean;
  planning::Rows square;
};

/// The slopes of a loss by each layer's weights and bias, over some cases.
struct Gradient {
  /// @param values As `Forward` left them. @param slopes By the outputs. It is used up.
  void Find(const planning::Network& network, const std::vector<planning::Halves>& values,
            planning::Halves& slopes);

  std::vector<planning::Network::Layer> layers;

 private:
  planning::Halves earlier_;
  planning::Rows transposed_;
};

/// The senses are much correlated, and plain descent would crawl along the valleys of that.
class Learner {
 public:
  explicit Learner(const planning::Network& network) : layers_(network.layers.size()) {}

  /// Has later steps treat a layer's inputs as centred and uncorrelated.
  void Whiten(int layer, const planning::Halves& inputs);
  /// One step of one layer, down the sum of these.
  void Descend(int layer, std::span<const Gradient> parts, float rate, planning::Network& network);

 private:
  struct Layer {
    Eigen::RowVectorXf mean;
    planning::Halves covariances;
    planning::Halves whiteners;
    std::array<Moments, 2> weights;
    Moments bias;
  };

  std::vector<Layer> layers_;
};

}  // namespace thew::search
