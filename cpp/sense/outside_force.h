// Feels a push, a load or another body from how it changes the body's own motion.
#pragma once

#include "sense/percept.h"

namespace thew::sense {

/// A touch is partly the body's own doing. If the joints made up for all of it, a blocked hand
/// would press ever harder.
inline constexpr double kTouchResistedByJoints = 0.7;

struct OutsideForce {
  explicit OutsideForce(const body::Body& body)
      : generalised(Vector::Zero(body.skeleton.dof_count())), last_velocity(generalised) {}

  Vector generalised;  ///< The estimate: all but gravity, the ground, wings and darkfire.
  Vector last_velocity;
  bool primed = false;  ///< Whether `last_velocity` is known.

  void Visit(Archive& archive) {
    archive.Field("generalised", generalised);
    archive.Field("last_velocity", last_velocity);
    archive.Field("primed", primed);
  }
};

/// Moves the estimate towards the change of generalised momentum, over the last tick of `dt`, that
/// gravity, the body's own joints and the ground do not explain.
/// @param share How much of the way it moves.
/// @param scratch One for each dof.
void FeelOutsideForce(const body::Body& body, const Percept& percept, const Matrix& mass_matrix,
                      double dt, double share, Vector& scratch, OutsideForce& outside);

}  // namespace thew::sense
