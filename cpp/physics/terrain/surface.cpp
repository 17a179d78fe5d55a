#include "physics/terrain/surface.h"

#include <array>

namespace thew::physics {

std::span<const Parameter<Surface>> ParametersOf(std::type_identity<Surface>) {
  static constexpr auto kTable = std::to_array<Parameter<Surface>>({
      {"friction", &Surface::friction, "", 0.01, 2.0, "Coulomb friction against a body."},
      {"apparent_friction", &Surface::apparent_friction, "", 0.01, 2.0,
       "The friction that it looks to have. A character believes this until it feels otherwise."},
      {"softness", &Surface::softness, "s", 0.005, 0.05,
       "Time constant of a contact. Longer stops an impact more gently."},
      {"sink", &Surface::sink, "m", 0.0, 0.06, "Depth to which it yields before it bears a load."},
      {"drag", &Surface::drag, "1/s", 0.0, 150.0,
       "Rate at which it slows a segment that has sunk to that depth."},
      {"bearing", &Surface::bearing, "N", 100.0, 1e9,
       "The force from one segment that it bears. Under more it gives way."},
      {"apparent_bearing", &Surface::apparent_bearing, "N", 100.0, 1e9,
       "What it looks as if it would bear, which is all that a character knows."},
      {"red", &Surface::red, "", 0.0, 1.0, "Colour."},
      {"green", &Surface::green, "", 0.0, 1.0, "Colour."},
      {"blue", &Surface::blue, "", 0.0, 1.0, "Colour."},
      {"tile_length", &Surface::tile_length, "m", 0.05, 20.0, "Look: the pattern's size along x."},
      {"tile_width", &Surface::tile_width, "m", 0.05, 20.0, "Look: its size along y."},
      {"speckle", &Surface::speckle, "", 0.0, 1.0,
       "Look: the share of random flecks. With none, it has tiles."},
      {"gloss", &Surface::gloss, "", 0.0, 1.0, "Look: how much it reflects."},
  });
  return kTable;
}

}  // namespace thew::physics
