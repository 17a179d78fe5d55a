// What a link touches: the ground, obstacles, and other links.
#pragma once

#include "planning/kernel/ground.h"

namespace thew::planning::THEW_WIDTH {

/// A stiff spring and a damper along its normal, and friction as the damper that would give the
/// Coulomb force at the last load and speed. Both are linear in the new velocity, so they enter
/// the solve as inertia. Which contacts bear a load has to be guessed.
struct Contact {
  static constexpr int kObstacle = -1;

  int sphere;
  Mask near;
  Vector point, normal;
  Vector velocity;  ///< Of the link there, over that of what it touches.
  Real force;       ///< Along the normal, if that velocity held.
  Real friction, rolling;
  Real load;     ///< The guess.
  Real sliding;  ///< Likewise, m/s.
};

struct Contacts {
  static constexpr int kMost = kMostSpheres + kMostLinks;

  Real stiffness;  ///< N/m.
  Real firmness;   ///< N·s/m: how the force falls as the new velocity rises.
  std::array<Contact, kMost> all;
  std::array<int, kMostLinks + 1> firsts;  ///< Of each link's.
};

inline constexpr double kCreep = 0.03;  ///< m/s below which friction fades.
/// Friction that is taken at the last load and speed comes out too strong by as much.
inline constexpr double kFrictionShare = 0.9;
/// A contact that has only just begun is guessed to bear at most this, in body weights.
inline constexpr double kFirstLoad = 0.3;

THEW_INLINE Real SlidingOf(const Vector& velocity, const Vector& normal) {
  const Vector along = velocity - Dot(velocity, normal) * normal;
  return Sqrt(Dot(along, along) + kCreep * kCreep);
}

THEW_INLINE Rod<Real> OutlineOf(const Worlds& worlds, int link) {
  const Rod<Real>& local = worlds.body.links[link].outline;
  const Readings<Real>::Link& pose = worlds.readings.links[link];
  return {pose.origin + pose.axes * local.from, pose.axes * local.along, local.radius};
}

THEW_INLINE Vector VelocityAt(const Readings<Real>::Link& pose, const Vector& point) {
  return pose.velocity + Cross(pose.spin, point - pose.origin);
}

/// As `NearestPoints`.
THEW_INLINE std::array<Vector, 2> Nearest(const Rod<Real>& a, const Rod<Real>& b) {
  const Vector w = b.from - a.from;
  const Real uu = Dot(a.along, a.along) + 1e-8;
  const Real vv = Dot(b.along, b.along) + 1e-8;
  const Real uv = Dot(a.along, b.along);
  const Real uw = Dot(a.along, w);
  const Real vw = Dot(b.along, w);
  const Real first = Clamp((uw * vv - vw * uv) / (1.001 * uu * vv - uv * uv), 0.0, 1.0);
  const Real t = Clamp((first * uv - vw) / vv, 0.0, 1.0);
  return {a.from + Clamp((t * uv + uw) / uu, 0.0, 1.0) * a.along, b.from + t * b.along};
}

/// Of the rods that make up a link's outline, the one that is nearest to another rod.
THEW_INLINE Rod<Real> Facing(Rod<Real> own, const Vector& breadth, const Rod<Real>& other) {
  const Vector away = other.from - own.from - 0.5 * own.along;
  const Real t = Clamp(-Dot(away, other.along) / (Dot(other.along, other.along) + 1e-8), 0.0, 1.0);
  const Real aside = Dot(away + t * other.along, breadth) / (Dot(breadth, breadth) + 1e-8);
  own.from += Clamp(aside, -1.0, 1.0) * breadth;
  return own;
}

THEW_INLINE Rod<Real> OutlineFacing(const Worlds& worlds, int link, const Rod<Real>& other) {
  const Vector breadth = worlds.readings.links[link].axes * worlds.body.links[link].breadth;
  return Facing(OutlineOf(worlds, link), breadth, other);
}

class ContactFinder {
 public:
  ContactFinder(const Topology& topology, const Ground& ground, Real dt, Worlds& worlds,
                Contacts& contacts)
      : topology_(topology), ground_(ground), dt_(dt), worlds_(worlds), contacts_(contacts) {
    constexpr double kSag = 4.0;  // Of one sphere under the whole weight, in g · softness².
    const Real softness = worlds.around.softness;
    contacts.stiffness = worlds.body.mass * (1.0 / kSag) / (softness * softness);
    contacts.firmness = contacts.stiffness * (dt + 0.5 * softness);
    for (int i = 0; i < kMostObstacles; ++i) {
      if (Any(worlds.around.obstacles[i].shape.radius > 0.0)) obstacle_count_ = i + 1;
    }
  }

