#include "planning/skill.h"

#include <algorithm>
#include <cmath>

namespace thew::planning {
namespace {

constexpr float kLargestAction = 4.0F;
/// rad by which an aim may lie beyond its joint's range, to press on something.
constexpr float kBeyondRange = 0.6F;

/// The terms, whether it is done, whether it has failed, and then the senses.
Program ProgramOf(const Skill& skill, const body::Body& body, const Topology& topology) {
  Formula formula = skill.cost.formula;
  std::vector<Node> outputs;
  outputs.reserve(skill.cost.terms.size());
  for (const Cost::Term& term : skill.cost.terms) outputs.push_back(term.rate);
  for (const std::optional<Node>& flag : {skill.cost.done, skill.cost.failed}) outputs.push_back(flag.value_or(formula.Constant(0.0)));
  for (const std::vector<Node>& half : skill.senses) outputs.insert(outputs.end(), half.begin(), half.end());
  return {formula, outputs, body, topology};
}

}  // namespace

BoundSkill::BoundSkill(const Skill& skill, const body::Body& body, const Topology& topology)
    : program_(ProgramOf(skill, body, topology)),
      sense_counts_{static_cast<int>(skill.senses[0].size()), static_cast<int>(skill.senses[1].size())} {
  for (const Cost::Term& term : skill.cost.terms) is_manner_.push_back(term.is_manner);
  const std::vector<physics::Axis>& axes = body.skeleton.axes;
  for (const Wire& wire : skill.wires) {
    const auto axis = std::ranges::find(axes, wire.joint, &physics::Axis::name);
    if (axis == axes.end()) continue;
    wires_.push_back({wire.action, static_cast<int>(axis - axes.begin()), static_cast<float>(wire.gain)});
    if (wire.action != Wire::kAlways) used_.at(wire.action) = true;
  }
}

BoundSkill::Verdict BoundSkill::Judge(const LaneMemory& registers, int width, int lane) const {
  const auto count = static_cast<int>(is_manner_.size());
  Verdict verdict{.is_done = Term(registers, width, lane, count) > 0.5F, .has_failed = Term(registers, width, lane, count + 1) > 0.5F};
  for (int i = 0; i < count; ++i) (is_manner_[i] ? verdict.manners : verdict.wanted) += Term(registers, width, lane, i);
  return verdict;
}

void BoundSkill::Sense(const LaneMemory& registers, int width, int lane, int row, Halves& inputs) const {
  int output = static_cast<int>(is_manner_.size()) + 2;
  for (const int half : {0, 1}) {
    for (int i = 0; i < sense_counts_[half]; ++i) {
      const float value = program_.Output(registers, width, output++, lane);
      inputs[half](row, i) = std::isfinite(value) ? value : 0.0F;
    }
  }
}

void BoundSkill::Act(const Halves& actions, int first_row, int pack, Batch& batch) const {
  constexpr int kHalf = kActionCount / 2;
  const int width = batch.width();
  const auto lanes = [&](const float& number) { return Eigen::ArrayXf::Map(batch.Lanes(pack, FieldOf(number).first), width); };
  for (int i = 0; i < kActionCount; ++i) {
    if (used_[i]) lanes(kLayout.state.actions[i]) = actions[i / kHalf].col(i % kHalf).segment(first_row, width).array().max(-kLargestAction).min(kLargestAction);
  }
  const int axis_count = batch.topology().axis_count;
  for (int axis = 0; axis < axis_count; ++axis) lanes(kLayout.state.aims[axis]) = lanes(kLayout.body.axes[axis].rest);
  for (const auto& [action, axis, gain] : wires_) {
    if (action == Wire::kAlways) {
      lanes(kLayout.state.aims[axis]) += gain;
    } else {
      lanes(kLayout.state.aims[axis]) += gain * lanes(kLayout.state.actions[action]);
    }
  }
  for (int axis = 0; axis < axis_count; ++axis) {
    const Physique<float>::Axis& joint = kLayout.body.axes[axis];
    lanes(kLayout.state.aims[axis]) = lanes(kLayout.state.aims[axis]).max(lanes(joint.lower) - kBeyondRange).min(lanes(joint.upper) + kBeyondRange);
  }
}

}  // namespace thew::planning
