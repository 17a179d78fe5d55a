// Puts a suit on a body, for which it may not have been made. No plate changes its shape.
#pragma once

#include <map>
#include <vector>

#include "body/body.h"

namespace thew::equipment {

struct Suit {
  body::SuitSpec spec;
  std::vector<physics::Plate> plates;
  /// From each plate to its own limb, on the body that it was made for. Empty if that is this one.
  std::vector<double> gaps;
  std::map<int, double> mail;  ///< By link, its area as it was made, or 0 to make it for this one.
  bool coupled = true;
};

/// The body with the suit's mass and shapes, and with the ranges that it leaves the planners.
/// @throws std::invalid_argument that names a plate or the mail, if it cannot be put on.
body::Body Dress(const body::Body& bare, const Suit& suit);

/// Sets the rivets for a pose, with each hanging panel swung out as far as the flesh pushes it.
void LayPlates(const body::Body& body, const Vector& angles, physics::Motion& rivets);

/// @throws std::invalid_argument if it does not belong on that body, after `earlier` others.
void CheckPlate(const body::Body& body, const physics::Plate& plate, int earlier);

}  // namespace thew::equipment
