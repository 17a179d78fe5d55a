// What a blow or a load does to armour, and what gets through. `docs/armour.md` has the sources.
#pragma once

#include <cstdint>

#include "body/fitted_armour.h"

namespace thew::equipment {

/// The state of one suit.
struct ArmourState {
  // The columns of `condition` and of `loads`.
  static constexpr int kStraps = 0;
  static constexpr int kCrack = 1;
  static constexpr int kHoles = 2;
  static constexpr int kBuckled = 3;
  static constexpr int kPress = 0;
  static constexpr int kPull = 1;
  static constexpr double kDeepestDent = 0.012;  ///< m.

  ArmourState() = default;
  explicit ArmourState(const physics::PlateModel& plating);

  physics::PlateState plate_state;
  Matrix condition;  ///< For each plate.
  Matrix loads;      ///< On its face and on its straps, with a lag, N.

  void Visit(Archive& archive);
  /// @throws std::invalid_argument if it could not have come about.
  void Check(const physics::PlateModel& plating) const;
};

/// A blow on its way in.
struct Blow {
  enum class Kind : std::uint8_t { kPoint, kEdge, kBlunt };
  Kind kind = Kind::kBlunt;
  double energy = 0.0;  ///< J.
};

struct Marks {
  double dent = 0.0;  ///< m, if nothing under it is in the way.
  double crack = 0.0;
  bool pierced = false;
  bool buckles = false;
  Blow through;
};

Marks StrikePlate(const body::FittedArmour& armour, const ArmourState& state, int plate,
                  const Blow& blow);
Blow ThroughMail(const body::SuitSpec& spec, const Blow& blow);
/// The steady force on its face under which a plate buckles, N.
double BucklingLoad(const body::FittedArmour& armour, int plate);

}  // namespace thew::equipment
