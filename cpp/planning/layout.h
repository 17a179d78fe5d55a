// The numbers of one world of the planning model.
//
// A struct with the parameter `Real` holds nothing but numbers of that type. With `float` it is one
// world, and in the kernel it is as many worlds as there are lanes, field by field.
#pragma once

#include <array>
#include <cstdint>

#include "planning/athlete/layout.h"
#include "planning/sizes.h"

namespace thew::planning {

/// What all the bodies of a batch have in common. Segments that no joint parts are one link.
struct Topology {
  struct Link {
    int parent = -1;  ///< The links are in depth-first order.
    int first_axis = 0;
    int axis_count = 0;
    int first_sphere = 0;
    int sphere_count = 0;
    bool is_ball = false;
    bool is_turned = false;  ///< Whether its axes differ from its parent's, with the joint at zero.

    bool operator==(const Link&) const = default;
  };
  struct Axis {
    int about = 0;  ///< x, y or z of its link.
    int sign = 1;

    bool operator==(const Axis&) const = default;
  };
  struct Panel {
    int link = 0;
    std::array<int, 2> folds{};  ///< The axes that fold its wing.

    bool operator==(const Panel&) const = default;
  };

  int link_count = 0;
  int axis_count = 0;
  int sphere_count = 0;
  int pair_count = 0;
  int panel_count = 0;
  int chest = 0;
  std::array<int, 2> hands{};
  int flesh_count = 0;
  std::array<int, kMostLinks> flesh{};  ///< The links that a weapon can meet: all but the wings.
  std::array<Link, kMostLinks> links{};
  std::array<Axis, kMostAxes> axes{};
  std::array<std::array<int, 2>, kMostPairs> pairs{};  ///< Links that may meet.
  std::array<Panel, kMostPanels> panels{};
  std::array<int, kMostSegments> link_of{};  ///< For each segment.

  bool operator==(const Topology&) const = default;
};

template <class Real>
struct Triple {
  Real x, y, z;
};

/// Its columns.
template <class Real>
using Axes = std::array<Triple<Real>, 3>;

template <class Real>
struct Symmetric {
  Real xx, yy, zz, xy, xz, yz;
};

template <class Real>
struct Rod {
  Triple<Real> from;
  Triple<Real> along;
  Real radius;
};

/// One body, with its armour, what it holds and its injuries. Places are in their link's frame.
template <class Real>
struct BodyParams {
  struct Link {
    Triple<Real> offset;
    Axes<Real> turn;
    Real mass;
    Triple<Real> com;
    Symmetric<Real> inertia;  ///< About that.
    Real reach;               ///< Of its furthest sphere from its joint.
    /// What meets the other links, and obstacles. The next two are as in `Outline`.
    Rod<Real> outline;
    Triple<Real> breadth, taper;
  };
  struct Axis {
    Real centre;  ///< See `Body::centres`.
    Real lower, upper, rest;
    Real stiffness, damping, armature;
    Real stop_stiffness;  ///< N·m/rad.
    Real reflex_stiffness, reflex_damping;
    Real leverage;  ///< Scales its actions, so that a softer reflex can still use all its strength.
    Real bracing;   ///< The torque with which the reflex sets its two muscles against each other.
    Real lent;      ///< 1 if a policy has no say over it, and it keeps its target.
  };
  struct Muscle {
    Real max_torque, max_speed, tendon_stretch;
    Real fatigue_rate, recovery_rate, rest_multiplier;
    Real bend, inverse_max_speed;
    Real rise, fall;   ///< See `Lag`.
    Real power;        ///< See `MuscleState::Power`.
    Real recruitment;  ///< The activation that the reflex gives it for each N·m.

    [[nodiscard]] Real curvature() const { return bend; }
    [[nodiscard]] Real slowness() const { return inverse_max_speed; }
  };
  /// The ground is met only by these. A corner of a sole is one with no radius.
  struct Sphere {
    Triple<Real> centre;
    Real radius;
    Real friction;  ///< The lesser of this and the ground's holds.
    Real rolling;   ///< The arm with which its load resists turning, m.
    Real present;   ///< 0 for one of a weapon that is not held.
  };
  struct Pair {
    Real distance;  ///< Between their outlines' axes, at which they touch.
    Real stiffness, damping;
  };
  struct Panel {
    Triple<Real> centre;
    Real area;
  };
  /// In its hand's frame. That link has its mass too.
  struct Weapon {
    Rod<Real> shape;  ///< An empty hand's has no radius.
    Triple<Real> com;
    Real inertia;  ///< About that, and across its length.
    Real tearing_force, tearing_torque, twisting_torque;
  };
  /// A second hand on a hilt is drawn to its place there.
  struct Grip {
    Triple<Real> palm;
    Triple<Real> place;  ///< In the other hand's frame.
    Real share;          ///< 1 if it is on that hilt, and otherwise 0.
    Real stiffness, damping;
  };

