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

/// What moves gains towards their variants.
struct Blends {
  double speed = 0.0;     ///< m/s, for the human: towards `sprint_`.
  double urgency = 0.0;   ///< From 0 to 1: towards `urgent_`.
  double sideways = 0.0;  ///< m/s, for the human: towards `sideways_`.
  double takeoff = 0.0;   ///< From 0 to 1: towards `takeoff_`.
  double alight = 0.0;    ///< Likewise towards `alight_`.
  double single = 0.0;    ///< Likewise towards `single_`.
  double pole = 0.0;      ///< Likewise towards `pole_`.
  double armed = 0.0;     ///< Likewise towards `armed_`.
  double dart = 0.0;      ///< Likewise towards `dart_`.
  double aside = 0.0;     ///< Likewise towards `aside_`.
  double astern = 0.0;    ///< Likewise towards `astern_`.
  double surge = 0.0;     ///< Likewise towards `surge_`, as far as the speed calls for it.
};

void BlendGains(const Blends& blends, Gains& gains);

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
