// The accelerations of one step, by Featherstone's articulated-body algorithm.
#pragma once

#include "planning/kernel/contacts.h"
#include "planning/kernel/joints.h"

namespace thew::planning::THEW_WIDTH {

class Solver {
 public:
  /// An axis' acceleration is `free + coupling · a`, for its parent's acceleration a.
  struct Response {
    Spatial coupling;
    Real free;
  };
  struct Scratch {
    std::array<Response, kMostAxes> responses;
    std::array<Real, kMostAxes> accelerations;
    std::array<Spatial, kMostLinks> link_accelerations;
    std::array<Articulated, kMostLinks> branches;
  };

  Solver(const Topology& topology, const Kinematics& kinematics, const JointLoads& loads, Real dt,
         Worlds& worlds, Contacts& contacts, Scratch& scratch)
      : topology_(topology),
        kinematics_(kinematics),
        loads_(loads),
        dt_(dt),
        worlds_(worlds),
        contacts_(contacts),
        scratch_(scratch) {}

  void Solve(int passes) {
    for (int axis = 0; axis < topology_.axis_count; ++axis) scratch_.accelerations[axis] = 0.0;
    for (int pass = 1; pass <= passes; ++pass) Spread(Gather(), pass == passes);
  }

  /// Beyond that with which it would coast.
  [[nodiscard]] const Spatial& link_acceleration(int link) const {
    return scratch_.link_accelerations[link];
  }
  [[nodiscard]] const std::array<Real, kMostAxes>& accelerations() const {
    return scratch_.accelerations;
  }

 private:
  THEW_INLINE void AddLink(int index, Articulated& total) const {
    const Kinematics::Link& link = kinematics_.links[index];
    total.rotational += link.inertia;
    total.AddPointMass(worlds_.body.links[index].mass, link.centre);
    total.bias += link.bias;
    if (contacts_.firsts[index] == contacts_.firsts[index + 1]) return;

    Real resistance = 0.0;
    for (int i = contacts_.firsts[index]; i < contacts_.firsts[index + 1]; ++i) {
      const Contact& contact = contacts_.all[i];
      const Mask bears = contact.load > 0.0;
      if (!Any(bears)) continue;
      const Real grip = contact.friction * contact.load / contact.sliding;
      const Real firmness = Select(bears, contacts_.firmness, 0.0);
      const Spatial row = ForceAt(contact.point, contact.normal);
      total.AddPointMass(dt_ * grip, contact.point);
      total.AddOuter(dt_ * (firmness - grip) * row, row);
      const Real along_normal =
          Select(bears, contact.force, 0.0) + grip * Dot(contact.velocity, contact.normal);
      total.bias += ForceAt(contact.point, grip * contact.velocity - along_normal * contact.normal);
      resistance += contact.rolling * contact.load;
    }
    constexpr double kLeastSpin = 0.1;  // rad/s.
    const Vector& spin = worlds_.readings.links[index].spin;
    const Real drag = resistance / Sqrt(Dot(spin, spin) + kLeastSpin * kLeastSpin);
    AddDiagonal(total.rotational, dt_ * drag);
    total.bias.angular += drag * spin;
  }

  THEW_INLINE void Eliminate(int axis, bool is_hinge, Articulated& total) {
    const Spatial& twist = kinematics_.twists[axis];
    const Spatial wrench = total.Times(twist);
    Real inertia = Max(Dot(wrench, twist), 0.0) + loads_[axis].inertia;
    Real torque = loads_[axis].torque - Dot(total.bias, twist);
    if (is_hinge) {
      const BodyParams<Real>::Axis& joint = worlds_.body.axes[axis];
      const Real next = worlds_.state.angles[axis] + dt_ * worlds_.state.speeds[axis];
      const Real guess = next + dt_ * dt_ * scratch_.accelerations[axis];
      const Real stop = Clamp(guess, joint.lower, joint.upper);
      const Real stiffness = Select(stop != guess, joint.stop_stiffness, 0.0);
      torque += stiffness * (stop - next);
      inertia += dt_ * dt_ * stiffness;
    }
    const Real over = 1.0 / inertia;
    const Response& response = scratch_.responses[axis] = {-over * wrench, over * torque};
    total.AddOuter(response.coupling, wrench);
    total.bias += response.free * wrench;
  }

