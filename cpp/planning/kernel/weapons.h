// A weapon is a part of its hand. But it also meets its wielder, and wrenches at the grip.
#pragma once

#include "planning/kernel/solve.h"

namespace thew::planning::THEW_WIDTH {

class Weapons {
 public:
  Weapons(const Topology& topology, Real dt, Worlds& worlds, Kinematics& kinematics)
      : topology_(topology), dt_(dt), worlds_(worlds), kinematics_(kinematics) {}

  /// @param pulls Of a second hand, on each.
  void TouchWielder(const std::array<Spatial, 2>& pulls) {
    for (int side = 0; side < 2; ++side) {
      touches_[side] = pulls[side];
      if (!Any(IsArmed(side))) continue;
      const Readings<Real>::Link& hand = worlds_.readings.links[topology_.hands[side]];
      const Rod<Real>& local = worlds_.body.weapons[side].shape;
      const Rod<Real> shape{hand.origin + hand.axes * local.from, hand.axes * local.along,
                            local.radius};
      for (int i = 0; i < topology_.flesh_count; ++i) {
        const int link = topology_.flesh[i];
        if (link != topology_.hands[side] && link != topology_.links[topology_.hands[side]].parent)
          Touch(side, shape, link);
      }
    }
  }

  /// A grip gives a weapon the part of its acceleration that its contacts do not.
  void StrainGrips(const Solver& solver, const Contacts& contacts) {
    for (int side = 0; side < 2; ++side) {
      if (!Any(IsArmed(side))) continue;
      const int link = topology_.hands[side];
      const BodyParams<Real>::Weapon& weapon = worlds_.body.weapons[side];
      const Readings<Real>::Link& hand = worlds_.readings.links[link];
      const Kinematics::Link& coasting = kinematics_.links[link];
      const Spatial& driven = solver.link_acceleration(link);
      const Vector arm = hand.axes * weapon.com;
      const Vector centre = hand.origin + arm;
      const Vector shift = driven.linear + Cross(driven.angular, centre) + coasting.coasting_shift +
                           Cross(coasting.coasting_turn, arm) +
                           Cross(hand.spin, Cross(hand.spin, arm));
      const Vector along = hand.axes * weapon.shape.along;
      const Vector turn = driven.angular + coasting.coasting_turn;
      Spatial wrench = ForceAt(centre, worlds_.body.held_masses[side] * shift);
      wrench.angular +=
          weapon.inertia * (turn - Dot(turn, along) / (Dot(along, along) + 1e-6) * along);
      wrench -= touches_[side];
      wrench -= FromGround(link, contacts);

      const Vector palm = hand.origin + hand.axes * worlds_.body.grips[side].palm;
      const Vector whole = wrench.angular - Cross(palm, wrench.linear);
      const Vector twist = Dot(whole, along) / (Dot(along, along) + 1e-6) * along;
      const Vector torque =
          1.0 / weapon.tearing_torque * (whole - twist) + 1.0 / weapon.twisting_torque * twist;
      const Vector force = 1.0 / weapon.tearing_force * wrench.linear;
      worlds_.readings.means.grip_loads[side] +=
          Select(IsArmed(side), Sqrt(Dot(torque, torque) + Dot(force, force)), 0.0);
    }
  }

 private:
  [[nodiscard]] THEW_INLINE Mask IsArmed(int side) const {
    return worlds_.body.weapons[side].shape.radius > 0.0;
  }

  THEW_INLINE void Touch(int side, const Rod<Real>& shape, int link) {
    const int hand = topology_.hands[side];
    const Rod<Real> other = OutlineFacing(worlds_, link, shape);
    const auto [here, there] = Nearest(shape, other);
    const Real reach = shape.radius + other.radius;
    const Mask touches = IsArmed(side) && Dot(there - here, there - here) < reach * reach;
    if (!Any(touches)) return;

    // It is as stiff as an explicit step allows, for the mass that is felt there.
    const BodyParams<Real>::Link& fist = worlds_.body.links[hand];
    const Vector lever = here - kinematics_.links[hand].centre;
    const Real mass = 0.5 / (1.0 / fist.mass + 1.0 / worlds_.body.links[link].mass +
                             Dot(lever, lever) / (worlds_.body.weapons[side].inertia + 1e-6));
    const SoftTouch touch =
        Press({reach, 0.5 * mass / (dt_ * dt_), 0.4 * mass / dt_}, touches, {here, there},
              shape.radius, {&worlds_.readings.links[hand], &worlds_.readings.links[link]});
    kinematics_.links[hand].bias += touch.wrench;
    kinematics_.links[link].bias -= touch.wrench;
    touches_[side] -= touch.wrench;
    Readings<Real>::Means& means = worlds_.readings.means;
    means.self_hit = Max(means.self_hit, Select(touches, touch.closing, 0.0));
  }

  [[nodiscard]] Spatial FromGround(int link, const Contacts& contacts) const {
    const Topology::Link& own = topology_.links[link];
    Spatial wrench{};
    for (int i = contacts.firsts[link]; i < contacts.firsts[link + 1]; ++i) {
      const Contact& contact = contacts.all[i];
      if (contact.sphere < own.first_sphere + own.sphere_count - kHeldSpheres) continue;
      const Vector slide =
          contact.velocity - Dot(contact.velocity, contact.normal) * contact.normal;
      const Real drag = contact.friction / SlidingOf(contact.velocity, contact.normal);
      wrench += ForceAt(contact.point, contact.load * (contact.normal - drag * slide));
    }
    return wrench;
  }

  const Topology& topology_;
  Real dt_;
  Worlds& worlds_;
  Kinematics& kinematics_;
  std::array<Spatial, 2> touches_{};  ///< Of its wielder, on each.
};

}  // namespace thew::planning::THEW_WIDTH
