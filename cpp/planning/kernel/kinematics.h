// From a state to the poses of the links, and to the parts of their equations that follow.
#pragma once

#include "planning/kernel.h"
#include "planning/kernel/algebra.h"

namespace thew::planning::THEW_WIDTH {

using Worlds = World<Real>;
static_assert(sizeof(Worlds) == kWidth * sizeof(World<float>));

inline Worlds& WorldsOf(const Pack& pack) { return *reinterpret_cast<Worlds*>(pack.numbers); }

/// Everything is in the world's axes and about the root, so no inertia is ever transformed.
struct Kinematics {
  struct Link {
    Tensor inertia;  ///< About its centre of mass.
    Vector centre;
    Spatial bias;  ///< The wrench that it needs if no joint accelerates, less the outside forces.
    Vector coasting_turn, coasting_shift;  ///< Its accelerations then, with gravity's opposite.
  };

  std::array<Link, kMostLinks> links;
  std::array<Spatial, kMostAxes> twists;    ///< For a unit speed of each axis.
  std::array<Angle, kMostAxes> hinges;      ///< How far each is turned about its link's axis.
  std::array<Matrix, kMostLinks> to_rates;  ///< Of a ball's angles, from its speeds.
};

inline Matrix RotationOf(const std::array<Real, 4>& quaternion) {
  const auto& [w, x, y, z] = quaternion;
  return {Vector{1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)},
          Vector{2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)},
          Vector{2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)}};
}

/// A ball at a swing about x and y and then a twist about z, as in `JointAngles`.
struct Ball {
  Ball(const Topology& topology, const Worlds& worlds, int first_axis) {
    constexpr double kLargestSwing = 3.0;
    const auto coordinate = [&](int k) {
      const int axis = first_axis + k;
      return topology.axes[axis].sign * (worlds.state.angles[axis] - worlds.body.axes[axis].centre);
    };
    const Real x = coordinate(0);
    const Real y = coordinate(1);
    const Real square = x * x + y * y + 1e-4;
    const Real size = Sqrt(square);
    const Angle swing = SineAndCosine(Min(size, kLargestSwing));
    const Angle twist = SineAndCosine(coordinate(2));
    const Real sinc = swing.sine / size;
    const Real first = (1.0 - swing.cosine) / square;
    const Real second = (1.0 - sinc) / square;

    const Vector swung_x{1.0 - first * y * y, first * x * y, -sinc * y};
    const Vector swung_y{first * x * y, 1.0 - first * x * x, sinc * x};
    rotation = {twist.cosine * swung_x + twist.sine * swung_y,
                twist.cosine * swung_y - twist.sine * swung_x,
                Vector{sinc * y, -sinc * x, swing.cosine}};

    const auto untwisted = [&](const Vector& v) -> Vector {
      return {twist.cosine * v.x + twist.sine * v.y, twist.cosine * v.y - twist.sine * v.x, v.z};
    };
    const Vector by_x = untwisted({1.0 - second * y * y, second * x * y, first * y});
    const Vector by_y = untwisted({second * x * y, 1.0 - second * x * x, -first * x});
    const Vector by_z{0.0, 0.0, 1.0};
    const Real over = 1.0 / (by_x.x * by_y.y - by_y.x * by_x.y);
    to_speeds = {by_x, by_y, by_z};
    to_rates = {over * Vector{by_y.y, -by_x.y, by_x.y * by_y.z - by_y.y * by_x.z},
                over * Vector{-by_y.x, by_x.x, by_y.x * by_x.z - by_x.x * by_y.z}, by_z};
    // The angles and the speeds of the axes carry those axes' signs.
    const Topology::Axis* axes = &topology.axes[first_axis];
    for (Matrix* matrix : {&to_speeds, &to_rates}) {
      for (int k = 0; k < 3; ++k) {
        Vector& column = (*matrix)[k];
        column = {axes[0].sign * axes[k].sign * column.x, axes[1].sign * axes[k].sign * column.y,
                  axes[2].sign * axes[k].sign * column.z};
      }
    }
  }

  Matrix rotation;
  Matrix to_speeds;
  Matrix to_rates;
};

THEW_INLINE void FindErrors(const Topology::Link& link, const State<Real>& state,
                            std::array<Real, kMostAxes>& errors) {
  for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis)
    errors[axis] = state.targets[axis] - state.angles[axis];
}

/// From errors in a ball's angles to those about its axes.
THEW_INLINE void TurnErrors(const Ball& ball, int first, std::array<Real, kMostAxes>& errors) {
  const Vector error = ball.to_speeds * Vector{errors[first], errors[first + 1], errors[first + 2]};
  errors[first] = error.x;
  errors[first + 1] = error.y;
  errors[first + 2] = error.z;
}

/// A processor overlaps these series when they stand together, and not when a pose waits for each.
THEW_INLINE void TurnHinges(const Topology& topology, const State<Real>& state,
                            Kinematics& kinematics) {
  for (int i = 1; i < topology.link_count; ++i) {
    const Topology::Link& link = topology.links[i];
    if (link.is_ball) continue;
    for (int axis = link.first_axis; axis < link.first_axis + link.axis_count; ++axis)
      kinematics.hinges[axis] = SineAndCosine(topology.axes[axis].sign * state.angles[axis]);
  }
}

