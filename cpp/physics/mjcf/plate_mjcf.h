// The armour's part of the MJCF.
#pragma once

#include <string>

#include "physics/mjcf/xml.h"
#include "physics/plate_model.h"

namespace thew::physics {

inline bool HasPlates(const Model::Tree& tree) {
  return tree.plating != nullptr && !tree.fused && !tree.plating->plates.empty();
}

/// MuJoCo lets no body touch its parent, which would let a plate through the next limb. So a model
/// with plates turns that off, and lists the pairs that it was meant for.
inline bool HasPlates(const Model& model) {
  return std::ranges::any_of(model.trees, [](const Model::Tree& tree) { return HasPlates(tree); });
}

void WriteInertial(Xml& xml, const Mass& mass);
void WritePlateAssets(Xml& xml, const Model& model);
/// Inside the body of that link.
void WriteWornPlates(Xml& xml, const Model& model, int tree, int link);
/// After the tree's root.
void WriteLoosePlates(Xml& xml, const Model& model, int tree);
/// The couplings, the leathers and the pairs that do not collide.
void WriteFastenings(Xml& xml, const Model& model);

}  // namespace thew::physics
