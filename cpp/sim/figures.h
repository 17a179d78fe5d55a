// The figures of an event, each with its name.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "sim/naming.h"

namespace thew::sim {

struct Figure {
  std::string_view name;
  std::variant<double, Vec3, BodyName> value;  ///< Any word is a name with no part.
};

/// It allocates nothing, and refers to its arguments.
class EventFigures {
 public:
  static constexpr int kMost = 9;

  /// @param surfaces The names of the terrain's own. @pre All that took part is in `scene`.
  EventFigures(const world::Event& event, const world::Scene& scene,
               std::span<const std::string> surfaces);

  [[nodiscard]] std::span<const Figure> all() const { return std::span(figures_).first(count_); }

 private:
  std::array<Figure, kMost> figures_;
  int count_ = 0;
};

/// In the order in which `EventFigures` gives them.
Names FigureNames(world::Event::Kind kind);

}  // namespace thew::sim
