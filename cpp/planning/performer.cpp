#include "planning/performer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "planning/physique.h"

namespace thew::planning {
namespace {

template <std::size_t kSize>
auto Mapped(std::array<float, kSize>& numbers) {
  return Eigen::Matrix<float, kSize, 1>::Map(numbers.data());
}

}  // namespace

void Performance::Visit(Archive& archive) {
  archive.Integer("ticks", ticks, 0, std::numeric_limits<int>::max());
  archive.Field("home", home);
  archive.Field("home_heading", home_heading);
  archive.Field("targets", targets);
  archive.Field("aims", aims);
  archive.Field("actions", actions);
  archive.Field("memory", memory);
  archive.Field("terms", terms);
  archive.Field("is_done", is_done);
  archive.Field("has_failed", has_failed);
}

Performer::Performer(std::shared_ptr<const Skill> skill, const body::Body& body)
    : skill_(std::move(skill)),
      body_(&body),
      batch_(TopologyOf(body), 1, Kernels().front()),
      physique_(PhysiqueOf(body, kTick)),
      bound_(*skill_, body, batch_.topology()),
      registers_(bound_.program().MakeRegisters(1)),
      values_(skill_->policy.MakeValues(1)) {
  batch_.Set(0, FieldOf(kLayout.body), physique_);
}

void Performer::Tick(const sense::Percept& percept, const sense::Grip& grip, std::span<const float> inputs, int ticks,
                     Performance& performance, Vector& excitations) {
  const Vec3 origin = percept.model.origin();
  if (performance.ticks == 0) {
    performance = {.home = percept.terrain.Floor(origin).plane.PointAt(origin.head<2>()), .home_heading = percept.facing()};
    performance.targets.head(percept.joints.angles().size()) = percept.joints.angles();
  }
  State<float> state{.time = static_cast<float>(performance.ticks) * kTick,
                     .home = ToTriple(performance.home - origin),
                     .home_heading = {static_cast<float>(std::cos(performance.home_heading)), static_cast<float>(std::sin(performance.home_heading))}};
  Capture(*body_, percept, origin, state);
  Mapped(state.targets) = performance.targets.cast<float>();
  Mapped(state.aims) = performance.aims.cast<float>();
  Mapped(state.actions) = performance.actions.cast<float>();
  Mapped(state.memory) = performance.memory.cast<float>();
  std::ranges::copy(inputs, state.inputs.begin());
  batch_.Set(0, FieldOf(kLayout.state), state);

  if (performance.ticks % skill_->period < ticks) Decide(percept, grip, origin, performance);
  batch_.Excite(0, static_cast<float>(ticks) * kTick);

  state = batch_.Get(0, FieldOf(kLayout.state));
  performance.targets = Mapped(state.targets).cast<double>();
  performance.aims = Mapped(state.aims).cast<double>();
  performance.actions = Mapped(state.actions).cast<double>();
  performance.memory = Mapped(state.memory).cast<double>();
  performance.ticks += std::min(ticks, std::numeric_limits<int>::max() - performance.ticks);
  excitations = Mapped(state.excitation).head(body_->muscle_count()).cast<double>();
}

void Performer::Decide(const sense::Percept& percept, const sense::Grip& grip, const Vec3& origin, Performance& performance) {
  Physique<float> physique = physique_;
  Equip(*body_, batch_.topology(), percept.muscles, percept.held, physique);
  Readings<float>::Means means{};
  CaptureMeans(*body_, batch_.topology(), percept, means);
  batch_.Set(0, FieldOf(kLayout.body), physique);
  batch_.Set(0, FieldOf(kLayout.around), SurroundingsOf(percept, grip, origin));
  batch_.Set(0, FieldOf(kLayout.readings.means), means);
  batch_.Advance(0, {}, 0);
  batch_.Run(0, bound_.program().instructions(), registers_);

  const BoundSkill::Verdict verdict = bound_.Judge(registers_, 1, 0);
  performance.is_done = verdict.is_done;
  performance.has_failed = verdict.has_failed;
  for (int i = 0; i < std::ssize(skill_->cost.terms); ++i) {
    const float rate = bound_.Term(registers_, 1, 0, i);
    performance.terms[i] = std::isfinite(rate) ? rate : std::numeric_limits<float>::max();
  }
  bound_.Sense(registers_, 1, 0, 0, values_.front());
  skill_->policy.Forward(values_);
  bound_.Act(values_.back(), 0, 0, batch_);
}

}  // namespace thew::planning