  Real mass, height, hip_height, head_height;
  Real armour_mass;
  Real aspect_ratio;
  Real aim_lag;         ///< Of the reflex's targets behind their aims, s.
  Real co_contraction;  ///< See `Brace`.
  std::array<Link, kMostLinks> links;
  std::array<Axis, kMostAxes> axes;
  std::array<Muscle, kMostMuscles> muscles;
  std::array<Sphere, kMostSpheres> spheres;
  std::array<Pair, kMostPairs> pairs;
  std::array<Panel, kMostPanels> panels;
  std::array<Triple<Real>, kMostSegments> segment_centres;  ///< With no burden.
  std::array<Triple<Real>, 2> tips;  ///< Of what each hand holds, or its palm, in the hand's frame.
  std::array<Real, 2> held_masses;
  std::array<Weapon, 2> weapons;
  std::array<Grip, 2> grips;
};

/// The top of uneven ground, on a square grid that starts at x = y = 0.
struct HeightMap {
  static constexpr int kSide = 192;

  float spacing = 0.04F;
  float highest = 0.0F;
  std::array<float, std::size_t{kSide} * kSide> heights{};  ///< A row for each x.
  std::array<float, std::size_t{kSide} * kSide> frictions{};
};

/// Ground as a formula, whose risers are true walls. Along x it is flat, goes up, is flat, goes
/// down, and so on. The middle of a lower flat is at x = 0.
template <class Real>
struct Course {
  Real rise, run;       ///< Of each step. With no run, there is no course.
  Real count;           ///< Of the steps in a flight.
  Real flat;            ///< The length between two flights.
  Real stepped;         ///< 1 for stairs, and 0 for a ramp.
  Real bump;            ///< The height of the waves that lie over all of it.
  Real wave_x, wave_y;  ///< rad/m.
};

template <class Real>
struct Surroundings {
  /// It keeps its velocity, whatever it meets.
  struct Obstacle {
    Rod<Real> shape;  ///< At time zero. One with no radius is not there.
    Triple<Real> velocity;
  };

  Real gravity;
  Triple<Real> haul;  ///< The acceleration of the ground, in whose frame the world is.
  Real level, rise_x, rise_y, friction;  ///< Of a plane of ground. A height map replaces these.
  Real softness;                         ///< See `Surface`.
  Real drag;                             ///< Likewise.
  Real slickness;  ///< How much less friction the ground has than the body believes, in practice.
  Course<Real> course;  ///< It replaces the plane.
  Real air_density;
  Triple<Real> wind;
  Triple<Real> push;  ///< On the chest, N.
  Real harness;       ///< The share of the body's weight that is borne at the chest, in practice.
  /// How hard the ground catches a foot that skids, in practice: its extra load over the body's
  /// mass and its speed, 1/s. MuJoCo presses a sliding contact apart, so a toe stubs there.
  Real stubbing;
  std::array<Obstacle, kMostObstacles> obstacles;
};

/// The angles are those of `JointAngles`. The speeds of a ball are about its link's axes.
template <class Real>
struct State {
  Real time;
  /// Where it began: a place on the ground, and the cosine and sine of a heading. A program's
  /// places are from there.
  Triple<Real> home;
  std::array<Real, 2> home_heading;
  Triple<Real> place;
  std::array<Real, 4> orientation;
  Triple<Real> velocity, spin;  ///< In the world's axes.
  std::array<Real, kMostAxes> angles, speeds;
  std::array<Real, kMostAxes> targets;     ///< Of the reflex.
  std::array<Real, kMostAxes> aims;        ///< The targets follow these, with a short lag.
  std::array<Real, kActionCount> actions;  ///< The last that a policy has taken.
  std::array<Real, kMostMuscles> excitation, activation, fatigue, fibre_speed;
  std::array<Real, kMostSpheres> loads;  ///< In the last step, N.
  std::array<Real, kMemorySize> memory;  ///< A program's own.
  std::array<Real, kMostInputs> inputs;  ///< What is asked of it, for a program to read.
};

/// What follows from a state. Places are from the root's, in the world's axes.
template <class Real>
struct Readings {
  struct Link {
    Axes<Real> axes;
    Triple<Real> origin, velocity, spin;
    Real clearance;  ///< Of its joint over the ground, m.
    Real load;  ///< Its mean load, as that share of the body's weight would be on the Earth, N.
  };

  std::array<Link, kMostLinks> links;
  Triple<Real> com, com_velocity, momentum;

  /// Means over the last advance.
  struct Means {
    std::array<Real, kMostLinks> loads;    ///< From the ground, N.
    std::array<Real, kMostLinks> impacts;  ///< The fastest that it closed on the ground, m/s.
    std::array<Real, kMostAxes> torques;   ///< Of the muscles, N·m.
    Real effort;                           ///< Of the squared activations.
    Real overlap;                          ///< The sum of the squared depths of self-contact, m².
    Real strain;                           ///< The sum of the angles beyond the ranges, rad.
    Real slip;                             ///< The power of friction, W.
    Real struck;                           ///< The force of the obstacles, N.
    Real self_hit;                   ///< The fastest that a weapon closed on its wielder, m/s.
    std::array<Real, 2> grip_loads;  ///< See `Hand::load`.
  } means;
};

template <class Real>
struct World {
  BodyParams<Real> body;
  Surroundings<Real> around;
  State<Real> state;
  athlete::Athlete<Real> athlete;
  Readings<Real> readings;
};

}  // namespace thew::planning
