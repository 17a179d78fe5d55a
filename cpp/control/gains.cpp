#include "control/gains.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "control/ability.h"

namespace thew::control {
namespace {

constexpr double kHumanHipHeight = 0.943;  ///< m.
constexpr double kLargestRatio = 1000.0;

constexpr std::array<std::string_view, kRegimeCount> kRegimeNames{
    "sprint", "boost", "urgent", "sideways", "placed", "one_handed", "pole", "armed", "dodge"};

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

const Dimension& DimensionOf(const GainInfo& gain) {
  const auto* found = std::ranges::find(kDimensions, gain.unit, &Dimension::unit);
  Require(found != kDimensions.end(), gain.name, " has a unit that cannot be scaled: ", gain.unit);
  return *found;
}

/// A variant, with the places of its gain and of its own ratio or offset.
struct Pairing {
  Variant declared;
  int gain;
  int variant;

  template <class Values>
  [[nodiscard]] double Combine(const Values& values) const {
    return declared.kind == Variant::kTimes ? values[gain] * values[variant]
                                            : values[gain] + values[variant];
  }
};

class Catalogue {
 public:
  Catalogue() {
    Add<sense::SenseGains, WalkGains, RunGains, PostureGains, WieldGains, FlightGains, DriveGains,
        ThreatGains, SolveGains>();
    Require(gains.size() * sizeof(double) == sizeof(Gains), "a planner's gains are not listed");
    for (const Ability& ability : Abilities()) {
      if (ability.first_gain != nullptr) *ability.first_gain = static_cast<int>(gains.size());
      Add(ability.topic, ability.gains, ability.variants);
    }
    for (int regime = 0; regime < kRegimeCount; ++regime) {
      for (const Variant& variant : variants_) {
        if (variant.regime == regime) Pair(variant);
      }
    }
    Require(gains.size() <= GainSet::kMost, "there are too many gains");
    for (int i = 0; i < std::ssize(gains); ++i) {
      Require(IndexOf(gains[i].name) == i, "two gains are named ", gains[i].name);
      defaults[i] = gains[i].value;
    }
  }

  [[nodiscard]] int IndexOf(std::string_view name) const {
    const auto found = std::ranges::find(gains, name, &GainInfo::name);
    return found == gains.end() ? -1 : static_cast<int>(found - gains.begin());
  }

  std::vector<GainInfo> gains;
  std::vector<Pairing> pairings;  ///< In the order of their regimes.
  std::array<double, GainSet::kMost> defaults{};

 private:
  template <class... Parts>
  void Add() {
    (Add(Parts::kTopic, GainsOf<Parts>(), VariantsOf<Parts>()), ...);
  }

  void Add(std::string_view topic, const std::vector<GainInfo>& more,
           std::span<const Variant> variants) {
    for (const GainInfo& gain : more) {
      gains.push_back(gain);
      gains.back().topic = topic;
    }
    variants_.insert(variants_.end(), variants.begin(), variants.end());
  }

  void Pair(const Variant& variant) {
    const int index = IndexOf(variant.gain);
    Require(index >= 0, "there is a variant of ", variant.gain, ", which is no gain");
    const GainInfo& gain = gains[index];
    const bool scales = variant.kind == Variant::kTimes;
    const double value = scales ? variant.value / gain.value : variant.value - gain.value;
    const double most = scales ? kLargestRatio : gain.highest - gain.lowest + std::abs(value);
    pairings.push_back({variant, index, static_cast<int>(gains.size())});
    gains.push_back(
        {.name = Text(kRegimeNames[variant.regime], "_", gain.name, scales ? "_ratio" : "_offset"),
         .value = value,
         .unit = scales ? "" : gain.unit,
         .lowest = scales ? 0.0 : -most,
         .highest = most,
         .help = "A variant of a gain.",
         .topic = gain.topic});
  }

  std::vector<Variant> variants_;
};

const Catalogue& AllGains() {
  static const Catalogue catalogue;
  return catalogue;
}

}  // namespace

GainSet::GainSet() : bytes_(std::bit_cast<decltype(bytes_)>(AllGains().defaults)) {}

std::span<const GainInfo> GainSet::Table() { return AllGains().gains; }

int GainSet::IndexOf(std::string_view name) { return AllGains().IndexOf(name); }

void GainSet::Check(std::string_view owner) const {
  for (int i = 0; i < std::ssize(Table()); ++i) {
    const GainInfo& gain = Table()[i];
    const double value = (*this)[i];
    Require(value >= gain.lowest && value <= gain.highest, owner, ": ", gain.name, " must be from ",
            gain.lowest, " to ", gain.highest, gain.unit.empty() ? "" : " ", gain.unit, ", not ",
            value);
  }
}

void GainSet::Visit(Archive& archive) {
  for (int i = 0; i < std::ssize(Table()); ++i) archive.Field(Table()[i].name, (*this)[i]);
}

GainScale::GainScale(const body::Body& body)
    : length_(body.hip_height / kHumanHipHeight), time_(std::sqrt(length_)) {
  static const std::vector<const Dimension*> dimensions = [] {
    std::vector<const Dimension*> all;
    for (const GainInfo& gain : GainSet::Table()) all.push_back(&DimensionOf(gain));
    return all;
  }();
  std::array<double, kDimensions.size()> factors{};
  std::ranges::transform(kDimensions, factors.begin(), [&](const Dimension& dimension) {
    return std::pow(length_, dimension.length) * std::pow(time_, dimension.time);
  });
  for (int i = 0; i < std::ssize(dimensions); ++i)
    factors_[i] = factors[dimensions[i] - kDimensions.data()];
}

GainSet GainScale::Apply(const GainSet& gains, const Regimes& regimes) const {
  GainSet scaled = gains;
  const auto count = static_cast<int>(GainSet::Table().size());
  for (int i = 0; i < count; ++i) scaled[i] *= factors_[i];
  if (std::ranges::max(regimes) <= 0.0) return scaled;
  const Catalogue& all = AllGains();
  for (const Pairing& pairing : all.pairings) {
    const double share = std::min(regimes[pairing.declared.regime], 1.0);
    if (share <= 0.0) continue;
    // A default goes to the very value that was declared, with no rounding from its ratio.
    const double combined = pairing.Combine(gains);
    const double varied =
        combined == pairing.Combine(all.defaults) ? pairing.declared.value : combined;
    scaled[pairing.gain] = std::lerp(scaled[pairing.gain], varied * factors_[pairing.gain], share);
  }
  return scaled;
}

}  // namespace thew::control