  void Find() {
    count_ = 0;
    for (int link = 0; link < topology_.link_count; ++link) {
      contacts_.firsts[link] = count_;
      MeetGround(link);
      if (obstacle_count_ > 0) MeetObstacles(link);
    }
    contacts_.firsts[topology_.link_count] = count_;
  }

 private:
  /// No point of a body closes faster than this, m/s, as far as finding its contacts goes.
  static constexpr double kFastest = 12.0;
  static constexpr double kMargin = 0.001;  ///< m from the ground at which a contact is kept.

  /// Completes the next contact, which has its place, velocity and friction, and counts it.
  THEW_INLINE void Keep(Real gap, Real last_load) {
    Contact& contact = contacts_.all[count_++];
    const Real closing = -Dot(contact.velocity, contact.normal);
    // A contact that is still to come acts only on the part of the step that is left.
    const Real damped = contacts_.firmness * closing -
                        Select(gap > 0.0, contacts_.firmness / dt_, contacts_.stiffness) * gap;
    contact.force = Select(contact.near, damped, 0.0);
    const Real first = Clamp(contact.force, 0.0, kFirstLoad * 9.81 * worlds_.body.mass);
    contact.load = Select(contact.near, Select(last_load > 0.0, last_load, first), 0.0);
    contact.sliding = SlidingOf(contact.velocity, contact.normal);
  }

  THEW_INLINE void Stub(Mask is_sole_down, Contact& contact) const {
    constexpr double kSkid = 0.5;  // m/s.
    const Real momentum = worlds_.body.mass * Max(contact.sliding - kSkid, 0.0);
    contact.load +=
        Select(is_sole_down, worlds_.around.stubbing * contact.friction * momentum, 0.0);
  }

  THEW_INLINE void MeetGround(int index) {
    const Topology::Link& link = topology_.links[index];
    const Readings<Real>::Link& pose = worlds_.readings.links[index];
    const Vector origin = worlds_.state.place + pose.origin;
    const Real height = ground_.LeastDistance(origin);
    const Mask within_reach = height < worlds_.body.links[index].reach + kFastest * dt_;
    if (!Any(within_reach)) {
      for (int i = 0; i < link.sphere_count; ++i) worlds_.state.loads[link.first_sphere + i] = 0.0;
      return;
    }
    // Over a plane, the height of a sphere now and after the step are linear in its centre. That
    // rules most of them out cheaply.
    const Vector& up = ground_.plane_normal();
    const Vector up_now = TransposeTimes(pose.axes, up);
    const Vector up_next = TransposeTimes(pose.axes, up + dt_ * Cross(up, pose.spin));
    const Real height_next = height + dt_ * Dot(up, pose.velocity);
    for (int i = link.first_sphere; i < link.first_sphere + link.sphere_count; ++i) {
      const Real last_load = worlds_.state.loads[i];
      worlds_.state.loads[i] = 0.0;
      const BodyParams<Real>::Sphere& sphere = worlds_.body.spheres[i];
      const Real lowest =
          Min(height + Dot(up_now, sphere.centre), height_next + Dot(up_next, sphere.centre));
      const Mask may_touch = within_reach && sphere.present > 0.0 &&
                             (ground_.is_uneven() || lowest < sphere.radius + 2.0 * kMargin);
      if (!Any(may_touch)) continue;
      const Vector arm = pose.axes * sphere.centre;
      const Ground::Spot spot = ground_.Under(origin + arm);
      const Real gap = (origin.z + arm.z - spot.level) * spot.normal.z - sphere.radius;
      const Mask close = may_touch && gap < kFastest * dt_;
      if (!Any(close)) continue;
      const Vector reach = arm - sphere.radius * spot.normal;
      const Vector velocity = pose.velocity + Cross(pose.spin, reach);
      const Real closing = -Dot(velocity, spot.normal);
      const Mask near = close && gap < kMargin + dt_ * Max(closing, 0.0);
      if (!Any(near)) continue;
      Real& impact = worlds_.readings.means.impacts[index];
      impact = Max(impact, Select(near, closing, 0.0));
      Contact& contact = contacts_.all[count_];
      contact.sphere = i;
      contact.near = near;
      contact.point = pose.origin + reach;
      contact.normal = spot.normal;
      contact.velocity = velocity;
      contact.friction = kFrictionShare * Min(sphere.friction, spot.friction);
      contact.rolling = sphere.rolling;
      Keep(gap, last_load);
      Stub(near && gap < 0.0 && sphere.rolling == 0.0, contact);
    }
  }

