// Armour in the course of a tick: its loads, its damage and its part in the audit.
#pragma once

#include "world/audit.h"
#include "world/tick_context.h"

namespace thew::world {

/// What has acted on one suit in this tick.
struct Stresses {
  Matrix plates;   ///< For each: the force on its face, then that on its straps.
  Matrix outside;  ///< The same, less what comes from its own wearer.
  // The hardest contact between two of its own parts, of which one is a plate.
  physics::PartPair chafing{};
  double chafe = 0.0;  ///< N.
  Vec3 chafe_point = Vec3::Zero();

  void Clear() {
    plates.setZero();
    outside.setZero();
    chafe = 0.0;
  }
  /// @param side That of the contact which is one of its plates. @param share Of the tick.
  void Add(const body::Body& body, const equipment::ArmourState& armour,
           const physics::Engine& engine, const physics::Contact& contact, int side, double share);
};

/// Where a plate is in the world.
Frame FrameOfPlate(const body::Body& body, const body::Dynamics& model,
                   const equipment::ArmourState& armour, int plate);

/// The body's own model has each plate as it lies at zero. This has them where they are.
Totals TotalsOf(const body::Body& body, const body::Dynamics& model,
                const equipment::ArmourState& armour);

/// Marks a plate, and tells of it. @returns what gets through to the limb.
equipment::Blow TakeBlow(const TickContext& context, int index, int plate, int facet,
                         const Vec3& point, const equipment::Blow& blow);

/// Buckles plates and breaks straps that bear too much. A plate with no straps comes off, with all
/// that are fastened to it.
void BearLoads(const TickContext& context, int index, const body::Dynamics& model,
               const Stresses& stresses);

}  // namespace thew::world
