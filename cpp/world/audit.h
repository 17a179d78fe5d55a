// The audit: proof that nothing but muscles, gravity, contacts and declared forces moves a body.
#pragma once

#include "body/dynamics.h"

namespace thew::world {

/// What one tick left unexplained.
struct AuditResult {
  double force = 0.0;   ///< N.
  double torque = 0.0;  ///< N·m about the centre of mass.
  double shift = 0.0;   ///< m that the centre of mass moved beyond what its velocity explains.
  /// N. The engine's integration error, which is known and so is left out of `force`.
  double integration = 0.0;
  double joint = 0.0;  ///< N·m, at the worst joint in the worst step.
};

/// A body as a whole.
struct Totals {
  explicit Totals(const body::Dynamics& model)
      : mass(model.mass()), com(model.com()), momentum(model.momentum()) {}

  double mass;
  Vec3 com;
  Vec6 momentum;  ///< About that.
};

/// The books of one character for one tick. Momentum is measured at both ends on the character's
/// own model, independently of the engine; wrenches are about the world's origin.
class Ledger {
 public:
  /// Starts the books from the body's present momentum.
  void Open(const Totals& body) {
    expected_ = Shifted(body.momentum, -body.com);
    expected_com_ = body.com;
    error_.setZero();
    joint_ = 0.0;
    mass_ = body.mass;
  }

  void AddImpulse(const Vec6& impulse) { expected_ += impulse; }

  void AddJointError(double torque) { joint_ = std::max(joint_, torque); }

  /// Ends a physics step of `dt` whose impulses have been added.
  void EndStep(double dt, const Vec6& integration_error) {
    expected_com_ += dt / mass_ * (expected_.tail<3>() + 0.5 * integration_error.tail<3>());
    expected_ += integration_error;
    error_ += integration_error.tail<3>();
  }

  /// Compares the books with the body after `dt`, and opens them again from there. So whatever is
  /// done to the body between two ticks shows in the second.
  AuditResult Close(const Totals& body, double dt) {
    const Vec6 missing = body.momentum - Shifted(expected_, body.com);
    const AuditResult result{.force = missing.tail<3>().norm() / dt,
                             .torque = missing.head<3>().norm() / dt,
                             .shift = (body.com - expected_com_).norm(),
                             .integration = error_.norm() / dt,
                             .joint = joint_};
    Open(body);
    return result;
  }

 private:
  Vec6 expected_ = Vec6::Zero();
  Vec3 expected_com_ = Vec3::Zero();
  Vec3 error_ = Vec3::Zero();
  double joint_ = 0.0;
  double mass_ = 1.0;
};

}  // namespace thew::world