  /// From the leaves to the root. @returns the whole body, as the root feels it.
  Articulated Gather() {
    std::array<bool, kMostLinks> waits{};
    Articulated total{};
    for (int i = topology_.link_count - 1; i >= 0; --i) {
      const Topology::Link& link = topology_.links[i];
      if (waits[i]) total += scratch_.branches[i];
      AddLink(i, total);
      for (int axis = link.first_axis + link.axis_count - 1; axis >= link.first_axis; --axis)
        Eliminate(axis, !link.is_ball, total);
      if (link.parent == i - 1) continue;
      if (waits[link.parent]) total += scratch_.branches[link.parent];
      scratch_.branches[link.parent] = total;
      waits[link.parent] = true;
      total = {};
    }
    return total;
  }

  /// The acceleration at which it needs no wrench, by Gaussian elimination.
  static Spatial FreeAcceleration(const Articulated& body) {
    const Tensor& r = body.rotational;
    const Tensor& t = body.translational;
    const Matrix& c = body.coupling;
    const Spatial b = -1.0 * body.bias;
    std::array<std::array<Real, 7>, 6> rows{
        {{r.xx, r.xy, r.xz, c[0].x, c[1].x, c[2].x, b.angular.x},
         {0.0, r.yy, r.yz, c[0].y, c[1].y, c[2].y, b.angular.y},
         {0.0, 0.0, r.zz, c[0].z, c[1].z, c[2].z, b.angular.z},
         {0.0, 0.0, 0.0, t.xx, t.xy, t.xz, b.linear.x},
         {0.0, 0.0, 0.0, 0.0, t.yy, t.yz, b.linear.y},
         {0.0, 0.0, 0.0, 0.0, 0.0, t.zz, b.linear.z}}};
    for (int i = 0; i < 6; ++i) {
      rows[i][i] = 1.0 / rows[i][i];
      for (int below = i + 1; below < 6; ++below) {
        const Real share = rows[i][below] * rows[i][i];
        for (int k = below; k < 7; ++k) rows[below][k] -= share * rows[i][k];
      }
    }
    std::array<Real, 6> x;
    for (int i = 5; i >= 0; --i) {
      for (int k = i + 1; k < 6; ++k) rows[i][6] -= rows[i][k] * x[k];
      x[i] = rows[i][6] * rows[i][i];
    }
    return {{x[0], x[1], x[2]}, {x[3], x[4], x[5]}};
  }

  THEW_INLINE void Correct(int link, bool is_last, Contact& contact) {
    const Spatial& a = scratch_.link_accelerations[link];
    const Vector gain = dt_ * (a.linear + Cross(a.angular, contact.point));
    const Real force = Max(contact.force - contacts_.firmness * Dot(gain, contact.normal), 0.0);
    const Real sliding = SlidingOf(contact.velocity + gain, contact.normal);
    const Mask bore = contact.load > 0.0;
    const Real grip = contact.friction * contact.load / contact.sliding;
    // One that was left out has sunk unresisted, so its spring overstates its load.
    contact.load =
        Select(bore, force, Select(contact.near, Min(force, 0.04 * 9.81 * worlds_.body.mass), 0.0));
    contact.sliding = sliding;
    if (!is_last) return;
    Readings<Real>::Means& means = worlds_.readings.means;
    if (contact.sphere == Contact::kObstacle) {
      means.struck += Select(bore, force, 0.0);
      return;
    }
    worlds_.state.loads[contact.sphere] = contact.load;
    means.loads[link] += Select(bore, force, 0.0);
    means.slip += grip * (sliding * sliding - kCreep * kCreep);
  }

  /// From the root to the leaves. It also makes a better guess of each contact.
  void Spread(const Articulated& body, bool is_last) {
    for (int i = 0; i < topology_.link_count; ++i) {
      const Topology::Link& link = topology_.links[i];
      Spatial a = i == 0 ? FreeAcceleration(body) : scratch_.link_accelerations[link.parent];
      for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis) {
        scratch_.accelerations[axis] =
            scratch_.responses[axis].free + Dot(scratch_.responses[axis].coupling, a);
        a += scratch_.accelerations[axis] * kinematics_.twists[axis];
      }
      scratch_.link_accelerations[i] = a;
      for (int k = contacts_.firsts[i]; k < contacts_.firsts[i + 1]; ++k)
        Correct(i, is_last, contacts_.all[k]);
    }
  }

  const Topology& topology_;
  const Kinematics& kinematics_;
  const JointLoads& loads_;
  Real dt_;
  Worlds& worlds_;
  Contacts& contacts_;
  Scratch& scratch_;
};

}  // namespace thew::planning::THEW_WIDTH
