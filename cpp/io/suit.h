// The stored tables of a finished suit: its pieces, and their condition.
#pragma once

#include "equipment/armour/pattern.h"
#include "io/reader.h"
#include "sim/definitions.h"

namespace thew::io {

/// Leaves an armour's `fit` in its standard form.
equipment::FinishedSuit ReadFit(Value& fit, const Reader& reader);
/// The reverse. @param build Stored.
Value FitOf(const equipment::FinishedSuit& suit, const Value& build);

/// Leaves `condition` in its standard form, which leaves out the plates that are sound.
/// @pre `fit` is in its own, or is empty.
sim::SuitCondition ReadCondition(Value& condition, const Value& fit);
/// The reverse, with every plate.
Value ConditionOf(const sim::SuitCondition& condition, const body::Body& body);

}  // namespace thew::io
