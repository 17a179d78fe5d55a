#include "body/musculature.h"

namespace thew {
namespace {

/// A tendon passes a change of joint speed on to the fibres with this lag, s. It also keeps the
/// torque-velocity curve, a strong damper on a light segment, stable in an explicit step.
constexpr double kTendonLag = 0.012;

}  // namespace

MuscleState::MuscleState(const Body& body)
    : excitation(Vector::Zero(body.muscle_count())),
      activation(excitation),
      fatigue(excitation),
      strength(Vector::Ones(body.muscle_count())),
      fibre_speed(Vector::Zero(body.skeleton.axis_count())) {}

void MuscleState::Visit(Archive& archive) {
  archive.Field("excitation", excitation);
  archive.Field("activation", activation);
  archive.Field("fatigue", fatigue);
  archive.Field("strength", strength);
  archive.Field("fibre_speed", fibre_speed);
}

Musculature::Musculature(const Body& body, double dt)
    : dt_(dt), tendon_share_(LagShare(dt, kTendonLag)) {
  for (const MuscleSpec& muscle : body.muscles) lags_.emplace_back(muscle, dt);
}

void Musculature::Advance(const Body& body, const Motion& motion, MuscleState& state) const {
  state.fibre_speed +=
      tendon_share_ * (motion.velocity.tail(state.fibre_speed.size()) - state.fibre_speed);
  for (int i = 0; i < body.muscle_count(); ++i) {
    AdvanceMuscle(body.muscles[i], lags_[i], dt_, state.excitation[i], state.activation[i],
                  state.fatigue[i]);
  }
}

}  // namespace thew
