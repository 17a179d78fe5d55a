// The props' part of the MJCF.
#pragma once

#include <string>

#include "physics/mjcf/xml.h"
#include "physics/model.h"

namespace thew::physics {

// Bits of MuJoCo's collision masks. The low ones are left to attached models.
inline constexpr int kTerrainBit = 1 << 30;
inline constexpr int kCharacterBit = 1 << 29;
inline constexpr int kAttachedBit = 1 << 28;

/// A model of one body, whose mass and inertia MuJoCo works out from its pieces.
std::string WeighingMjcf(const Rigid& rigid);

/// @throws std::invalid_argument if there are too many kinds of layer.
void CheckLayers(const Model& model);

void WritePropAssets(Xml& xml, const Model& model);
/// A body for each prop but the attached models, and the sites of the ties.
void WriteProps(Xml& xml, const Model& model);
/// The ties, and an idle weld, pin and exclusion for each hand, which the engine aims as it runs.
void WriteTies(Xml& xml, const Model& model);

/// The name of a tie's or a hand's element. It begins with a slash, as no user's name can.
std::string InnerName(const char* kind, std::size_t index, int part = 0);

}  // namespace thew::physics
