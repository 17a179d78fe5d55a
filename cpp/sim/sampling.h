// How the numbers of a frame stand for all the ticks since the frame before.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace thew::sim {

enum class Sample : std::uint8_t {
  kSmooth,  ///< Its value then. Between two ticks it is interpolated.
  kTurn,    ///< The same, and each row ends in a quaternion, which keeps its sign.
  kLatest,  ///< That of the tick in which the frame falls.
  // The rest are of the whole interval.
  kMean,
  kWorst,
  kFlag,   ///< The last that was not zero.
  kPoint,  ///< The mean, weighted by the force that acts there.
};

inline bool IsOfInterval(Sample sample) { return sample >= Sample::kMean; }

/// The layout of a frame, and what is done with each of its channels.
class Sampling {
 public:
  struct Part {
    Sample sample = Sample::kSmooth;
    int rows = 1;
    int columns = 1;
    int force = -1;  ///< For a point, the part that holds its force.
    int offset = 0;
  };

  void Add(Part part);
  [[nodiscard]] int size() const { return size_; }

  // `sums`, `tick`, `before` and `frame` each have `size` numbers.

  /// Adds a tick, of which only the channels of the interval are read, to the `ticks` in `sums`.
  /// @param share Of the tick that is in the interval.
  void Fold(std::span<const double> tick, double share, double ticks, std::span<double> sums) const;
  /// Takes a frame of the end of a tick back to `share` of the way from its start.
  void Interpolate(std::span<const double> before, double share, std::span<double> frame) const;
  /// Gives a frame the channels of its interval.
  void Finish(std::span<const double> sums, double ticks, std::span<double> frame) const;
  /// Gives its quaternions the sign that is nearer to those of the frame before.
  void Align(std::span<const double> before, std::span<double> frame) const;

 private:
  std::vector<Part> parts_;
  int size_ = 0;
};

}  // namespace thew::sim
