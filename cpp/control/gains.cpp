#include "control/gains.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thew {
namespace {

constexpr double kHumanHipHeight = 0.943;  ///< m.

constexpr double kSurgingSpeed = 12.0;  ///< m/s at which the gains for darkfire hold.

constexpr auto kGains = std::to_array<Parameter<Gains>>({
#define THEW_GAIN(name, value, unit, lowest, highest, help) \
  {#name, &Gains::name, unit, lowest, highest, help},
#include "control/gain_table.inc"
#undef THEW_GAIN
});

struct Dimension {
  std::string_view unit;
  int length;
  int time;
};

constexpr auto kDimensions = std::to_array<Dimension>({
    {"", 0, 0},
    {"rad", 0, 0},
    {"m", 1, 0},
    {"m²", 2, 0},
    {"rad/m", -1, 0},
    {"1/m", -1, 0},
    {"1/m²", -2, 0},
    {"1/s²", 0, -2},
    {"s", 0, 1},
    {"1/s", 0, -1},
    {"m/s", 1, -1},
    {"s/m", -1, 1},
    {"m/s²", 1, -2},
    {"s²/m", -1, 2},
    {"m²/s²", 2, -2},
});

constexpr auto DimensionOf(std::string_view unit) {
  return std::ranges::find(kDimensions, unit, &Dimension::unit);
}

static_assert(std::ranges::none_of(kGains, [](const Parameter<Gains>& gain) {
  return DimensionOf(gain.unit) == kDimensions.end();
}));

/// A gain, and the variant that it is blended with.
using Pairing = std::pair<double Gains::*, double Gains::*>;

/// A variant is named by a prefix before its gain's name, or in place of `replaced` if there is a
/// gain that begins so.
auto Pairings(const std::string& prefix, const std::string& replaced) {
  std::vector<Pairing> pairings;
  for (const Parameter<Gains>& variant : kGains) {
    if (!variant.name.starts_with(prefix)) continue;
    const std::string stem(variant.name.substr(prefix.size()));
    const auto* gain = std::ranges::find(kGains, replaced + stem, &Parameter<Gains>::name);
    if (gain == kGains.end()) gain = std::ranges::find(kGains, stem, &Parameter<Gains>::name);
    Require(gain != kGains.end(), variant.name, " is a variant of no gain");
    pairings.emplace_back(gain->field, variant.field);
  }
  return pairings;
}

void Blend(std::span<const Pairing> pairings, double share, Gains& gains) {
  if (share <= 0.0) return;
  for (const auto& [gain, variant] : pairings) {
    gains.*gain = std::lerp(gains.*gain, gains.*variant, std::min(share, 1.0));
  }
}

}  // namespace

template <>
std::span<const Parameter<Gains>> Parameters<Gains>() {
  return kGains;
}

void Gains::Visit(Archive& archive) {
  for (const Parameter<Gains>& gain : kGains) archive.Field(gain.name, this->*gain.field);
}

void BlendGains(const Blends& blends, Gains& gains) {
  static const auto sprinting = Pairings("sprint_", "run_");
  static const auto surging = Pairings("surge_", "run_");
  static const auto urgent = Pairings("urgent_", "");
  static const auto sideways = Pairings("sideways_", "");
  static const auto takeoff = Pairings("takeoff_", "run_");
  static const auto alight = Pairings("alight_", "run_");
  static const auto single = Pairings("single_", "");
  static const auto pole = Pairings("pole_", "");
  static const auto armed = Pairings("armed_", "");
  static const auto aside = Pairings("aside_", "");
  static const auto astern = Pairings("astern_", "");
  static const auto dart = Pairings("dart_", "");
  constexpr double kFrom = 3.7;  // So that a steady run is clear of it all through its stride.
  Blend(sprinting, (blends.speed - kFrom) / (kSprintingSpeed - kFrom), gains);
  Blend(surging,
        blends.surge * (blends.speed - kSprintingSpeed) / (kSurgingSpeed - kSprintingSpeed), gains);
  Blend(urgent, blends.urgency, gains);
  constexpr double kShuffle = 0.4;
  Blend(sideways, blends.sideways / kShuffle - 1.0, gains);
  Blend(takeoff, blends.takeoff, gains);
  Blend(alight, blends.alight, gains);
  Blend(single, blends.single, gains);
  Blend(pole, blends.pole, gains);
  Blend(armed, blends.armed, gains);
  Blend(dart, blends.dart, gains);
  Blend(aside, blends.aside, gains);
  Blend(astern, blends.astern, gains);
}

GainScale::GainScale(const Body& body)
    : length_(body.hip_height / kHumanHipHeight), time_(std::sqrt(length_)) {
  for (const Parameter<Gains>& gain : kGains) {
    const Dimension& dimension = *DimensionOf(gain.unit);
    factors_.*gain.field = std::pow(length_, dimension.length) * std::pow(time_, dimension.time);
  }
}

Gains GainScale::Apply(const Gains& gains) const {
  Gains scaled = gains;
  for (const Parameter<Gains>& gain : kGains) scaled.*gain.field *= factors_.*gain.field;
  return scaled;
}

}  // namespace thew
