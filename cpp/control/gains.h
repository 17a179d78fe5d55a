// The controller's tuning. One set serves every body.
#pragma once

#include "body/body.h"
#include "physics/archive.h"
#include "physics/parameter.h"

namespace thew {

struct Gains {
#define THEW_GAIN(name, value, unit, lowest, highest, help) double name = value;
#include "control/gain_table.inc"
#undef THEW_GAIN

  void Visit(Archive& archive);
};

template <>
std::span<const Parameter<Gains>> Parameters<Gains>();

inline constexpr double kRunningSpeed = 3.5;  ///< m/s at which the running gains hold.
inline constexpr double kSprintingSpeed = 4.5;

/// Moves gains towards their `sprint_` and `urgent_` variants.
/// @param speed m/s, for the human.
/// @param urgency From 0 to 1.
void BlendGains(double speed, double urgency, Gains& gains);

/// Fits gains to one body by dynamic similarity: lengths go with its leg length, and times with
/// the period of a pendulum that long.
class GainScale {
 public:
  explicit GainScale(const Body& body);

  [[nodiscard]] Gains Apply(const Gains& gains) const;
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double time() const { return time_; }

 private:
  double length_;
  double time_;
  Gains factors_;
};

}  // namespace thew
