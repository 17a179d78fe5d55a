// A character's body, as the planning model has it.
#pragma once

#include <memory>

#include "body/musculature.h"
#include "equipment/weapons/hand.h"
#include "planning/layout.h"

namespace thew::planning {

inline constexpr double kTick = 1.0 / 240.0;    ///< The world's, s.
inline constexpr double kPractisedLag = 0.035;  ///< See `BodyParams::aim_lag`.

template <class Derived>
Triple<float> ToTriple(const Eigen::MatrixBase<Derived>& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}
inline Vec3 ToVec3(const Triple<float>& v) { return {v.x, v.y, v.z}; }

/// It is the same for all builds without wings, and for all with them.
Topology TopologyOf(const body::Body& body);

/// What a body is like before it holds anything or is hurt. Making one takes a millisecond or so.
/// @param dt The step that it is for, s.
BodyParams<float> ParamsOf(const body::Body& body, double dt);

/// For steps of one tick.
struct BodyModel {
  Topology topology;
  BodyParams<float> params;
};
/// It is made once for each body.
std::shared_ptr<const BodyModel> ModelOf(const std::shared_ptr<const body::Body>& body);

/// Gives a copy of those the strength that the muscles have now, and what the hands lead.
/// It allocates nothing.
void Equip(const body::Body& body, const Topology& topology, const body::MuscleState& muscles,
           const equipment::Holdings& held, BodyParams<float>& params);

}  // namespace thew::planning
