// Makes a suit for one body, and puts a suit on any.
#pragma once

#include "body/body.h"
#include "equipment/armour/pattern.h"

namespace thew::equipment {

/// @throws std::invalid_argument that names the plate at fault.
FinishedSuit MakeToMeasure(const Pattern& pattern, const body::Body& bare);

/// @param coupled Whether its lames follow their joints exactly.
/// @throws std::invalid_argument that names a plate or the mail, if it cannot be put on.
body::Body PutOn(const FinishedSuit& suit, const body::SuitSpec& spec, bool coupled,
                 const body::Body& bare);

}  // namespace thew::equipment