  /// Only the nearest counts.
  void MeetObstacles(int index) {
    const Real radius = worlds_.body.links[index].outline.radius;
    Contact nearest{.sphere = Contact::kObstacle, .friction = 0.5};
    Real least = 1.0;
    for (int i = 0; i < obstacle_count_; ++i) {
      const Surroundings<Real>::Obstacle& obstacle = worlds_.around.obstacles[i];
      Rod<Real> shape = obstacle.shape;
      shape.from += worlds_.state.time * obstacle.velocity - worlds_.state.place;
      const auto [here, there] = Nearest(OutlineFacing(worlds_, index, shape), shape);
      const Real distance = Sqrt(Dot(here - there, here - there) + 1e-10);
      const Real gap = distance - radius - shape.radius;
      const Mask nearer = shape.radius > 0.0 && gap < least;
      least = Select(nearer, gap, least);
      nearest.normal = Select(nearer, 1.0 / distance * (here - there), nearest.normal);
      nearest.point = Select(nearer, here, nearest.point);
      nearest.velocity = Select(nearer, obstacle.velocity, nearest.velocity);
    }
    nearest.point -= radius * nearest.normal;
    nearest.velocity = VelocityAt(worlds_.readings.links[index], nearest.point) - nearest.velocity;
    nearest.near = least < Clamp(-dt_ * Dot(nearest.velocity, nearest.normal), 0.0, 0.5);
    if (!Any(nearest.near)) return;
    contacts_.all[count_] = nearest;
    Keep(least, 0.0);
  }

