// Shares a body between its feet and the floor, for getting up and rolling.
//
// Lying down it touches in more places than the supports can describe. So the planners' wishes for
// its limbs become torques, and the solve is held to those as far as the body is on the floor.
#pragma once

#include <optional>

#include "control/objectives.h"
#include "control/pace.h"
#include "control/rising.h"
#include "control/rolling.h"
#include "control/trunk.h"

namespace thew {

struct Floorwork {
  explicit Floorwork(const Body& body) : goals(Vector::Zero(body.skeleton.axis_count())) {}

  Vector goals;        ///< The angle that each axis is drawn to. It follows what is wished.
  double share = 0.0;  ///< Becomes `Objectives::grounded`.
  double low = 0.0;    ///< 1 on the floor, and fading once the feet have taken over.
  Rising rising;
  std::optional<Tumble> tumble;
  bool owed = false;   ///< Whether a roll has taken it down, so that it gets up unasked.
  bool spent = false;  ///< Whether this tick has ended a roll.

  void Forget() {
    goals.setZero();
    share = low = 0.0;
    rising = {};
    tumble.reset();
    owed = spent = false;
  }
  void Visit(Archive& archive) {
    archive.Field("goals", goals);
    archive.Field("share", share);
    archive.Field("low", low);
    archive.Group("rising", rising);
    archive.Group("tumble", tumble);
    archive.Field("owed", owed);
    archive.Field("spent", spent);
  }
};

/// Follows `Roll`, and keeps a body that is rolling or rising low and in its place.
/// @returns whether it wants to be on its feet.
bool KeepLow(const Context& context, double heading, Floorwork& floorwork, Intents& intents,
             Sightings& sightings);

/// Takes the footing from a body that dives or needs its hands, and gives it back when it can
/// stand.
/// @returns whether the hips are still too low for a step.
bool ShareWithFloor(const Context& context, bool rises, Balance& balance, BalanceMemory& memory,
                    Pace& pace, Carriage& carriage, Floorwork& floorwork);

/// @param scratch Room for a number for each axis.
void PlanFloorwork(const Context& context, const Balance& balance, Floorwork& floorwork,
                   Vector& scratch, Objectives& objectives);

}  // namespace thew
