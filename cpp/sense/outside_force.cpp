#include "sense/outside_force.h"

namespace thew::sense {

void FeelOutsideForce(const body::Body& body, const Percept& percept, const Matrix& mass_matrix,
                      double dt, double share, Vector& scratch, OutsideForce& outside) {
  const body::Dynamics& model = percept.model;
  const ContactSensors& sensors = percept.sensors;
  const Vector& velocity = percept.motion.velocity;
  const int axes = body.skeleton.axis_count();
  if (outside.primed) {
    scratch.setZero();
    for (int link = 0; link < body.skeleton.link_count(); ++link) {
      const Vec6 touch = sensors.touch.row(link);
      if (!touch.isZero(0.0)) model.AddWrench(link, Shifted(touch, model.origin()), scratch);
    }
    scratch.tail(axes) *= kTouchResistedByJoints;
    // What touches a held thing is no part of the reaction, and so is in the estimate already.
    for (const int side : {kLeft, kRight}) {
      if (!percept.held[side].leads() || sensors.held.row(side).isZero(0.0)) continue;
      const Vec6 touch = Shifted(sensors.held.row(side), model.origin());
      const Vec6 root = scratch.head<physics::kRootDofs>();
      model.AddWrench(percept.held[side].load.link, (kTouchResistedByJoints - 1.0) * touch,
                      scratch);
      scratch.head<physics::kRootDofs>() = root;
    }
    for (int axis = 0; axis < axes; ++axis) {
      const int dof = physics::kRootDofs + axis;
      const double speed = 0.5 * (velocity[dof] + outside.last_velocity[dof]);
      scratch[dof] += body.joints[axis].damping * speed - sensors.torque[axis];
    }
    outside.last_velocity = (velocity - outside.last_velocity) / dt;
    scratch.noalias() += mass_matrix * outside.last_velocity;
    scratch += model.bias() - sensors.reaction - sensors.support;
    outside.generalised += share * (scratch - outside.generalised);
  }
  outside.last_velocity = velocity;
  outside.primed = true;
}

}  // namespace thew::sense