/// Turns a link, which starts as a copy of its parent, through its joint.
/// @param errors Gets how far each axis has to turn to reach the reflex's targets.
THEW_INLINE void PassJoint(const Topology& topology, int index, Worlds& worlds,
                           Kinematics& kinematics, std::array<Real, kMostAxes>& errors) {
  const Topology::Link& link = topology.links[index];
  const State<Real>& state = worlds.state;
  Readings<Real>::Link& pose = worlds.readings.links[index];
  Vector& coasting = kinematics.links[index].coasting_turn;
  Matrix& r = pose.axes;
  const int first = link.first_axis;
  FindErrors(link, state, errors);

  const Vector carrier = pose.spin;
  if (link.is_ball) {
    const Ball ball(topology, worlds, first);
    r = {r * ball.rotation[0], r * ball.rotation[1], r * ball.rotation[2]};
    kinematics.to_rates[index] = ball.to_rates;
    TurnErrors(ball, first, errors);
  }
  for (int axis = first; axis < first + link.axis_count; ++axis) {
    const auto [about, sign] = topology.axes[axis];
    const Vector direction = sign * r[about];
    const Vector spin = state.speeds[axis] * direction;
    kinematics.twists[axis] = {direction, Cross(pose.origin, direction)};
    coasting += Cross(link.is_ball ? carrier : pose.spin, spin);
    pose.spin += spin;
    if (link.is_ball) continue;
    const Angle& angle = kinematics.hinges[axis];
    Vector& u = r[(about + 1) % 3];
    Vector& v = r[(about + 2) % 3];
    const Vector turned = angle.cosine * u + angle.sine * v;
    v = angle.cosine * v - angle.sine * u;
    u = turned;
  }
}

/// Fills the readings' poses, and `kinematics`.
inline void Pose(const Topology& topology, Worlds& worlds, Kinematics& kinematics,
                 std::array<Real, kMostAxes>& errors) {
  Readings<Real>& readings = worlds.readings;
  TurnHinges(topology, worlds.state, kinematics);
  for (int i = 0; i < topology.link_count; ++i) {
    const BodyParams<Real>::Link& link = worlds.body.links[i];
    Readings<Real>::Link& pose = readings.links[i];
    Kinematics::Link& own = kinematics.links[i];
    if (const int parent = topology.links[i].parent; parent < 0) {
      pose = {RotationOf(worlds.state.orientation), {}, worlds.state.velocity, worlds.state.spin};
      own.coasting_turn = {};
      own.coasting_shift = worlds.around.haul + Vector{0.0, 0.0, worlds.around.gravity};
    } else {
      const Kinematics::Link& above = kinematics.links[parent];
      pose = readings.links[parent];
      const Vector arm = pose.axes * link.offset;
      const Vector swing = Cross(pose.spin, arm);
      pose.origin += arm;
      pose.velocity += swing;
      own.coasting_turn = above.coasting_turn;
      own.coasting_shift =
          above.coasting_shift + Cross(above.coasting_turn, arm) + Cross(pose.spin, swing);
      if (topology.links[i].is_turned)
        pose.axes = {pose.axes * link.turn[0], pose.axes * link.turn[1], pose.axes * link.turn[2]};
      PassJoint(topology, i, worlds, kinematics, errors);
    }
  }
  for (int i = 0; i < topology.link_count; ++i) {
    const BodyParams<Real>::Link& link = worlds.body.links[i];
    const Readings<Real>::Link& pose = readings.links[i];
    Kinematics::Link& own = kinematics.links[i];
    const Matrix& r = pose.axes;
    const Tensor& local = link.inertia;
    own.inertia = {};
    AddOuter(own.inertia, r * Vector{local.xx, local.xy, local.xz}, r[0]);
    AddOuter(own.inertia, r * Vector{local.xy, local.yy, local.yz}, r[1]);
    AddOuter(own.inertia, r * Vector{local.xz, local.yz, local.zz}, r[2]);
    const Vector arm = r * link.com;
    const Vector swing = Cross(pose.spin, arm);
    const Vector whirl = own.inertia * pose.spin;
    own.centre = pose.origin + arm;
    own.bias = ForceAt(own.centre, link.mass * (own.coasting_shift + Cross(own.coasting_turn, arm) +
                                                Cross(pose.spin, swing)));
    own.bias.angular += own.inertia * own.coasting_turn + Cross(pose.spin, whirl);
  }
}

/// Fills the readings' totals, which no step needs.
inline void SumMomenta(const Topology& topology, const Kinematics& kinematics, Worlds& worlds) {
  Readings<Real>& readings = worlds.readings;
  Vector moment{};
  Spatial momentum{};
  for (int i = 0; i < topology.link_count; ++i) {
    const BodyParams<Real>::Link& link = worlds.body.links[i];
    const Readings<Real>::Link& pose = readings.links[i];
    const Kinematics::Link& own = kinematics.links[i];
    const Vector swing = Cross(pose.spin, pose.axes * link.com);
    moment += link.mass * own.centre;
    momentum += ForceAt(own.centre, link.mass * (pose.velocity + swing));
    momentum.angular += own.inertia * pose.spin;
  }
  const Real over = 1.0 / worlds.body.mass;
  readings.com = over * moment;
  readings.com_velocity = over * momentum.linear;
  readings.momentum = momentum.angular - Cross(readings.com, momentum.linear);
}

}  // namespace thew::planning::THEW_WIDTH
