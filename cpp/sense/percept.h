// All that a character's controller may know.
#pragma once

#include <array>
#include <optional>

#include "body/dynamics.h"
#include "body/joints.h"
#include "body/musculature.h"
#include "equipment/weapons/hand.h"
#include "sense/track.h"

namespace thew::sense {

/// What the body felt over the last tick, as means.
struct ContactSensors {
  explicit ContactSensors(const body::Body& body)
      : ground_force(Matrix::Zero(body.skeleton.link_count(), 3)),
        ground_normal(ground_force),
        ground_outline(Matrix::Zero(body.skeleton.link_count(), 6)),
        touch(Matrix::Zero(body.skeleton.link_count(), 6)),
        places(Matrix::Zero(body.skeleton.link_count(), 4)),
        torque(Vector::Zero(body.skeleton.axis_count())),
        reaction(Vector::Zero(body.skeleton.dof_count())),
        support(reaction) {}

  Matrix ground_force;    ///< A row for each link, N.
  Matrix ground_normal;   ///< Likewise: the sum of the ground's normals times their loads.
  Matrix ground_outline;  ///< Likewise: the lowest and highest corners of a box round them.
  Matrix touch;           ///< Likewise: the wrench from other bodies, about the world's origin.
  Matrix places;    ///< Likewise: the sum of contact points times forces, then of those forces.
  Vector torque;    ///< Across each axis, from muscles, darkfire, stiffness and ligaments, N·m.
  Vector reaction;  ///< Generalised force of all contacts and joint stops.
  Vector support;   ///< Likewise of the air on its wings, and of darkfire's vents.
  /// For each hand, the wrench of all that touches what it leads, about the world's origin.
  Eigen::Matrix<double, 2, 6> held = Eigen::Matrix<double, 2, 6>::Zero();
  Eigen::Vector4d held_place = Eigen::Vector4d::Zero();  ///< Like a row of `places`, for both.

  void AddGround(int link, const Vec3& point, const Vec3& normal, const Vec3& force) {
    if (force.isZero(0.0)) return;
    auto outline = ground_outline.row(link);
    const bool first = ground_force.row(link).isZero(0.0);
    outline = first ? Spatial(point, point)
                    : Spatial(point.cwiseMin(outline.head<3>().transpose()),
                              point.cwiseMax(outline.tail<3>().transpose()));
    ground_force.row(link) += force;
    ground_normal.row(link) += force.dot(normal) * normal;
  }
  void Clear() {
    ground_force.setZero();
    ground_normal.setZero();
    ground_outline.setZero();
    touch.setZero();
    places.setZero();
    torque.setZero();
    reaction.setZero();
    support.setZero();
    held.setZero();
    held_place.setZero();
  }
  void Visit(Archive& archive) {
    archive.Field("ground_force", ground_force);
    archive.Field("ground_normal", ground_normal);
    archive.Field("ground_outline", ground_outline);
    archive.Field("touch", touch);
    archive.Field("places", places);
    archive.Field("torque", torque);
    archive.Field("reaction", reaction);
    archive.Field("support", support);
    archive.Field("held", held);
    archive.Field("held_place", held_place);
  }
};

struct Percept {
  // The sense of its own body is exact.
  const physics::Motion& motion;
  const body::JointAngles& joints;
  const body::Dynamics& model;
  const body::MuscleState& muscles;
  const ContactSensors& sensors;
  double gravity;

  TerrainQuery terrain;
  const equipment::Holdings& held =
      equipment::kEmptyHands;  ///< `model` counts what the hands lead as part of the body.
  Vision vision;
  int id = Track::kNobody;  ///< Its own.
  physics::Air air;
  double darkfire = 0.0;  ///< The power that it can have of it now, W.

  /// The heading of the pelvis, rad.
  [[nodiscard]] double facing() const { return Yaw(model.Rotation(body::Body::kPelvis)); }
  /// Gravity as a divisor, or for a pendulum's frequency: never zero.
  [[nodiscard]] double SomeGravity() const { return std::max(gravity, 0.5); }
};

}  // namespace thew::sense
