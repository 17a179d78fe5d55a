// Cuts plates back until the motions that they are made for are clear.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "body/body.h"
#include "physics/plate_model.h"

namespace thew::equipment {

/// An uncut plate: lines side by side, each with as many points. Facets lie between them.
struct Blank {
  physics::Plate plate;  ///< With no facets.
  std::vector<std::vector<Vec3>> lines;
  std::array<bool, 2> cuttable{};  ///< At the lines' start and at their end.
};

/// @param poses A row of joint angles for each. One that the bare body cannot take is passed over.
/// @param margin The gap to leave, m.
/// @returns each blank's facets. What cannot be cut clear is left in the way.
std::vector<std::vector<physics::Facet>> Trim(const body::Body& body, std::span<const Blank> blanks,
                                              const Matrix& poses, double margin);

}  // namespace thew::equipment
