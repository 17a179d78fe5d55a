// The reduced model: it screens many dodges at once, for about the cost of a few full steps.
// The body is its own shapes. The hips shift and sink, and all above them leans and twists, each
// along a fixed curve from how it is moving now. The arithmetic runs across the candidates.
#pragma once

#include <span>

#include "search/lanes.h"
#include "search/search_gains.h"
#include "world/state.h"

namespace thew::search {

inline constexpr int kReducedModelSteps = 4;  ///< What it is charged to the budget.

class ReducedModel {
 public:
  /// What the body has to work with.
  struct Means {
    Vec2 ahead = Vec2::UnitX();
    double floor = 0.0;  ///< Its level, m.
    double grip = 1.0;
    double vigour = 1.0;
  };

  /// @param gains Fitted to the body. They must outlive this.
  ReducedModel(const sense::Percept& percept, const body::Body& body, const SearchGains& gains,
               const world::CharacterState& state);

  /// Rolls each dodge out. Higher is better.
  [[nodiscard]] Lanes Score(const Dodges& dodges) const;
  /// Fills `best` with good dodges that differ from each other, the best first.
  /// @param draw Chooses the random ones.
  void Screen(std::int64_t draw, std::span<control::Dodge> best) const;

 private:
  const SearchGains& gains_;
  control::Dodge present_;
  Means means_;
  Script script_;
};

}  // namespace thew::search
