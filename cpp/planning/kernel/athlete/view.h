// The athlete's body and ground, from the level frame that faces as its pelvis does.
#pragma once

#include "planning/kernel/ground.h"

namespace thew::planning::THEW_WIDTH {

using namespace athlete;

THEW_INLINE Real Ramp(Real x, double from, double to) {
  return Clamp((x - from) * (1.0 / (to - from)), 0.0, 1.0);
}
THEW_INLINE Real Square(Real x) { return x * x; }
THEW_INLINE Real Positive(Real x) { return Max(x, 0.0); }
THEW_INLINE Real Length(Real x, Real y) { return Sqrt(x * x + y * y); }

class View {
 public:
  View(const Pack& pack, SeenGround seen)
      : topology(*pack.topology),
        worlds(WorldsOf(pack)),
        body(worlds.body),
        state(worlds.state),
        command(worlds.athlete.command),
        memory(worlds.athlete.memory),
        now(worlds.athlete.now),
        ground_(pack, worlds.around),
        seen_(seen) {}

  [[nodiscard]] THEW_INLINE int Axis(int side, int which) const {
    return topology.axis_count - (2 - side) * kLegAxes + which;
  }
  [[nodiscard]] THEW_INLINE int LinkOf(int side, LegLink which) const {
    return topology.link_count - (2 - side) * kLegLinks + which;
  }
  [[nodiscard]] THEW_INLINE const Readings<Real>::Link& Link(int index) const {
    return worlds.readings.links[index];
  }
  [[nodiscard]] THEW_INLINE const Readings<Real>::Link& Link(int side, LegLink which) const {
    return Link(LinkOf(side, which));
  }
  [[nodiscard]] THEW_INLINE const Readings<Real>::Link& Head() const {
    return Link(topology.chest + 2);
  }
  /// From its rest, rad.
  [[nodiscard]] THEW_INLINE Real Bend(int axis) const {
    return state.angles[axis] - body.axes[axis].rest;
  }
  /// Gravity over the Earth's.
  [[nodiscard]] THEW_INLINE Real Heaviness() const { return worlds.around.gravity * (1.0 / 9.81); }

  /// From the world's axes into this frame.
  [[nodiscard]] THEW_INLINE Vector Own(const Vector& v) const {
    return {now.cosine * v.x + now.sine * v.y, now.cosine * v.y - now.sine * v.x, v.z};
  }

  /// Of the ground, under a place that is given from the root.
  [[nodiscard]] Real Level(const Vector& place) const {
    Real x = state.place.x + place.x;
    Real y = state.place.y + place.y;
    if (seen_.level == nullptr) return ground_.Level(x, y);
    for (int lane = 0; lane < kWidth; ++lane)
      x[lane] = seen_.level(seen_.context, x[lane], y[lane]);
    return x;
  }
  [[nodiscard]] THEW_INLINE Real LevelBeside(const Vector& place, Real ahead, Real left) const {
    return Level({place.x + now.cosine * ahead - now.sine * left,
                  place.y + now.sine * ahead + now.cosine * left, 0.0});
  }
  [[nodiscard]] THEW_INLINE Real Height(const Vector& place) const {
    return state.place.z + place.z - Level(place);
  }
  /// That of one of a link's spheres. A sole's first four are its corners.
  [[nodiscard]] THEW_INLINE Real CornerHeight(int link, int corner) const {
    const Vector& centre = body.spheres[topology.links[link].first_sphere + corner].centre;
    return Height(Link(link).origin + Link(link).axes * centre);
  }

  const Topology& topology;
  Worlds& worlds;
  const BodyParams<Real>& body;
  State<Real>& state;
  const Command<Real>& command;
  Memory<Real>& memory;
  Situation<Real>& now;

 private:
  Ground ground_;
  SeenGround seen_;
};

}  // namespace thew::planning::THEW_WIDTH
