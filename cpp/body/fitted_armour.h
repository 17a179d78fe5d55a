// What a body wears, and what it has found that to allow.
#pragma once

#include <vector>

#include "base/parameter.h"
#include "physics/plate_model.h"

namespace thew::body {

/// The numbers of a suit as a whole.
struct SuitSpec {
  double padding = 0.005;
  double gap = 0.0015;
  double gauge = 1.0;
  double ease = 1.0;
  double quality = 1.0;
  double strap_strength = 1500.0;
  double mail_density = 7.0;
  double mail_stretch = 0.6;
};

std::span<const Parameter<SuitSpec>> ParametersOf(std::type_identity<SuitSpec>);

/// An end of a joint's range that armour has brought in.
struct RangeLimit {
  int axis = 0;
  bool upper = true;
  double angle = 0.0;
  physics::PartPair pair{};  ///< That touch there. Two links stand for the mail between them.
};

struct FittedArmour {
  SuitSpec spec;
  physics::PlateModel plating;
  std::vector<RangeLimit> range_limits;
  std::vector<double> lifts;  ///< How far each plate rides out from where it was made to lie, m.
  std::vector<double> gaps;   ///< From each to its own limb, m.
  std::vector<double> mail_areas;  ///< For each link, as it was made, m².
  std::vector<double> bulks;       ///< How far each link's plates stand off from it, m.
};

}  // namespace thew::body
