// The simple shapes that stand for a link's flesh and plates in the planning model.
#pragma once

#include <vector>

#include "base/capsule.h"
#include "body/body.h"

namespace thew::planning {

/// A segment's frame in that of another, with every joint at zero.
Frame FrameIn(const physics::Skeleton& skeleton, int segment, int ancestor);

/// A capsule that is swept by `breadth` each way, as a trunk is wider than it is deep.
struct Outline {
  Capsule capsule;
  Vec3 breadth = Vec3::Zero();
  Vec3 taper = Vec3::Zero();  ///< The gradient of its radius, about its middle.
};

struct ContactSphere {
  Vec3 centre = Vec3::Zero();
  double radius = 0.0;
  bool is_sole = false;
};

/// With which a segment meets the ground, in its frame. Their number depends on no size or armour.
std::vector<ContactSphere> SpheresOf(const body::Body& body, int segment);

/// One for a segment that has a joint, and for those that are fixed to it.
Outline OutlineOf(const body::Body& body, int segment);

/// Near enough for a rest pose. It takes no taper into account.
double GapBetween(const Outline& first, const Outline& second);

/// A hinge's range, less the part in which flesh or plate is in the way: the belly stops a hip.
Vec2 TrueRange(const body::Body& body, int segment, int axis);

}  // namespace thew::planning
