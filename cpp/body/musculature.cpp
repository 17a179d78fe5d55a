#include "body/musculature.h"

#include <algorithm>

namespace thew::body {

MuscleState::MuscleState(const Body& body)
    : excitation(Vector::Zero(body.muscle_count())),
      activation(excitation),
      fatigue(excitation),
      strength(Vector::Ones(body.muscle_count())),
      soundness(strength),
      fibre_speed(excitation),
      joint_speed(Vector::Zero(body.skeleton.axis_count())),
      injury(Vector::Zero(body.skeleton.link_count())) {}

void MuscleState::Visit(Archive& archive) {
  archive.Field("excitation", excitation);
  archive.Field("activation", activation);
  archive.Field("fatigue", fatigue);
  archive.Field("strength", strength);
  archive.Field("fibre_speed", fibre_speed);
  archive.Field("soundness", soundness);
  archive.Field("joint_speed", joint_speed);
  archive.Field("injury", injury);
}

void Injure(const Body& body, int link, double severity, MuscleState& state) {
  state.injury[link] = severity;
  const std::vector<physics::Link>& links = body.skeleton.links;
  for (int i = 1; i < std::ssize(links); ++i) {
    // A link with no joint is one with its parent.
    const int parent = links[i].parent;
    const int owner = links[parent].axis_count == 0 ? std::max(links[parent].parent, 0) : parent;
    const double worst = std::max({state.injury[i], state.injury[parent], state.injury[owner]});
    state.soundness.segment(RaisingMuscle(links[i].first_axis), RaisingMuscle(links[i].axis_count))
        .setConstant(1.0 - worst);
  }
}

void Rest(const Body& body, double dt, MuscleState& state) {
  for (int i = 0; i < body.muscle_count(); ++i) RestMuscle(body.muscles[i], dt, state.fatigue[i]);
}

Musculature::Musculature(const Body& body, double dt)
    : dt_(dt), stiff_share_(LagShare(dt, kTendonLag)) {
  for (const MuscleSpec& muscle : body.muscles) lags_.emplace_back(muscle, dt);
}

void Musculature::Advance(const Body& body, const physics::Motion& motion,
                          MuscleState& state) const {
  state.joint_speed = motion.velocity.tail(state.joint_speed.size());
  for (int i = 0; i < body.muscle_count(); ++i) {
    const MuscleSpec& spec = body.muscles[i];
    const bool elastic = spec.tendon_stretch > 0.0;
    const double tension = elastic ? Tension(spec, state, i) : 0.0;
    AdvanceMuscle(spec, lags_[i], dt_, state.excitation[i], state.activation[i], state.fatigue[i]);
    double& speed = state.fibre_speed[i];
    speed = elastic ? FibreSpeed(spec, state.activation[i] * state.Power(i), tension,
                                 state.PullSpeed(i), dt_)
                    : speed + stiff_share_ * (state.PullSpeed(i) - speed);
  }
}

}  // namespace thew::body
