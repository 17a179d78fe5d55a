// The controller's tuning. One set serves every body.
#pragma once

#include <array>
#include <span>

#include "base/archive.h"
#include "body/body.h"
#include "control/drive_gains.h"
#include "control/flight/flight_gains.h"
#include "control/locomotion/run_gains.h"
#include "control/locomotion/walk_gains.h"
#include "control/posture/posture_gains.h"
#include "control/posture/wield_gains.h"
#include "control/solve/solve_gains.h"
#include "control/threat_gains.h"
#include "sense/sense_gains.h"

namespace thew::control {

/// Those of the planners that all abilities share.
struct Gains : sense::SenseGains,
               WalkGains,
               RunGains,
               PostureGains,
               WieldGains,
               FlightGains,
               DriveGains,
               ThreatGains,
               SolveGains {};

/// Where a struct of gains begins among all of them.
template <class Part>
inline int first_gain_of = 0;

/// Every gain: the planners', then each ability's, then the variants.
class GainSet {
 public:
  static constexpr int kMost = 1024;

  /// The defaults.
  GainSet();

  static std::span<const GainInfo> Table();
  /// @returns -1 if there is no such gain.
  static int IndexOf(std::string_view name);

  template <class Part>
  [[nodiscard]] const Part& Of() const {
    return *reinterpret_cast<const Part*>(&bytes_[first_gain_of<Part> * sizeof(double)]);
  }
  [[nodiscard]] const Gains& shared() const { return Of<Gains>(); }
  Gains& shared() { return *reinterpret_cast<Gains*>(bytes_.data()); }
  double& operator[](int index) { return reinterpret_cast<double*>(bytes_.data())[index]; }
  double operator[](int index) const {
    return reinterpret_cast<const double*>(bytes_.data())[index];
  }

  /// @throws std::invalid_argument that names `owner` and the gain, if one is out of its range.
  void Check(std::string_view owner) const;
  void Visit(Archive& archive);

 private:
  /// The structs of gains lie here end to end. Each holds only doubles.
  alignas(double) std::array<std::byte, kMost * sizeof(double)> bytes_;
};

/// Fits gains to one body by dynamic similarity: lengths go with its leg length, and times with
/// the period of a pendulum that long.
class GainScale {
 public:
  explicit GainScale(const body::Body& body);

  /// It also moves each gain towards its variant for each regime, by that regime's share.
  [[nodiscard]] GainSet Apply(const GainSet& gains, const Regimes& regimes = {}) const;
  [[nodiscard]] double length() const { return length_; }
  [[nodiscard]] double time() const { return time_; }

 private:
  double length_;
  double time_;
  GainSet factors_;
};

}  // namespace thew::control
