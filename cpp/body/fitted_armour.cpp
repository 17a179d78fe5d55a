#include "body/fitted_armour.h"

#include <array>

namespace thew::body {

std::span<const Parameter<SuitSpec>> ParametersOf(std::type_identity<SuitSpec>) {
  using W = SuitSpec;
  static constexpr auto kTable = std::to_array<Parameter<W>>({
      {"padding", &W::padding, "m", 0.001, 0.03, "Left between a plate and its limb."},
      {"gap", &W::gap, "m", 0.0005, 0.01,
       "Left between nested lames. A cut edge is kept twice as far from what it would meet."},
      {"gauge", &W::gauge, "", 0.25, 4.0, "Scales the thickness of every plate."},
      {"ease", &W::ease, "", 0.1, 1.0, "The share of each of its motions that it is cut for."},
      {"quality", &W::quality, "", 0.2, 2.0,
       "Of the metal: 0.5 for iron, 1 for mild steel, 1.5 for hardened, which cracks sooner."},
      {"strap_strength", &W::strap_strength, "N", 1.0, 1e5, "What each strap or rivet bears."},
      {"mail_density", &W::mail_density, "kg/m²", 2.0, 20.0, "Its protection goes with this."},
      {"mail_stretch", &W::mail_stretch, "", 0.02, 2.0,
       "The share by which mail lengthens before it is taut."},
  });
  return kTable;
}

}  // namespace thew::body
