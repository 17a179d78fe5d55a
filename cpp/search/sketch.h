// The reduced model: it screens many dodges at once, for about the cost of a few full steps.
// The body is its own shapes. The hips shift and sink, and all above them leans and twists, each
// along a fixed curve from how it is moving now. The arithmetic runs across the candidates.
#pragma once

#include <span>

#include "world/choice.h"
#include "world/state.h"

namespace thew {

inline constexpr int kSketchSteps = 4;  ///< What it is charged to the budget.

/// Fills `best` with good dodges that differ from each other, the best first.
/// @param gains Fitted to the body. @param draw Chooses the random ones.
void Screen(const Percept& percept, const Body& body, const Gains& gains,
            const ControllerMemory& memory, std::int64_t draw, std::span<Dodge> best);

}  // namespace thew