  const Topology& topology_;
  const Ground& ground_;
  Real dt_;
  Worlds& worlds_;
  Contacts& contacts_;
  int obstacle_count_ = 0;
  int count_ = 0;
};

struct SoftTouch {
  Spatial wrench;  ///< On the second of the two.
  Real depth, closing;
};

/// Two links that touch close a loop, which the solve cannot hold. So their force is soft, and is
/// taken at the old velocity.
/// @param nearest The points of their axes. @param radius Of the first.
THEW_INLINE SoftTouch Press(const BodyParams<Real>::Pair& pair, Mask touches,
                            const std::array<Vector, 2>& nearest, Real radius,
                            const std::array<const Readings<Real>::Link*, 2>& poses) {
  constexpr double kFriction = 0.6;
  const Vector way = nearest[1] - nearest[0];
  const Real distance = Sqrt(Dot(way, way) + 1e-10);
  const Real depth = Select(touches, pair.distance - distance, 0.0);
  const Vector normal = 1.0 / distance * way;
  const Vector point = nearest[0] + radius * normal;
  const Vector velocity = VelocityAt(*poses[1], point) - VelocityAt(*poses[0], point);
  const Real parting = Dot(velocity, normal);
  const Real load = Select(
      touches, Max(pair.stiffness * depth - Min(200.0 * depth, 1.0) * pair.damping * parting, 0.0),
      0.0);
  const Real grip = Min(kFriction * load / SlidingOf(velocity, normal), 2.0 * pair.damping);
  return {ForceAt(point, load * normal - grip * (velocity - parting * normal)), depth, -parting};
}

inline void TouchSelf(const Topology& topology, Worlds& worlds, Kinematics& kinematics) {
  std::array<Rod<Real>, kMostLinks> outlines;
  std::array<Vector, kMostLinks> middles;
  std::array<Vector, kMostLinks> breadths;
  std::array<Real, kMostLinks> halves;
  for (int i = 0; i < topology.link_count; ++i) {
    outlines[i] = OutlineOf(worlds, i);
    middles[i] = outlines[i].from + 0.5 * outlines[i].along;
    breadths[i] = worlds.readings.links[i].axes * worlds.body.links[i].breadth;
    halves[i] =
        Sqrt(0.25 * Dot(outlines[i].along, outlines[i].along) + Dot(breadths[i], breadths[i]));
  }
  const auto swell = [&](int link, const Vector& point) {
    const Vector taper = worlds.readings.links[link].axes * worlds.body.links[link].taper;
    return Dot(taper, point - middles[link]);
  };
  for (int i = 0; i < topology.pair_count; ++i) {
    const auto [a, b] = topology.pairs[i];
    BodyParams<Real>::Pair pair = worlds.body.pairs[i];
    const Real furthest = halves[a] + halves[b] + pair.distance;
    const Mask close = Dot(middles[a] - middles[b], middles[a] - middles[b]) < furthest * furthest;
    if (!Any(close)) continue;
    const auto [on_a, on_b] = Nearest(Facing(outlines[a], breadths[a], outlines[b]),
                                      Facing(outlines[b], breadths[b], outlines[a]));
    pair.distance += swell(a, on_a) + swell(b, on_b);
    const Mask touches =
        close && Dot(on_b - on_a, on_b - on_a) + 1e-10 < pair.distance * pair.distance;
    if (!Any(touches)) continue;
    const SoftTouch touch = Press(pair, touches, {on_a, on_b}, outlines[a].radius,
                                  {&worlds.readings.links[a], &worlds.readings.links[b]});
    kinematics.links[a].bias += touch.wrench;
    kinematics.links[b].bias -= touch.wrench;
    worlds.readings.means.overlap += touch.depth * touch.depth;
  }
}

/// Two hands on one hilt close such a loop too. @returns the other's pull on each weapon.
inline std::array<Spatial, 2> JoinHands(const Topology& topology, const Worlds& worlds,
                                        Kinematics& kinematics) {
  std::array<Spatial, 2> pulls{};
  for (int side = 0; side < 2; ++side) {
    const BodyParams<Real>::Grip& grip = worlds.body.grips[side];
    if (!Any(grip.share > 0.0)) continue;
    const Readings<Real>::Link& helping = worlds.readings.links[topology.hands[side]];
    const Readings<Real>::Link& leading = worlds.readings.links[topology.hands[1 - side]];
    const Vector palm = helping.origin + helping.axes * grip.palm;
    const Vector place = leading.origin + leading.axes * grip.place;
    const Vector pull = grip.stiffness * (place - palm) +
                        grip.damping * (VelocityAt(leading, palm) - VelocityAt(helping, palm));
    const Spatial wrench = ForceAt(palm, grip.share * pull);
    kinematics.links[topology.hands[side]].bias -= wrench;
    kinematics.links[topology.hands[1 - side]].bias += wrench;
    pulls[1 - side] -= wrench;
  }
  return pulls;
}

}  // namespace thew::planning::THEW_WIDTH
